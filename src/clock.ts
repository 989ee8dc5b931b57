import { setTimeout as sleep } from 'node:timers/promises';

/** The time, as whatever waits is given it, so that a test can pass its own. */
export interface Clock {
  now(): number;
  /** Resolves early if the signal aborts. */
  sleep(ms: number, signal: AbortSignal): Promise<void>;
}

export const systemClock: Clock = {
  now: Date.now,
  sleep: async (ms, signal) => (ms > 0 ? sleep(ms, undefined, { signal }).catch(() => {}) : undefined),
};
