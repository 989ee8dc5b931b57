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

/** Relative links on a page that answers every path fan out without end. `copy` is such a page, and links to `url`. */
export function loopBelow(url: string, copy: { url: string; originalUrl: string }): SkipReason | undefined {
  const folderOf = (each: string): string => each.slice(0, each.lastIndexOf('/') + 1);
  const folder = folderOf(copy.url);
  // A mirror's pages repeat those of another folder. These repeat a page above themselves.
  const isBelow = (path: string, above: string): boolean => path.startsWith(above) && path.includes('/', above.length);
  const isLoop = isBelow(url, folder) && isBelow(folder, folderOf(copy.originalUrl));
  return isLoop
    ? { reason: 'trap', message: `its path grows while the content stays that of ${copy.originalUrl}` }
    : undefined;
}
