// The settings that vitest.config.ts and playwright.config.ts share.
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';

export const TEST_TIMEOUT_MS = 120_000;

/** Tests spend much of their time waiting, so one more than the cores keeps them busy. */
export const WORKERS = Math.min(availableParallelism() + 1, 6);

/** Keeps the credentials of test crawls out of the real home folder. */
export const TEST_ENV = { XDG_STATE_HOME: join(tmpdir(), 'dowser-test-state') };
