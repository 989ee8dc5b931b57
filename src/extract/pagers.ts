/** Which of a listing's links lead to its other pages. Pure. */

import type { Link } from '../model.js';
import { isPageNumber, leadsOnward } from '../text/pager-labels.js';
import { originOf } from '../urls/parameters.js';
import { placeOf } from '../urls/places.js';

/** Of `/page/2/`, `/2`, `list_2.html` and their like, all but the number stays. */
function listingOf(url: string): string {
  const origin = originOf(url);
  const path = placeOf(url)
    .slice(origin.length)
    .replace(/(\.\w{3,5}|\/)$/, '')
    .replace(/([-_/](page|p))?[-_/]?\d+$/i, '');
  return origin + path.replace(/\/(index)?$/, '');
}

export function turnsListing(
  { url, text, isSequel }: Pick<Link, 'url' | 'text' | 'isSequel'>,
  pageUrl: string,
): boolean {
  if (isSequel) return true;
  if (!(isPageNumber(text) || leadsOnward(text)) || listingOf(url) !== listingOf(pageUrl)) return false;
  // A count of comments is a number too, and leads to an address with another.
  const [number] = /\d+/.exec(text) ?? [];
  return (
    !number || placeOf(url) === placeOf(pageUrl) || number === '1' || placeOf(url).match(/\d+/g)?.at(-1) === number
  );
}
