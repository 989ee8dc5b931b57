// The buttons that steer a crawl.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { Database } from '../../dist/store/database.js';
import { Meta } from '../../dist/store/meta.js';
import { loadSecrets } from '../../dist/store/secrets.js';
import { isRunning } from '../rig/processes.js';
import { anchors, anyPage, doc, serve } from '../rig/site.js';
import { test } from './fixtures.js';
import { button, field, openTab, phase } from './locators.js';
import { flatSite, heldSite, IN_TURN } from './sites.js';

test.use({ uiFlags: ['--max-running', '1'] });

test('deletes a crawl after a question, with its process and its credentials', async ({ page, ui }) => {
  const site = await heldSite();
  const crawl = await ui.start(site.url(), { ...IN_TURN, auth: 'me:secret' });
  await site.isReached();
  const { id, pid } = await ui.get(crawl);
  const db = Database.open(join(ui.storage, id));
  const secretsId = new Meta(db).get('id');
  db.close();
  await page.goto(crawl);
  await button(page, 'Delete…').dblclick();
  await expect(page.getByRole('dialog')).toContainText('4 saved pages');
  await button(page, 'Keep it').click();
  expect([(await ui.get(crawl)).phase, loadSecrets(secretsId).auth]).toEqual(['running', 'me:secret']);

  await button(page, 'Delete…').click();
  await button(page, 'Delete the crawl').click();
  await expect(page.getByText('No crawls yet')).toBeVisible();
  expect([existsSync(join(ui.storage, id)), isRunning(pid), loadSecrets(secretsId)]).toEqual([false, false, undefined]);
});

test('a double click on Pause pauses, and one on Stop stops', async ({ page, ui }) => {
  const site = await heldSite();
  const crawl = await ui.start(site.url(), IN_TURN);
  await site.isReached();
  const actions: string[] = [];
  page.on('request', (request) => request.method() === 'POST' && actions.push(request.url().split('/').at(-1)));
  await page.goto(crawl);
  // The second click comes after the page has drawn the result of the first.
  async function clickTwice(name: string, result: string, secondClickCount: number) {
    await button(page, name).click();
    await expect(phase(page)).toHaveText(result);
    await expect(page.locator('[aria-busy=true]')).toHaveCount(0);
    await page.mouse.down({ clickCount: secondClickCount });
    await page.mouse.up({ clickCount: secondClickCount });
  }
  await clickTwice('Pause', 'Pausing', 2);
  // Too slow to count as a double click.
  await clickTwice('Stop', 'Stopped', 1);
  await openTab(page, 'Pages');
  await expect(page.getByRole('table', { name: 'Pages' })).toBeVisible();
  expect([actions, (await ui.get(crawl)).phase]).toEqual([['pause', 'stop'], 'interrupted']);
});

test('resuming tries a seed again that had failed', async ({ page, ui }) => {
  const site = await serve({ '/': ({ nth }) => (nth === 1 ? { status: 500 } : doc('home')) });
  const crawl = await ui.start(site.url(), { retries: 0 });
  await ui.reaches(crawl, 'error');
  await page.goto(crawl);
  await expect(page.getByRole('alert')).toContainText('500');
  await button(page, 'Resume').click();
  await expect(page.getByRole('link', { name: 'Done 1' })).toBeVisible();
  await expect(page.getByRole('alert')).toHaveCount(0);
});

test('"Go further" offers a larger budget each time, and an emptied limit is lifted', async ({ page, ui }) => {
  const site = await flatSite(8, { '/p0': doc('first', anchors('/deep')) });
  await page.goto(await ui.start(site.url(), { maxPages: 2, depth: 1, timeLimit: '1h', ...IN_TURN }));
  for (const [spent, offered] of [
    [2, '4'],
    [4, '8'],
  ] as const) {
    await expect(page.getByText(`${spent} of ${spent} visits`)).toBeVisible();
    await page.getByRole('link', { name: 'Go further…' }).click();
    await expect(field(page, 'Page budget')).toHaveValue(offered);
    if (spent === 4) for (const limit of ['Page budget', 'Depth', 'Time limit']) await field(page, limit).clear();
    await button(page, 'Resume with these').click();
  }
  await expect(page.getByRole('link', { name: 'Done 10' })).toBeVisible();
  await expect(phase(page)).toHaveText('Complete');
  await openTab(page, 'Options');
  await expect(page.locator('code')).not.toContainText(/--max-pages|--depth|--time-limit/);
});

