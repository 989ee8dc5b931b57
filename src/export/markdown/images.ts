/** The image that a browser shows for an `<img>`, which may not be the one in its `src`. Pure. */
import { type Element, isTag } from 'domhandler';
import { NOTES } from '../../extract/notes.js';

/** Scripts that load images late keep the address in one of these until then. */
const LATE_SOURCES = ['data-src', 'data-lazy-src', 'data-original'];
const CANDIDATE = /([^\s,]\S*[^\s,])(?:\s+([\d.]+)[wx])?\s*(?:,|$)/g;
/** An image that is written into the page would bury the text around it. */
const LONGEST_DATA_URL = 500;

function largestOf({ attribs }: Element): string | undefined {
  const candidates = [...(attribs['data-srcset'] ?? attribs.srcset ?? '').matchAll(CANDIDATE)];
  return candidates.sort((a, b) => Number(b[2] ?? 1) - Number(a[2] ?? 1))[0]?.[1];
}

export function shownImage(image: Element): string | undefined {
  const { attribs, parent } = image;
  const sources = parent && isTag(parent) && parent.name === 'picture' ? parent.children.filter(isTag) : [];
  const addresses = [
    ...LATE_SOURCES.map((name) => attribs[name]),
    attribs[NOTES.image],
    largestOf(image),
    attribs.src,
    ...sources.map(largestOf),
  ].filter((address) => address !== undefined && address.trim() !== '') as string[];
  return (
    addresses.find((address) => !address.startsWith('data:')) ??
    addresses.find((address) => address.length <= LONGEST_DATA_URL)
  );
}
