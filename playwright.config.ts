import { defineConfig } from '@playwright/test';
import { requireBrowser } from './dist/fetch/browser/find.js';
import { TEST_ENV, TEST_TIMEOUT_MS, WORKERS } from './test/rig/settings.js';

/** A step may wait for a whole crawl on a busy machine. */
const STEP_TIMEOUT_MS = 40_000;

Object.assign(process.env, TEST_ENV);

export default defineConfig({
  testDir: 'test',
  testMatch: '**/*.spec.ts',
  forbidOnly: Boolean(process.env.CI),
  workers: WORKERS,
  timeout: TEST_TIMEOUT_MS,
  expect: { timeout: STEP_TIMEOUT_MS },
  reporter: [['list'], ['html', { open: 'never' }]],
  // The built package is run by Node itself, as its users run it.
  build: { external: ['**/dist/**'] },
  use: {
    launchOptions: { executablePath: await requireBrowser() },
    actionTimeout: STEP_TIMEOUT_MS,
    navigationTimeout: STEP_TIMEOUT_MS,
    // Every test is recorded in case it fails. The trace keeps the DOM of each step, and skips the costly filmstrip.
    trace: { mode: 'retain-on-failure', screenshots: false },
  },
});
