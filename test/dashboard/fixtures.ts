// Gives a test a running dashboard as `ui`, and a `page` whose relative URLs lead to it.
import { expect } from '@playwright/test';
import { onTestFinished, withCleanup } from '../rig/cleanup.js';
import { test as base } from '../rig/playwright.js';
import { scratch } from '../rig/scratch.js';
import { type Dashboard, openDashboard } from './client.js';

interface Ui extends Dashboard {
  /** Opens the dashboard again at the same address, once it has been closed. */
  reopen(...flags: string[]): Promise<void>;
}

const runDashboard = (use: (ui: Ui) => Promise<void>, flags: string[] = []) =>
  withCleanup(async () => {
    const ui: Ui = {
      ...(await openDashboard(scratch(), ...flags)),
      async reopen(...more) {
        Object.assign(ui, await openDashboard(ui.storage, ...flags, '--port', new URL(ui.origin).port, ...more));
      },
    };
    onTestFinished(() => ui.close());
    await use(ui);
  });

/** Each test has a dashboard of its own, with no crawls. An uncaught error in the page fails the test. */
export const test = base.extend<{ uiFlags: string[]; ui: Ui }>({
  uiFlags: [[], { option: true }],
  ui: ({ uiFlags }, use) => runDashboard(use, uiFlags),
  baseURL: ({ ui }, use) => use(ui.origin),
  page: async ({ page }, use) => {
    const errors: Error[] = [];
    page.on('pageerror', (error) => errors.push(error));
    await use(page);
    expect(errors).toEqual([]);
  },
});

/** The tests of one file share a dashboard. Each call makes a new worker fixture, so no other file uses that worker. */
export const testWithSharedDashboard = () =>
  test.extend<object, { sharedUi: Ui }>({
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
    sharedUi: [({}, use) => runDashboard(use), { scope: 'worker', auto: true }],
    ui: ({ sharedUi }, use) => use(sharedUi),
  });