test('options given to a queued crawl are shown, and kept through Stop and Resume', async ({ page, ui }) => {
  const [site, held] = [await flatSite(8), await heldSite()];
  const crawl = await ui.start(site.url(), { maxPages: 2 });
  await ui.reaches(crawl, 'max-pages');
  const running = await ui.start(held.url(), { timeLimit: '1h' });
  await page.goto(running);
  await expect(page.getByRole('progressbar', { name: /^Time limit .* of 1 h/ })).toBeVisible();
  await page.goto(`${crawl}/options`);
  await field(page, 'Page budget').fill('5');
  await button(page, 'Resume with these').click();
  await expect(phase(page)).toContainText('Queued');
  await expect(page.getByRole('progressbar', { name: 'Page budget 2 of 5 visits' })).toBeVisible();
  await openTab(page, 'Options');
  await expect(page.locator('code')).toContainText('--max-pages 5');
  await button(page, 'Stop').click();
  await expect(field(page, 'Page budget')).toHaveValue('5');
  held.release();
  await button(page, 'Resume').click();
  await openTab(page, 'Overview');
  await expect(page.getByRole('link', { name: 'Done 5' })).toBeVisible();
});

test('a recrawl names the pages that it could not check, whether some fail or the site is down', async ({
  page,
  ui,
}) => {
  const failsLater = (asked) => (asked.nth === 1 ? anyPage(asked) : { status: 500 });
  const site = await flatSite(4, { '/p1': failsLater, '/p2': failsLater });
  const crawl = await ui.start(site.url(), { retries: 0 });
  await ui.reaches(crawl, 'complete');
  await page.goto(`${crawl}/changes`);
  await button(page, 'Recrawl').click();
  const listed = (title: RegExp) =>
    page.locator('section', { has: page.getByRole('heading', { name: title }) }).getByRole('link');
  await expect(listed(/^2 pages could not be checked/)).toHaveText(['/p1', '/p2']);
  await expect(page.getByText('Nothing has changed')).toHaveCount(0);
  await openTab(page, 'Overview');
  await page.getByRole('link', { name: '2 could not be checked' }).click();

  site.server.close().closeAllConnections();
  await expect(phase(page)).toHaveText('Complete');
  await button(page, 'Recrawl').click();
  await expect(phase(page)).toHaveText('Failed');
  await expect(listed(/^5 pages (could not be checked|not checked yet)/)).toHaveText(['/', '/p0', '/p1', '/p2', '/p3']);
  await expect(page.getByText('Nothing has changed')).toHaveCount(0);
});

test('a stopped recrawl is shown as unfinished, and every view still counts all the saved pages', async ({
  page,
  ui,
}) => {
  const site = await flatSite(59, { '/p3': (asked) => (asked.nth === 1 ? anyPage(asked) : undefined) });
  const crawl = await ui.start(site.url(), IN_TURN);
  await ui.reaches(crawl, 'complete');
  await page.goto(crawl);
  await button(page, 'Recrawl').click();
  await expect.poll(() => site.count('/p3')).toBe(2);
  await button(page, 'Stop').click();
  await expect(phase(page)).toHaveText('Stopped');
  await expect(page.getByText(/A recrawl is unfinished.*60 saved pages, 56 not checked yet/)).toBeVisible();
  await page.getByRole('link', { name: 'Saved 60' }).click();
  await expect(page.getByText('1–50 of 60')).toBeVisible();
  for (const view of ['Map', 'Export']) {
    await openTab(page, view);
    await expect(page.getByText('the 60 saved pages')).toBeVisible();
  }
  await openTab(page, 'Crawls');
  await expect(page.getByRole('row', { name: site.url('').slice(7) })).toContainText('60 saved');
});

test('"does not answer" goes away once the dashboard is back', async ({ page, ui }) => {
  const site = await flatSite(1);
  const crawl = await ui.start(site.url());
  await ui.reaches(crawl, 'complete');
  await page.goto(crawl);
  await expect(phase(page)).toHaveText('Complete');
  await ui.close();
  await button(page, 'Recrawl').click();
  await expect(page.locator('.controls').getByRole('alert')).toContainText('does not answer');
  await ui.reopen();
  await expect(page.getByRole('alert')).toHaveCount(0);
});
