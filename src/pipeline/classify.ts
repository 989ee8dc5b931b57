/** What a capture means for its URL. Pure. */
import { blankBecause } from '../extract/blank.js';
import { wallOf } from '../extract/walls.js';
import { LIMITS } from '../limits.js';
import type { Capture, FailureCapture, FileCapture, Outcome, PageCapture } from '../model.js';
import { directivesOf } from '../robots/directives.js';

export interface ClassifyRules {
  readonly ignoreRobots: boolean;
  /** The address before any redirect. */
  readonly linkedUrl: string;
  readonly now: number;
}

const isPassingStatus = (status: number): boolean =>
  [408, 425, 429].includes(status) || (status >= 500 && status !== 501);

/** Retry-After holds either seconds or a date. */
export function retryAfterMs(header: string | undefined, now: number): number | undefined {
  const value = header?.trim() ?? '';
  const ms = /^\d+(\.\d+)?$/.test(value) ? Number(value) * 1000 : Date.parse(value) - now;
  return ms > 0 ? Math.min(ms, LIMITS.hostWaitMs) : undefined;
}

function ofFailure({ reason, message }: FailureCapture): Outcome {
  if (reason === 'too-large' || reason === 'private-address')
    return { kind: 'discard', reason, message, follow: false };
  return { kind: 'fail', reason, message, passing: reason !== 'redirect-loop' };
}

function ofAnswer(capture: PageCapture | FileCapture, rules: ClassifyRules): Outcome {
  const { status, headers } = capture;
  const page = capture.kind === 'page' ? capture : undefined;
  const wall = page && wallOf(page, rules.linkedUrl);
  const wait = retryAfterMs(headers['retry-after'], rules.now);
  if (wall) return { kind: 'fail', ...wall, passing: false, retryAfterMs: wait };
  if (status >= 300) {
    return {
      kind: 'fail',
      reason: 'http-error',
      message: `HTTP ${status}`,
      passing: isPassingStatus(status),
      retryAfterMs: wait,
    };
  }
  const blank = page && blankBecause(page);
  // Only a request that failed gives reason to expect another result.
  if (blank)
    return { kind: 'fail', reason: 'blank', message: blank, passing: Boolean(page.diagnostics?.failedRequests.length) };
  const asked = rules.ignoreRobots ? [] : [headers['x-robots-tag'] ?? '', ...(page?.content.robots ?? [])];
  const { noindex, nofollow } = directivesOf(asked);
  if (noindex)
    return { kind: 'discard', reason: 'robots', message: 'the page asks not to be kept (noindex)', follow: !nofollow };
  return { kind: 'save', capture, follow: !nofollow };
}

export function classify(capture: Capture, rules: ClassifyRules): Outcome {
  switch (capture.kind) {
    case 'failure':
      return ofFailure(capture);
    case 'redirect':
      return { kind: 'hop', to: capture.to };
    case 'page':
    case 'file':
      return ofAnswer(capture, rules);
    default:
      return { kind: capture.kind };
  }
}
