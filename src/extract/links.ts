import type { Link } from '../model.js';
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

/** Every http(s) address that a page offers, in the order of the page. */
export function linksOf({ anchors, elements }: Outline, base: Base, pageUrl: string): Link[] {
  const links: Link[] = [];
  const ids = new Set(elements.map(({ attribs }) => attribs.id));
  const page = pageUrl.replace(/(#[/!][^?]*)\?.*/, '$1');
  for (const { element, ...anchor } of anchors) {
    const url = resolveLink(element.attribs.href ?? '', base);
    const method = (element.attribs['data-method'] ?? element.attribs['data-turbo-method'])?.toUpperCase();
    if (url)
      links.push({ ...anchor, url: isPlaceIn(page, url, ids) ? page : url, via: 'link', ...(method && { method }) });
  }
  const add = (href: string | undefined, via: Link['via']): void => {
    const url = href ? resolveLink(href, base) : undefined;
    if (url) links.push(bareLink(url, via));
  };
  for (const element of elements) {
    const { name, attribs } = element;
    if (name === 'iframe' || name === 'frame') add(attribs.src, 'frame');
    else if (name === 'link' && /\b(next|prev)\b/i.test(attribs.rel ?? '')) add(attribs.href, 'link');
    else if (name === 'form') for (const url of formLinks(element, base, pageUrl)) add(url, 'form');
    else if (name === 'meta' && attribs['http-equiv']?.toLowerCase() === 'refresh') {
      add(parseRefresh(attribs.content ?? '')?.href, 'link');
    }
  }
  return links;
}

/** A hash route has used up the fragment, so its anchors look like `#/page?id=heading`. */
function isPlaceIn(page: string, url: string, ids: ReadonlySet<string | undefined>): boolean {
  if (!page.includes('#') || !url.startsWith(`${page}?`)) return false;
  const [value, ...others] = new URLSearchParams(url.slice(page.length)).values();
  return !others.length && !/^\d*$/.test(value ?? '') && ids.has(value);
}
