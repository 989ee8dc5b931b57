/** Tells a page that lists other pages from one that has content of its own. Pure. */
import type { Outline } from '../extract/outline.js';
import { PARAGRAPH_BYTES } from './measure.js';

/** More of its text than this is links to other pages, or stands under headings that are. */
const LISTED_SHARE = 0.6;
/** With this much in paragraphs of its own, a page is content however many links surround it. */
const OWN_BYTES = 5 * PARAGRAPH_BYTES;

/** `leadsOn` says whether an address is another page of the same site. */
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
