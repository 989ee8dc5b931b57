import { readFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { anchors, doc, numbered, serve } from '../rig/site.js';
import { hardToRead, outOfReach } from './appearance.js';
import { test } from './fixtures.js';
import { button, field, openTab, phase } from './locators.js';

test('a crawl from the form gives a table of items, and its download', async ({ page }) => {
  const list = (names: string[]) => names.map((name) => `<li><b>${name}</b></li>`).join('');
  const site = await serve({
    '/': doc('home', list(['&lt;img src=x&gt;茶壶', ...numbered('a', 39)]) + anchors('/b')),
    '/b': doc('b', list(numbered('b', 30))),
  });
  await page.goto('/new');
  await field(page, 'URL').fill(site.url());
  for (const group of ['Scraping', 'Rendering']) await page.locator('summary b', { hasText: group }).click();
  await field(page, 'Use the browser').selectOption('never');
  await field(page, 'Row selector').fill('li');
  await field(page, 'Columns').fill('name=b\nsale=.sale');
  await button(page, 'Start the crawl').click();
  await expect(phase(page)).toHaveText('Complete');
  await expect(page.getByText('Nothing matched “Columns” sale=.sale')).toBeVisible();

  await openTab(page, 'Items');
  const names = page.locator('tbody td:first-child');
  await expect(page.getByRole('columnheader')).toHaveText(['name', 'sale', 'Page']);
  await expect(names).toHaveText(['<img src=x>茶壶', ...numbered('a', 39), ...numbered('b', 10)]);
  await page.getByRole('link', { name: 'Next' }).click();
  await expect(names).toHaveText(numbered('b', 30).slice(10));
  const [download] = await Promise.all([page.waitForEvent('download'), page.getByText('Download CSV').click()]);
  expect(download.suggestedFilename()).toMatch(/-items\.csv$/);
  expect(readFileSync(await download.path(), 'utf8').split('\r\n')).toHaveLength(72);
  await page.setViewportSize({ width: 360, height: 740 });
  expect(await page.evaluate(hardToRead)).toEqual([]);
  await expect.poll(() => page.evaluate(outOfReach)).toEqual([]);
});
