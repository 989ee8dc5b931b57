/** The transitions of a URL, and those that follow from a failure or a redirect. Pure. */
import type { Options } from '../config/options.js';
import type { Admission } from '../discovery/admission.js';
import { mediaType } from '../extract/parse.js';
import type { LaterTurn } from '../frontier/priority.js';
import type { Observation } from '../frontier/url-states.js';
import type { Capture, SkipReason, State } from '../model.js';
import { backOffMs } from '../net/retries.js';
import { addressOf, redirectsOf, type UrlRow } from '../store/urls.js';
import { normalise } from '../urls/normalise.js';
import type { Outcome } from './classify.js';
import { redirectLoop } from './redirects.js';

/** A URL's next state. Each has its method in `frontier/url-states.ts`. */
export type Transition =
  | { readonly kind: 'save'; readonly similarTo?: string }
  | { readonly kind: 'unchanged' }
  | { readonly kind: 'needs-browser' }
  | { readonly kind: 'second-load'; readonly notBefore: number }
  | { readonly kind: 'requeue'; readonly fullLoad?: 1 }
  | { readonly kind: 'restart' }
  | { readonly kind: 'postpone'; readonly turn: LaterTurn; readonly pattern: string }
  | { readonly kind: 'set-aside'; readonly pattern: string; readonly message: string }
  | { readonly kind: 'reopen' }
  | { readonly kind: 'redirect'; readonly to: string }
  | { readonly kind: 'retry'; readonly failures: number; readonly message: string; readonly notBefore: number }
  | ({ readonly kind: 'fail'; readonly failures: number } & SkipReason)
  | ({ readonly kind: 'skip' } & SkipReason)
  | { readonly kind: 'duplicate'; readonly originalId: number; readonly message: string };

const END_STATES: Partial<Record<Transition['kind'], State>> = {
  save: 'done',
  unchanged: 'done',
  fail: 'failed',
  skip: 'discarded',
  'set-aside': 'discarded',
  duplicate: 'discarded',
};

export const stateAfter = ({ kind }: Transition): State => END_STATES[kind] ?? 'waiting';

type Failure = Outcome & { readonly kind: 'fail' };

/** A page that is open whenever the browser dies may be the cause, so its free tries are counted. */
const BLAMELESS_TRIES = 3;

export const duplicateOf = (
  { id, url }: Pick<UrlRow, 'id' | 'url'>,
  how: string,
): Transition & { kind: 'duplicate' } => ({
  kind: 'duplicate',
  originalId: id,
  message: `${how} ${url}`,
});

export const SAME_PAGE = 'it is the same page as';

export const samePageAs = (owner: UrlRow): Transition & { kind: 'duplicate' } => duplicateOf(owner, SAME_PAGE);

export function observationOf(row: UrlRow, capture: Capture, ignoreParam: readonly string[], now: number): Observation {
  const answer = 'status' in capture ? capture : undefined;
  const reached = (capture.kind === 'redirect' ? capture.to : answer?.url) ?? '';
  return {
    fetchedAt: now,
    fetchedBy: capture.fetchedBy,
    finalUrl: normalise(reached, ignoreParam, reached === addressOf(row)) ?? addressOf(row),
    status: answer?.status ?? null,
    contentType: mediaType(answer?.headers['content-type'])?.essence ?? null,
  };
}

/** How long a failure keeps its whole host waiting. */
export const hostPauseMs = (failure: Failure, capture: Capture, earlierFailures: number): number =>
  failure.retryAfterMs ?? ('status' in capture && capture.status === 429 ? backOffMs(earlierFailures) : 0);

export function decideFailure(
  row: Pick<UrlRow, 'failures'>,
  { reason, message, retryable }: Failure,
  facts: { readonly isBlameless: boolean; readonly earlierCrashes: number; readonly now: number },
  { retries }: Pick<Options, 'retries'>,
): Transition {
  const isFree = facts.isBlameless && facts.earlierCrashes < BLAMELESS_TRIES;
  const failures = row.failures + Number(!isFree);
  if (!retryable || (!isFree && failures > retries)) return { kind: 'fail', reason, message, failures };
  return { kind: 'retry', failures, message, notBefore: isFree ? 0 : facts.now + backOffMs(row.failures) };
}

/** `to` is normalised, and absent if it is no web address. `owner` is the page that is saved there. */
export function decideRedirect(
  row: UrlRow,
  to: string | undefined,
  owner: UrlRow | undefined,
  admission: Pick<Admission, 'refuse' | 'refuseSeed'>,
): Transition {
  if (!to)
    return { kind: 'skip', reason: 'out-of-scope', message: 'it redirects to an address that is not http or https' };
  const loop = redirectLoop([row.url, ...redirectsOf(row)], to);
  if (loop) return { kind: 'fail', ...loop, failures: row.failures };
  // A seed may lead anywhere.
  const refused = row.via === 'seed' ? admission.refuseSeed(to) : admission.refuse(to);
  if (refused)
    return { kind: 'skip', reason: refused.reason, message: `it redirects to ${to}, and ${refused.message}` };
  return owner && owner.id !== row.id ? samePageAs(owner) : { kind: 'redirect', to };
}
