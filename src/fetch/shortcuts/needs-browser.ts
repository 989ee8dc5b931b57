import type { Capture, NoticeCapture } from '../../model.js';
import { wallOf } from '../../verdicts/walls.js';

export const needsBrowser = (why: string): NoticeCapture => ({ kind: 'needs-browser', fetchedBy: 'http', why });

export const CLIENT_BLOCKED = 'the site did not answer plain HTTP';

/** An answer that a browser may be spared: the site could not be reached, or has refused. */
export function isClientBlocked(capture: Capture, url: string): boolean {
  if (capture.kind === 'failure') return capture.reason === 'network';
  if (!('status' in capture)) return false;
  const isChallenge = capture.kind === 'page' && [429, 503].includes(capture.status) && wallOf(capture, url);
  return [400, 401, 403, 405, 406, 412].includes(capture.status) || Boolean(isChallenge);
}
