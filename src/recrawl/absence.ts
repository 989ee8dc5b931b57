import { UNAVAILABLE } from '../robots/rules.js';
import type { UrlRow } from '../store/urls.js';

const GONE_STATUSES = [404, 410, 451];

/** Whether a page that was not saved again has left the crawl, or could only not be checked this time. Pure. */
export function isGone({
  state,
  reason,
  message,
  status,
}: Pick<UrlRow, 'state' | 'reason' | 'message' | 'status'>): boolean {
  if (state === 'failed')
    return reason === 'soft-404' || (reason === 'http-error' && GONE_STATUSES.includes(status ?? 0));
  return reason !== 'too-large' && reason !== 'private-address' && !message?.includes(UNAVAILABLE);
}
