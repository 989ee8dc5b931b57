import { unescape as unescapeUrl } from 'node:querystring';
import { type Element, isTag } from 'domhandler';
import { LIMITS, TooLargeError } from '../limits.js';
import type { Link } from '../model.js';
import { routeOf, withoutFragment } from '../urls/normalise.js';
import { formLinks } from './forms.js';
import type { Outline } from './outline.js';
import { type Base, parseRefresh, resolveLink } from './resolve.js';

export const bareLink = (url: string, via: Link['via'], text = ''): Link => ({
  url,
  text,
  context: '',
  trail: [],
  inMenu: false,
  via,
});

/** A route that begins with neither "/" nor "!". It may as well be an anchor with an unusual name. */
const BARE_FRAGMENT = /^[^#]*#([^/!].*)/s;
const PAGE_PATH = /\/[^./]*$|\.([sx]?html?|php|aspx?|jsp)$/i;

/** For a link to another document, whose anchors are not known. Only `name=value` after a page's path is kept there. */
export function withoutAnchor(url: string): string {
  const fragment = BARE_FRAGMENT.exec(url)?.[1];
  if (!fragment || !routeOf(`#${fragment}`)) return url;
  return fragment.includes('=') && PAGE_PATH.test(new URL(url).pathname) ? url : withoutFragment(url);
}

/** Gives the page that a link leads to: without its fragment, if that only names a place. */
function placeRemover(elements: readonly Element[], pageUrl: string): (url: string) => string {
  const ids = new Set<string | undefined>();
  for (const { name, attribs } of elements) ids.add(attribs.id).add(name === 'a' ? attribs.name : undefined);
  const hasScripts = elements.some(({ name }) => name === 'script');
  // A long reference with ids such as "tag/pets" may draw the targets of its other links only as they are scrolled to.
  const hasPathsAsIds = [...ids].some((id) => id?.includes('/'));
  const document = withoutFragment(pageUrl);
  const route = pageUrl.replace(/(#[/!][^?]*)\?.*/, '$1');
  return (url) => {
    if (isPlaceInRoute(route, url, ids)) return route;
    const fragment = BARE_FRAGMENT.exec(url)?.[1];
    if (!fragment || !routeOf(`#${fragment}`)) return url;
    if (withoutFragment(url) !== document) return withoutAnchor(url);
    const isPlace = ids.has(fragment) || ids.has(unescapeUrl(fragment)) || (hasPathsAsIds && /^[^=]*\//.test(fragment));
    return hasScripts && !isPlace ? url : document;
  };
}

/** A hash route has used up the fragment, so its anchors look like `#/page?id=heading`. */
function isPlaceInRoute(route: string, url: string, ids: ReadonlySet<string | undefined>): boolean {
  if (!route.includes('#') || !url.startsWith(`${route}?`)) return false;
  const [value, ...others] = new URLSearchParams(url.slice(route.length)).values();
  return !others.length && !/^\d*$/.test(value ?? '') && ids.has(value);
}

const MEDIA_TYPE = /^\s*(image|audio|video)\/|flash/i;
const MEDIA_NAME = /\.(svg|png|gif|jpe?g|webp|swf|mp[34]|midi?|wav|ogg|mov|avi|wmv|webm)([?#]|$)/i;

/** The document that an `<embed>` or `<object>` shows. A picture or a player is part of the page, as an `<img>` is. */
function embeddedBy({ name, attribs }: Element): string | undefined {
  const href = name === 'embed' ? attribs.src : attribs.data;
  return MEDIA_TYPE.test(attribs.type ?? '') || MEDIA_NAME.test(href ?? '') ? undefined : href;
}

const isSequel = ({ attribs: { rel } }: Element): boolean => rel !== undefined && /\b(next|prev)\b/i.test(rel);

const isTranslation = ({ attribs: { rel = '', hreflang } }: Element): boolean =>
  /\balternate\b/i.test(rel) && Boolean(hreflang);

function asksToConfirm({ attribs }: Element): boolean {
  for (const name in attribs) if (name.includes('-confirm')) return true;
  return /\bconfirm/i.test(attribs.onclick ?? '');
}

/** Every http(s) address that a page offers, in the order of the page. Throws a TooLargeError for too many. */
export function linksOf({ anchors, elements }: Outline, base: Base, pageUrl: string): Link[] {
  if (anchors.length > LIMITS.linksPerPage) throw new TooLargeError(`it has more than ${LIMITS.linksPerPage} links`);
  const links: Link[] = [];
  const withoutPlace = placeRemover(elements, pageUrl);
  for (const { element, text, context, trail, inMenu, inContent } of anchors) {
    const url = resolveLink(element.attribs.href ?? '', base);
    const method = (element.attribs['data-method'] ?? element.attribs['data-turbo-method'])?.toUpperCase();
    if (!url) continue;
    const link: Link = { text, context, trail, inMenu, inContent, url: withoutPlace(url), via: 'link' };
    links.push({
      ...link,
      ...(isSequel(element) && { isSequel: true }),
      ...(method && { method }),
      ...(asksToConfirm(element) && { command: 'confirmed' }),
    });
  }
  const add = (href: string | undefined, via: Link['via'], marks?: Pick<Link, 'isEmbedded' | 'isSequel'>): void => {
    const url = href ? resolveLink(href, base) : undefined;
    if (url) links.push({ ...bareLink(withoutPlace(url), via), ...marks });
  };
  for (const element of elements) {
    const { name, attribs } = element;
    if (name === 'iframe' || name === 'frame')
      add(attribs.src, 'frame', element.children.some(isTag) ? { isEmbedded: true } : {});
    else if (name === 'embed' || name === 'object') add(embeddedBy(element), 'frame');
    else if (name === 'link' && isSequel(element)) add(attribs.href, 'link', { isSequel: true });
    else if (name === 'link' && isTranslation(element)) add(attribs.href, 'link');
    else if (name === 'form') for (const url of formLinks(element, base, pageUrl)) add(url, 'form');
    else if (name === 'meta' && attribs['http-equiv']?.toLowerCase() === 'refresh') {
      add(parseRefresh(attribs.content ?? '')?.href, 'link');
    }
  }
  return links;
}
