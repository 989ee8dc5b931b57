/** Watches the page until it has nothing scheduled. */

import { ask } from './ask-probe.js';
import { loadingState, sizeOfPage } from './loading-state.js';

export interface SettleRequest {
  readonly sliceMs: number;
  /** A request has ended since the last look. */
  readonly hasNews: boolean;
  readonly mayGrow: boolean;
  readonly selector?: string;
  readonly isAfterAction: boolean;
  /** Ends the slice as soon as the page only waits for a timer. */
  readonly maySkip?: boolean;
}

export interface SettleReport {
  /** What the page was still waiting for when the slice ended. */
  readonly pendingWork?: string;
  readonly waitedFor: readonly string[];
  readonly hasGrown: boolean;
  /** It only waits for a timer. */
  readonly isIdle: boolean;
  readonly isEmpty: boolean;
  readonly isUnfinished: boolean;
  readonly lacksSelector: boolean;
}

/** Work can hop from one task queue to another, so the page must be calm for this many turns in a row. */
const CALM_TURNS = 2;
const POLL_MS = 8;
/** A busy page is measured for one part of its time in this many. */
const MEASURING_SHARE = 20;
/** The load event is waited for only briefly once the requests are done, since a stalled one delays it for ever. */
const LOAD_EVENT_MS = 500;

let largest = 0;
let parsedAt: number | undefined;

export const pause = (ms = 0): Promise<void> => new Promise((resume) => setTimeout(resume, ms));

/** The page has been given new content, which may be smaller than the old. */
export function forgetSize(): void {
  largest = 0;
}

export function pendingWork(isPatient = false): string | undefined {
  if (document.readyState === 'interactive') parsedAt ??= performance.now();
  if (document.readyState === 'interactive' && performance.now() < (parsedAt ?? 0) + LOAD_EVENT_MS)
    return 'the load event';
  return ask('pendingWork', isPatient);
}

export const skipIdleTime = (): number => ask('skipIdleTime');

export async function settle({
  sliceMs,
  hasNews,
  mayGrow,
  selector,
  isAfterAction,
  maySkip = false,
}: SettleRequest): Promise<SettleReport> {
  const until = performance.now() + sliceMs;
  const pending = new Set<string>();
  let hasGrown = false;
  let nextMeasuring = 0;
  let idle = 0;
  let work: string | undefined;
  if (hasNews) ask('resetRounds');
  for (let calm = 0; calm < CALM_TURNS && idle < CALM_TURNS && !(work && performance.now() > until); ) {
    await pause(work && !idle ? POLL_MS : 0);
    // Measuring a huge page at every turn would leave it no time to draw.
    const began = performance.now();
    const size = work && began < nextMeasuring ? 0 : sizeOfPage();
    if (size) nextMeasuring = began + MEASURING_SHARE * (performance.now() - began);
    if (size > largest) {
      largest = size;
      hasGrown = true;
      if (mayGrow) ask('resetRounds');
    }
    work = document.readyState === 'loading' ? 'the page to load' : pendingWork();
    calm = work ? 0 : calm + 1;
    idle = maySkip && work && document.readyState === 'complete' && ask('idleMs') ? idle + 1 : 0;
    if (work) pending.add(work);
  }
  const lacksSelector = selector ? !document.querySelector(selector) : false;
  const look = isAfterAction ? { isEmpty: false, isUnfinished: false } : loadingState();
  if (!work && look.isUnfinished) {
    work = pendingWork(true);
    if (work) await pause(5 * POLL_MS);
  }
  return { pendingWork: work, waitedFor: [...pending], hasGrown, isIdle: idle >= CALM_TURNS, lacksSelector, ...look };
}
