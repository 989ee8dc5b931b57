/** Which answers are worth asking for again, and how long to wait first: for pages, robots.txt and sitemaps alike. */
import { LIMITS } from '../limits.js';

const FIRST_RETRY_MS = 1000;
const LONGEST_RETRY_MS = 60_000;

export const isRetryableStatus = (status: number): boolean =>
  [408, 425, 429].includes(status) || (status >= 500 && status !== 501);

/** The wait after a failure that had `earlierFailures` before it. */
export const backOffMs = (earlierFailures: number): number =>
  Math.min(FIRST_RETRY_MS * 2 ** earlierFailures, LONGEST_RETRY_MS);

/** Retry-After holds either seconds or a date. */
export function retryAfterMs(header: string | undefined, now: number): number | undefined {
  const value = header?.split('\n', 1)[0]?.trim() ?? '';
  const ms = /^\d+(\.\d+)?$/.test(value) ? Number(value) * 1000 : Date.parse(value) - now;
  return ms > 0 ? Math.min(ms, LIMITS.hostWaitMs) : undefined;
}
