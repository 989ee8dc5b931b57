/** What an address alone says about the endless spaces that a site can generate. */
import type { SkipReason } from '../model.js';

/** Real paths repeat a name up to three times, as in `/docs/docs/docs`. Numbers repeat freely: `/tiles/0/0/0/0`. */
const MOST_REPEATS = 3;
const MOST_SCATTERED_REPEATS = 5;
const MOST_PARAMETERS = 40;
/** An address inside an address inside an address, as "return to" links build. */
const NESTED_ESCAPE = /%(25){3}/;

function repeated(items: readonly string[], most: number): string | undefined {
  if (items.length <= most) return undefined;
  const counts = new Map<string, number>();
  return items.find((item) => (counts.set(item, (counts.get(item) ?? 0) + 1).get(item) ?? 0) > most);
}

function loopIn(segments: readonly string[]): string | undefined {
  for (let length = 1; length <= 3; length++) {
    let run = 0;
    for (let at = length; at < segments.length; at++) {
      run = segments[at] === segments[at - length] ? run + 1 : 0;
      if (run >= length * MOST_REPEATS) return segments.slice(at - length + 1, at + 1).join('/');
    }
  }
  return undefined;
}

export function trapIn({ pathname, search, hash }: URL): SkipReason | undefined {
  const trap = (message: string): SkipReason => ({ reason: 'trap', message });
  // Single characters repeat in paths that spread files over folders: `/a/a/a/aaa.jpg`.
  const segments = (pathname + hash).split('/').filter((segment) => segment.length > 1 && !/^\d+$/.test(segment));
  const segment = loopIn(segments) ?? repeated(segments, MOST_SCATTERED_REPEATS);
  if (segment) return trap(`its path keeps repeating "${segment}"`);
  const pairs = search.slice(1).split('&');
  const pair = repeated(pairs.filter(Boolean), MOST_REPEATS);
  if (pair) return trap(`its query keeps repeating "${pair}"`);
  if (pairs.length > MOST_PARAMETERS) return trap(`its query has grown past ${MOST_PARAMETERS} parameters`);
  return NESTED_ESCAPE.test(search) ? trap('its query holds addresses within addresses') : undefined;
}

/** The family of a normalised URL: `*` stands for any query, and for each part of the path that has a digit. */
export function patternOf(url: string): string {
  const pathAt = url.indexOf('/', 8);
  const path = url.slice(pathAt).replace(/\?[^#]*/g, '?*');
  // Escapes have digits too, yet spell words.
  const masked = path.split('/').map((part) => (/\d/.test(part.replace(/%[\dA-F]{2}/g, '')) ? '*' : part));
  return url.slice(0, pathAt) + masked.join('/').replace(/\*(\/\*)+/g, '*');
}

/** What every URL of a pattern starts with. */
export const stemOf = (pattern: string): string => pattern.split('*', 1)[0] ?? pattern;
