/** Decides whether a URL may follow one more redirect. Pure. */

import type { Admission } from '../discovery/admission.js';
import { LIMITS } from '../limits.js';
import type { SkipReason } from '../model.js';

/** A site may send a visitor round once to set a cookie, so only a third arrival is a loop. */
const MOST_ARRIVALS = 2;

/** `path` is the linked URL and its hops so far. A seed may land anywhere. */
export function refuseHop(
  path: readonly string[],
  to: string,
  isSeed: boolean,
  admission: Admission,
): SkipReason | undefined {
  if (path.filter((url) => url === to).length >= MOST_ARRIVALS) {
    return { reason: 'redirect-loop', message: `it keeps redirecting to ${to}` };
  }
  if (path.length > LIMITS.redirects)
    return { reason: 'redirect-loop', message: `it redirects more than ${LIMITS.redirects} times` };
  const refusal = isSeed ? admission.refuseSeed(to) : admission.refuse(to);
  return refusal && { reason: refusal.reason, message: `it redirects to ${to}, and ${refusal.message}` };
}
