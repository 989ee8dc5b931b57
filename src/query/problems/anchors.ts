/** The places that a page's HTML offers and the places that it links to. Pure. */
import { unescape as unescapeUrl } from 'node:querystring';
import { Parser } from 'htmlparser2';
import { normalise, routeOf } from '../../urls/normalise.js';
import { routeVariantOf } from '../../urls/parameters.js';

export interface AnchorLink {
  /** As a browser would follow it. */
  readonly url: string;
  /** The normalised URL that it is to the crawl. */
  readonly page: string;
  /** As the link spells it. */
  readonly anchor: string;
  /** Given for `#/guide?id=setup`, which names a place only on a site that uses `id` so. */
  readonly parameter?: string;
}

export interface PageAnchors {
  readonly names: ReadonlySet<string>;
  readonly links: readonly AnchorLink[];
  readonly hasScripts: boolean;
}

/** What a script does with such a link is not known. */
const isControl = (attributes: Record<string, string>): boolean =>
  /^(button|tab|menuitem)/.test(attributes.role ?? '') || 'onclick' in attributes || 'aria-expanded' in attributes;

function anchorLinkOf(url: URL, ignoredParams: readonly string[]): AnchorLink | undefined {
  const page = normalise(url.href, ignoredParams);
  if (!page) return undefined;
  const route = routeOf(url.hash);
  // What follows ":~:" is text to highlight.
  const anchor = url.hash.slice(route.length + 1).split(':~:', 1)[0];
  if (anchor) return /^top$|=/i.test(anchor) ? undefined : { url: url.href, page, anchor };
  const variant = routeVariantOf(page);
  return variant && { url: url.href, page, anchor: variant.value, parameter: variant.name };
}

export function anchorsOf(html: string, pageUrl: string, ignoredParams: readonly string[] = []): PageAnchors {
  const names = new Set<string>();
  const hrefs = new Set<string>();
  let base: string | undefined;
  let hasScripts = false;
  const onopentag = (tag: string, attributes: Record<string, string>): void => {
    const { id, name, href } = attributes;
    if (id) names.add(id);
    if (tag === 'a' && name) names.add(name);
    if (tag === 'base') base ??= href;
    if ((tag === 'a' || tag === 'area') && href?.includes('#') && !isControl(attributes)) hrefs.add(href);
    hasScripts ||= tag === 'script' && !attributes.type?.includes('json');
  };
  new Parser({ onopentag }).end(html);
  const baseUrl = URL.parse(base ?? '', pageUrl)?.href ?? pageUrl;
  const urls = [...hrefs].flatMap((href) => URL.parse(href, baseUrl) ?? []);
  return { names, links: urls.flatMap((url) => anchorLinkOf(url, ignoredParams) ?? []), hasScripts };
}

/** A browser tries the fragment as it stands, and then decoded. */
export const hasAnchor = ({ names }: Pick<PageAnchors, 'names'>, anchor: string): boolean =>
  names.has(anchor) || names.has(unescapeUrl(anchor));
