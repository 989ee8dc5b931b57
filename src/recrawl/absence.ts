/** Whether a page that was not saved again has left the crawl, or could only not be checked this time. Pure. */
import { isPermanentRedirect } from '../pipeline/symptoms.js';
import type { UrlRow } from '../store/urls.js';
import { placeOf } from '../urls/places.js';

const GONE_STATUSES = [404, 410, 451];
/** These say nothing of whether the page is still there. */
const NOT_CHECKED: readonly UrlRow['reason'][] = ['too-large', 'private-address', 'unsafe'];

export function isGone({ state, reason, status }: Pick<UrlRow, 'state' | 'reason' | 'status'>): boolean {
  if (state === 'failed')
    return reason === 'soft-404' || (reason === 'http-error' && GONE_STATUSES.includes(status ?? 0));
  return state === 'discarded' && !NOT_CHECKED.includes(reason);
}

/** The place that a page now leads to in place of its own, unless the server says that it has moved there for good. */
export function divertedTo(
  { state, status, finalUrl }: Pick<UrlRow, 'state' | 'status' | 'finalUrl'>,
  earlier: Pick<UrlRow, 'finalUrl'>,
): string | undefined {
  if (state !== 'discarded' || !finalUrl || isPermanentRedirect(status)) return undefined;
  return placeOf(finalUrl) === placeOf(earlier.finalUrl ?? '') ? undefined : placeOf(finalUrl);
}
