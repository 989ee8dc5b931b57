/** The work that the page has scheduled. Work that keeps coming round, while nothing comes of it, stops counting. */

export interface Hold {
  readonly what: string;
  /** Work of one key shares its count of fruitless rounds. */
  readonly key: string;
  readonly rounds: number;
  /** The time after which it is no longer waited for. */
  readonly until: number;
  /** Until when it is waited for by a page that looks unfinished, however often it has come round. */
  readonly patientUntil?: number;
}

const holds = new Set<Hold>();
const fruitless = new Map<string, number>();
const background = new Set<string>();
let isBackgroundHeeded = true;

export const now: () => number = performance.now.bind(performance);

export const begin = (hold: Hold): void => void holds.add(hold);
export const cancel = (hold: Hold): void => void holds.delete(hold);
export const countRound = ({ key }: Hold): void => void fruitless.set(key, (fruitless.get(key) ?? 0) + 1);
export const renew = (): void => fruitless.clear();

export function markBackground(): void {
  background.clear();
  // Only timers have a `patientUntil`.
  holds.forEach(({ key, patientUntil }) => void (patientUntil !== undefined && background.add(key)));
}

export function heedBackground(isHeeded: boolean): void {
  isBackgroundHeeded = isHeeded;
}

/** Holds the page for at most `ms`, and gives the function that ends the hold. */
export function holdFor(what: string, ms: number, rounds = 10): () => void {
  const hold = { what, key: what, rounds, until: now() + ms };
  begin(hold);
  return () => {
    if (holds.delete(hold)) countRound(hold);
  };
}

export function holding(isPatient: boolean): string | undefined {
  const time = now();
  let found: string | undefined;
  holds.forEach((hold) => {
    const { until, patientUntil = 0, key, rounds } = hold;
    if (time > until && time > patientUntil) holds.delete(hold);
    else if (!isBackgroundHeeded && background.has(key)) return;
    else if ((isPatient && time < patientUntil) || (time < until && (fruitless.get(key) ?? 0) < rounds))
      found ??= hold.what;
  });
  return found;
}
