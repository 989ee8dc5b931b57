import { availableParallelism, totalmem } from 'node:os';

/** A tab spends most of its time waiting, so a core keeps several busy. See docs/performance.md for the sweep. */
const TABS_PER_CORE = 4;
const BYTES_PER_TAB = 300 * 1024 * 1024;
/** Beyond this the one Node process, not the browser, sets the pace. */
const MOST_TABS = 32;

export function defaultConcurrency(): number {
  const memory = Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY);
  return Math.max(
    1,
    Math.min(availableParallelism() * TABS_PER_CORE, Math.floor(memory / BYTES_PER_TAB) - 1, MOST_TABS),
  );
}
