// A page's snapshot, and what recrawls found of its look.

import { expect } from '@playwright/test';
import { PNG } from 'pngjs';
import { RICH_SITE } from '../outputs/rich-site.js';
import { doc, type Route, serve } from '../rig/site.js';
import { test } from './fixtures.js';

const IN_BROWSER = { render: 'always', screenshot: 'viewport', scope: 'page', explore: false };

test('a snapshot has the pixels of the screenshot where resources were kept, and names the option elsewhere', async ({
  page,
  ui,
}) => {
  const site = await serve(RICH_SITE);
  const [archived, inMhtml, bare] = await Promise.all(
    [{ archive: true }, { mhtml: true }, { render: 'never' }].map((kept) =>
      ui.start(site.url(), { ...IN_BROWSER, ...kept }),
    ),
  );
  for (const crawl of [archived, inMhtml, bare]) await ui.reaches(crawl, 'complete');
  const asked = site.seen.length;
  const { record } = await ui.get(`${archived}/page?url=/`);
  await page.setViewportSize({ width: 1280, height: 800 });
  await page.goto(`/api${archived}/snapshot?url=${site.url()}`);
  const online = await (await page.request.get(`/api${archived}/files/${record.screenshot}`)).body();
  expect(PNG.sync.read(await page.screenshot()).data.equals(PNG.sync.read(online).data)).toBe(true);
  expect(await page.evaluate('origin')).toBe('null');

  await page.goto(`${inMhtml}/page?url=/&tab=snapshot`);
  await expect(page.frameLocator('iframe').locator('.named')).toHaveCSS('font-family', 'own');
  await expect(page.frameLocator('iframe').locator('html')).toHaveCSS('width', '1280px');
  await page.goto(`${bare}/page?url=/&tab=snapshot`);
  await expect(page.getByText('were not kept')).toContainText('Keep styles and images');
  expect(site.seen.slice(asked)).toEqual([]);
});

test('Changes shows three pictures and the changed words, of any recrawl', async ({ page, ui }) => {
  const routes: Record<string, Route> = { '/': doc('Prices', '<p>Tea costs two coins.</p>') };
  const crawl = await ui.start((await serve(routes)).url(), IN_BROWSER);
  await ui.reaches(crawl, 'complete');
  for (const style of ['', 'color: red']) {
    routes['/'] = doc('Prices', `<p style="${style}">Tea costs three coins.</p>`);
    await ui.call('POST', `${crawl}/recrawl`);
    await ui.reaches(crawl, 'complete');
  }
  await page.goto(`${crawl}/changes`);
  await expect(page.getByText('restyled', { exact: true })).toBeVisible();
  await page.getByRole('combobox', { name: 'Recrawl' }).selectOption('1');
  await expect(page.locator('del, ins')).toHaveText(['two', 'three']);
  for (const name of [/^Before/, /^After/, /^Difference/])
    await expect(page.getByRole('img', { name })).toHaveJSProperty('naturalWidth', 1280);
  expect((await ui.call('GET', `${crawl}/changes?recrawl=3`)).status).toBe(404);
});
