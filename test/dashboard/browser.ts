// One dashboard and one browser for all the tests of a file, and a new tab for each test.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect as playwrightExpect } from '@playwright/test';
import { type Browser, chromium, type Page } from 'playwright';
import { afterAll, beforeAll, test as plainTest } from 'vitest';
import { requireBrowser } from '../../dist/fetch/browser/find.js';
import { type Dashboard, openDashboard } from './client.js';

const TIMEOUT_MS = 40_000;

/** Its matchers wait for the page. */
export const expect = playwrightExpect.configure({ timeout: TIMEOUT_MS });

export const openTab = (page: Page, name: string) =>
  page
    .getByRole('navigation')
    .getByRole('link', { name: new RegExp(`^${name}`) })
    .click();
export const phase = (page: Page) => page.getByRole('status', { name: 'Status' });
export const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });
export const field = (page: Page, name: string) => page.getByLabel(name, { exact: true });

export function shareDashboard(...flags: string[]) {
  const storage = mkdtempSync(join(tmpdir(), 'dowser-test-'));
  let browser: Browser;
  const ui = {
    /** Opens it again at the same address, once it has been closed. */
    async reopen(...more: string[]) {
      Object.assign(ui, await openDashboard(storage, ...flags, '--port', new URL(ui.origin).port, ...more));
    },
  } as Dashboard & { reopen(...more: string[]): Promise<void> };
  beforeAll(async () => {
    const executablePath = await requireBrowser();
    const [dashboard, launched] = await Promise.all([
      openDashboard(storage, ...flags),
      chromium.launch({ executablePath }),
    ]);
    Object.assign(ui, dashboard);
    browser = launched;
  });
  afterAll(async () => {
    await Promise.all([ui.close(), browser.close()]);
    rmSync(storage, { recursive: true });
  });
  const test = plainTest.extend<{ page: Page }>({
    // biome-ignore lint/correctness/noEmptyPattern: Vitest reads a fixture's needs from this pattern.
    page: async ({}, use) => {
      const page = await browser.newPage({ baseURL: ui.origin });
      page.setDefaultTimeout(TIMEOUT_MS);
      const errors: Error[] = [];
      page.on('pageerror', (error) => errors.push(error));
      await use(page);
      await page.context().close();
      expect(errors).toEqual([]);
    },
  });
  return { ui, test };
}
