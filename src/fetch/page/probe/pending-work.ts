/** The work that the page has scheduled. Work that keeps coming round, while nothing comes of it, stops counting. */

export interface PendingWork {
  readonly what: string;
  /** Work of one key shares its count of rounds that changed nothing. */
  readonly key: string;
  readonly rounds: number;
  /** The time after which it is no longer waited for. */
  readonly until: number;
  /** Until when it is waited for by a page that looks unfinished, however often it has come round. */
  readonly patientUntil?: number;
  /** For work that only waits for the page's clock. */
  timer?: { readonly due: number };
}

const pending = new Set<PendingWork>();
const idleRounds = new Map<string, number>();
const background = new Set<string>();
let waitsForBackground = true;

export const now: () => number = performance.now.bind(performance);

export const begin = (work: PendingWork): void => void pending.add(work);
export const cancel = (work: PendingWork): void => void pending.delete(work);
export const countRound = ({ key }: PendingWork): void => void idleRounds.set(key, roundsOf(key) + 1);
export const roundsOf = (key: string): number => idleRounds.get(key) ?? 0;
export const resetRounds = (): void => idleRounds.clear();

export function markBackground(): void {
  background.clear();
  // Only timers have a `patientUntil`.
  pending.forEach(({ key, patientUntil }) => void (patientUntil !== undefined && background.add(key)));
}

export function waitForBackground(isWanted: boolean): void {
  waitsForBackground = isWanted;
}

/** Registers work that is waited for at most `ms`, and gives the function that marks it done. */
export function waitFor(what: string, ms: number, rounds = 10): () => void {
  const work = { what, key: what, rounds, until: now() + ms };
  begin(work);
  return () => {
    if (pending.delete(work)) countRound(work);
  };
}

function forEachAwaited(isPatient: boolean, visit: (work: PendingWork) => void): void {
  const time = now();
  pending.forEach((work) => {
    const { until, patientUntil = 0, key, rounds } = work;
    if (time > until && time > patientUntil) pending.delete(work);
    else if (!waitsForBackground && background.has(key)) return;
    else if ((isPatient && time < patientUntil) || (time < until && roundsOf(key) < rounds)) visit(work);
  });
}

export function pendingWork(isPatient: boolean): string | undefined {
  let found: string | undefined;
  forEachAwaited(isPatient, ({ what }) => {
    found ??= what;
  });
  return found;
}

/** When the first awaited timer is due, by the page's clock. It is 0 unless timers are all that is awaited. */
export function nextDue(): number {
  let first: number | undefined;
  forEachAwaited(false, ({ timer }) => {
    first = Math.min(first ?? Number.POSITIVE_INFINITY, timer?.due ?? 0);
  });
  return first ?? 0;
}
