// Connects the rig to Playwright Test.
import { test as base } from '@playwright/test';
import { withCleanup } from './cleanup.js';

export const test = base.extend<{ cleanup: undefined }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  cleanup: [({}, use) => withCleanup(() => use(undefined)), { auto: true }],
});
