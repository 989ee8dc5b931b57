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
  /** What the page puts before a name to make an id of it, as a sanitiser of users' text does. Its script undoes that. */
  readonly prefixes: readonly string[];
  readonly links: readonly AnchorLink[];
  readonly hasScripts: boolean;
}

const HEADING = /^h[1-6]$/;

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
  const prefixes = new Set<string>();
  let headingId = '';
  let base: string | undefined;
  let hasScripts = false;
  const onopentag = (tag: string, attributes: Record<string, string>): void => {
    const { id, name, href } = attributes;
    if (id) names.add(id);
    if (tag === 'a' && name) names.add(name);
    if (HEADING.test(tag)) headingId = id ?? '';
    // A heading's link to itself shows how the page spells a link to an id.
    const own = href?.startsWith('#') ? unescapeUrl(href.slice(1)) : '';
    for (const each of own ? [id, headingId] : []) if (each?.endsWith(own)) prefixes.add(each.slice(0, -own.length));
    if (tag === 'base') base ??= href;
    if ((tag === 'a' || tag === 'area') && href?.includes('#') && !isControl(attributes)) hrefs.add(href);
    hasScripts ||= tag === 'script' && !attributes.type?.includes('json');
  };
  const onclosetag = (tag: string): void => {
    if (HEADING.test(tag)) headingId = '';
  };
  new Parser({ onopentag, onclosetag }).end(html);
  const baseUrl = URL.parse(base ?? '', pageUrl)?.href ?? pageUrl;
  const urls = [...hrefs].flatMap((href) => URL.parse(href, baseUrl) ?? []);
  const links = urls.flatMap((url) => anchorLinkOf(url, ignoredParams) ?? []);
  return { names, prefixes: hasScripts ? [...prefixes] : [], links, hasScripts };
}

/** A browser tries the fragment as it stands, and then decoded. */
export const hasAnchor = ({ names, prefixes }: Pick<PageAnchors, 'names' | 'prefixes'>, anchor: string): boolean =>
  ['', ...prefixes].some((prefix) => names.has(prefix + anchor) || names.has(prefix + unescapeUrl(anchor)));
