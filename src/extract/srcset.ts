/** The candidates of a `srcset` attribute. The code in the page uses it too, so this file imports nothing. */

export interface ImageCandidate {
  readonly href: string;
  /** Such as `2x` or `640w`, or empty. */
  readonly descriptor: string;
}

/** An address may hold commas, and ends only at white space. */
const CANDIDATE = /([^\s,](?:\S*[^\s,])?)(?:,+(?:\s|$)|([^,]*))/g;

export const candidatesOf = (srcset: string): ImageCandidate[] =>
  [...srcset.matchAll(CANDIDATE)].map(([, href = '', descriptor = '']) => ({ href, descriptor: descriptor.trim() }));
