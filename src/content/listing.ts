/** Tells a page that lists other pages from one that has content of its own. Pure. */
import { unescape as unescapeQuery } from 'node:querystring';
import type { Element } from 'domhandler';
import type { Outline } from '../extract/outline.js';
import { targetOf } from '../urls/places.js';
import { PARAGRAPH_BYTES } from './measure.js';

/** More of its text than this is links to other pages, or stands under headings that are. */
const LISTED_SHARE = 0.6;
/** With this much in paragraphs of its own, a page is content however many links surround it. */
const OWN_BYTES = 5 * PARAGRAPH_BYTES;

interface Addresses {
  readonly url: string;
  readonly baseUrl: string;
  /** The address that the page gives as its own, whose host is the site's too. */
  readonly declaredUrl?: string;
}

/** Gives a function that says whether a link of the page leads to another page of the same site. */
export function linkTest(
  elements: readonly Element[],
  { url, baseUrl, declaredUrl }: Addresses,
): (href: string) => boolean {
  const hosts = [url, declaredUrl ?? ''].map((each) => URL.parse(each)?.host);
  const ids = new Set(elements.map(({ attribs }) => attribs.id));
  // A route has used up the fragment, so it names a place in its page by a parameter: `#/guide?id=setup`.
  const pageOf = (address: string): string =>
    targetOf(address).replace(/(#.*)\?\w+=([^&]+)$/, (whole, route: string, value: string) =>
      ids.has(unescapeQuery(value)) ? route : whole,
    );
  const own = pageOf(url);
  return (href) => {
    const target = /^#(?![/!])/.test(href) ? null : URL.parse(href, baseUrl);
    return target !== null && hosts.includes(target.host) && pageOf(target.href) !== own;
  };
}

export function isListing({ lines, anchors }: Outline, leadsOn: (href: string) => boolean): boolean {
  const linkedChars = new Map<number, number>();
  for (const { element, text, inContent, line } of anchors)
    if (inContent && leadsOn(element.attribs.href ?? ''))
      linkedChars.set(line, (linkedChars.get(line) ?? 0) + text.length);
  let [all, listed, own] = [0, 0, 0];
  /** The level of the linked heading under which the line stands. */
  let excerptLevel = 0;
  for (const [index, { mainText, level }] of lines.entries()) {
    if (!mainText) continue;
    const linked = Math.min(mainText.length, linkedChars.get(index) ?? 0);
    if (level && (!excerptLevel || level <= excerptLevel)) excerptLevel = linked === mainText.length ? level : 0;
    all += mainText.length;
    listed += excerptLevel > 1 ? mainText.length : linked;
    const bytes = excerptLevel > 1 || 2 * linked > mainText.length ? 0 : Buffer.byteLength(mainText);
    if (bytes >= PARAGRAPH_BYTES) own += bytes;
  }
  return own < OWN_BYTES && listed > LISTED_SHARE * all;
}
