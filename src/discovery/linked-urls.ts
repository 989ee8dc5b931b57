/** The distinct pages among a page's links. Pure. */
import type { Link } from '../model.js';

/** Each URL with its links, of which the first says most. */
export type LinkedUrls = ReadonlyMap<string, readonly [Link, ...Link[]]>;

/** A page of contents may link to many places in one page. */
const MOST_LINKS_PER_URL = 4;

/** `canonical` gives the one spelling of a URL, or nothing if it is no page. */
export function linkedUrlsOf(links: readonly Link[], canonical: (link: Link) => string | undefined): LinkedUrls {
  const linked = new Map<string, [Link, ...Link[]]>();
  for (const link of links) {
    const url = canonical(link);
    if (!url) continue;
    const known = linked.get(url);
    if (!known) linked.set(url, [link]);
    else if ((known[0].inMenu && !link.inMenu) || !known[0].text) known.unshift(link);
    else if (known.length < MOST_LINKS_PER_URL) known.push(link);
  }
  return linked;
}
