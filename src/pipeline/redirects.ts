/** Whether a URL may follow one more redirect: the one rule for a crawl, its example pages and a single page. Pure. */
import { LIMITS } from '../limits.js';
import type { SkipReason } from '../model.js';

/** A site may send a visitor round once to set a cookie, so only a third arrival is a loop. */
const MOST_ARRIVALS = 2;

/** `path` is the linked URL and its redirects so far. */
export function redirectLoop(path: readonly string[], to: string): SkipReason | undefined {
  if (path.filter((url) => url === to).length >= MOST_ARRIVALS)
    return { reason: 'redirect-loop', message: `it keeps redirecting to ${to}` };
  return path.length > LIMITS.redirects
    ? { reason: 'redirect-loop', message: `it redirects more than ${LIMITS.redirects} times` }
    : undefined;
}
