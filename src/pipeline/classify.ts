/** What a capture means for its URL. Pure. */

import { matchesAny } from '../config/rules.js';
import type { Capture, FailureCapture, FileCapture, PageCapture, SkipReason } from '../model.js';
import { isRetryableStatus, retryAfterMs } from '../net/retries.js';
import { directivesIn } from '../robots/directives.js';
import { blankBecause } from '../verdicts/blank.js';
import { wallOf } from '../verdicts/walls.js';

export type Outcome =
  | { readonly kind: 'save'; readonly capture: PageCapture | FileCapture; readonly follow: boolean }
  | ({ readonly kind: 'discard'; readonly follow: boolean } & SkipReason)
  | ({ readonly kind: 'fail'; readonly retryable: boolean; readonly retryAfterMs?: number } & SkipReason)
  | { readonly kind: 'redirect'; readonly to: string }
  | { readonly kind: 'unchanged' }
  | { readonly kind: 'needs-browser' };

export interface ClassifyRules {
  readonly ignoreRobots: boolean;
  /** The patterns of the addresses whose pages are taken for no wall, and never for blank. */
  readonly overrule?: readonly string[];
  /** The address before any redirect. */
  readonly linkedUrl: string;
  readonly now: number;
}

function ofFailure({ reason, message, isOfStep }: FailureCapture): Outcome {
  if (isOfStep) return { kind: 'fail', reason, message, retryable: false };
  if (reason === 'too-large' || reason === 'private-address')
    return { kind: 'discard', reason, message, follow: false };
  return { kind: 'fail', reason, message, retryable: reason !== 'redirect-loop' };
}

function ofAnswer(capture: PageCapture | FileCapture, rules: ClassifyRules): Outcome {
  const { status, headers } = capture;
  const page = capture.kind === 'page' && !matchesAny(rules.overrule ?? [], rules.linkedUrl) ? capture : undefined;
  const wall = page && wallOf(page, rules.linkedUrl);
  const wait = retryAfterMs(headers['retry-after'], rules.now);
  if (wall) return { kind: 'fail', ...wall, retryable: false, retryAfterMs: wait };
  if (status >= 300) {
    return {
      kind: 'fail',
      reason: 'http-error',
      message: `HTTP ${status}`,
      retryable: isRetryableStatus(status),
      retryAfterMs: wait,
    };
  }
  const blank = page && blankBecause(page);
  // Only a request that failed gives reason to expect another result.
  if (blank)
    return {
      kind: 'fail',
      reason: 'blank',
      message: blank,
      retryable: Boolean(page.diagnostics?.failedRequests.length),
    };
  const { noindex, nofollow } = directivesIn(capture, rules);
  if (noindex)
    return { kind: 'discard', reason: 'robots', message: 'the page asks not to be kept (noindex)', follow: !nofollow };
  return { kind: 'save', capture, follow: !nofollow };
}

export function classify(capture: Capture, rules: ClassifyRules): Outcome {
  switch (capture.kind) {
    case 'failure':
      return ofFailure(capture);
    case 'redirect':
      return { kind: 'redirect', to: capture.to };
    case 'page':
    case 'file':
      return ofAnswer(capture, rules);
    default:
      return { kind: capture.kind };
  }
}
