// The views of a finished crawl.
import { readFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { withCleanup } from '../rig/cleanup.js';
import { anchors, anyPage, doc, numbered, prose, serve } from '../rig/site.js';
import { hardToRead, outOfReach } from './appearance.js';
import type { Dashboard } from './client.js';
import { testWithSharedDashboard } from './fixtures.js';
import { button, field, openTab, phase } from './locators.js';

const PHONE = { width: 360, height: 740 };

/** Crawls a site twice. Its pages run from off the topic to on it. */
async function finishedCrawl(ui: Dashboard) {
  const site = await serve({
    '/': doc('home', anchors(numbered('/docs/p', 110), numbered('/blog/p', 8), '/missing', '/水獭')),
    '/missing': { status: 404 },
    '/blog/p0': ({ nth }) => doc('news', `<p>edition ${nth}</p>`),
    rest: ({ url: { pathname } }) =>
      doc(
        `A long title for the page at ${pathname}`,
        `<p>${'otter '.repeat(Number(/\d+/.exec(pathname)) % 12)}${prose(pathname, 9)}`,
      ),
  });
  const crawl = await ui.start(site.url(), { topic: 'otter', maxPages: 500 });
  await ui.reaches(crawl, 'complete');
  await ui.call('POST', `${crawl}/recrawl`);
  await ui.reaches(crawl, 'complete');
  return crawl;
}

const test = testWithSharedDashboard().extend<object, { crawl: string }>({
  crawl: [async ({ sharedUi }, use) => use(await withCleanup(() => finishedCrawl(sharedUi))), { scope: 'worker' }],
});

test('every view can be read in both themes, and has all within reach on a phone', async ({ page, crawl }) => {
  const views = {
    '/': 'table',
    '/new': 'code',
    [crawl]: 'svg',
    [`${crawl}/pages`]: 'table',
    [`${crawl}/pages?q=otter`]: 'mark',
    [`${crawl}/page?url=/docs/p5&tab=text`]: '.prose',
    [`${crawl}/page?url=/&tab=links`]: 'table',
    [`${crawl}/gallery`]: '.empty',
    [`${crawl}/map?prefix=`]: '.tile span',
    [`${crawl}/failures`]: '.evidence',
    [`${crawl}/problems`]: '.evidence a',
    [`${crawl}/changes`]: '.added',
    [`${crawl}/export`]: '.download',
    [`${crawl}/options`]: 'code',
  };
  for (const [path, sign] of Object.entries(views)) {
    await page.setViewportSize({ width: 1280, height: 800 });
    await page.goto(path);
    await expect(page.locator(sign).first()).toBeVisible();
    await expect(page.locator('.loading')).toHaveCount(0);
    await page.evaluate(`for (const each of document.querySelectorAll('details')) each.open = true`);
    for (const colorScheme of ['dark', 'light'] as const) {
      await page.emulateMedia({ colorScheme });
      expect(await page.evaluate(hardToRead), `${path}, ${colorScheme}`).toEqual([]);
    }
    expect(await page.evaluate(outOfReach), path).toEqual([]);
    await page.setViewportSize(PHONE);
    await expect.poll(() => page.evaluate(outOfReach), { message: path, timeout: 10_000 }).toEqual([]);
  }
  await page.goto(`${crawl}/pages?q=otter`);
  expect((await page.locator('.snippet').first().boundingBox()).width).toBeGreaterThan(0.75 * PHONE.width);
});

test('says in words what the score, each of its parts and the relevance mean', async ({ page, ui, crawl }) => {
  await page.goto(`${crawl}/pages`);
  await page.getByText('What the figures mean').click();
  for (const meaning of [/How promising a URL/, /matches the topic/])
    await expect(page.getByText(meaning)).toBeVisible();
  const withoutTopic = await ui.start((await serve({ '/': doc('home', anchors('/docs/p5')), rest: anyPage })).url());
  await ui.reaches(withoutTopic, 'complete');
  for (const each of [crawl, withoutTopic]) {
    const { scoreParts } = (await ui.get(`${each}/page?url=/docs/p5`)).explanation;
    await page.goto(`${each}/page?url=/docs/p5`);
    const card = page.locator('section', { has: page.getByRole('heading', { name: /^Score/ }) });
    expect(Object.keys(scoreParts).length).toBeGreaterThan(3);
    await expect(card.locator('dd .faint')).toHaveText(Object.keys(scoreParts).map(() => /\w+ \w+ \w+/));
  }
});

test("a map's folder opens its rows in Pages", async ({ page, crawl }) => {
  await page.goto(`${crawl}/map`);
  await page.getByRole('link', { name: /^blog\/ · 8/ }).press('Enter');
  await page.getByRole('link', { name: 'List the 8 saved pages' }).click();
  await expect(page.getByRole('table', { name: 'Pages' }).locator('tbody tr')).toHaveText(Array(8).fill(/\/blog\/p\d/));
});

test('a new page of rows starts at its top, and the search box follows Back', async ({ page, crawl }) => {
  await page.goto(`${crawl}/pages`);
  const box = field(page, 'Search the text of the pages');
  await box.fill('title');
  await expect(page.locator('mark').first()).toBeVisible();
  await page.getByRole('link', { name: 'Next' }).click();
  await expect(page.getByText(/^51–100 of/)).toBeVisible();
  await expect(page.locator('tbody tr').first()).toBeInViewport();

  await box.fill('edition');
  await expect(page.getByText('1–1 of 1', { exact: true })).toBeVisible();
  await page.goBack();
  await expect(box).toBeFocused();
  await expect(box).toHaveValue('title');
});

test('a download matches the "Include all" box', async ({ page, crawl }) => {
  await page.goto(`${crawl}/export`);
  async function downloadedLines() {
    const downloading = page.waitForEvent('download');
    await page.getByRole('link', { name: 'Download JSON Lines' }).click();
    return readFileSync(await (await downloading).path(), 'utf8')
      .trim()
      .split('\n').length;
  }
  await page.getByRole('checkbox').check();
  expect(await downloadedLines()).toBe(121);
  await openTab(page, 'Export');
  await expect(page.getByRole('checkbox')).not.toBeChecked();
  expect(await downloadedLines()).toBe(120);
});

test('after "Retry all" on the second page of a cause, the other causes are shown', async ({ page, ui }) => {
  const site = await serve({
    '/': doc('home', anchors('/loop', numbered('/p', 22))),
    '/loop': { status: 302, headers: { location: '/loop' } },
    rest: (asked) => (asked.nth === 1 ? { status: 404 } : anyPage(asked)),
  });
  const failing = await ui.start(site.url());
  await ui.reaches(failing, 'complete');
  await page.goto(`${failing}/failures`);
  await page.getByRole('link', { name: 'Show all 22' }).click();
  await page.getByRole('link', { name: 'Next' }).click();
  await expect(page.getByText('21–22 of 22')).toBeVisible();
  await button(page, 'Retry all 22').click();
  await expect(page.getByRole('link', { name: '/loop' })).toBeVisible();
  await expect(phase(page)).toHaveText('Complete');
});

test('counts the pages that were cut short or kept out, lists them, and names what would help', async ({
  page,
  ui,
}) => {
  const stalled = await serve({
    '/': doc('home', anchors('/stalled')),
    '/stalled': doc('stalled', '<script async src="/never.js"></script>'),
    '/never.js': () => undefined,
  });
  const closed = await serve({ '/': doc('home', '', '<meta name="robots" content="noindex">') });
  const cutShort = await ui.start(stalled.url(), { render: 'always', timeout: '4s' });
  await page.goto(await ui.start(closed.url()));
  await expect(page.getByRole('listitem').filter({ hasText: '1 kept out' })).toContainText('“Ignore robots.txt”');
  await page.goto(cutShort);
  const entry = page.getByRole('listitem').filter({ hasText: '1 saved but cut short' });
  await expect(entry).toContainText('“Time for a page to load”');
  await entry.getByRole('link').click();
  await expect(page.getByRole('table', { name: 'Pages' }).locator('tbody tr')).toHaveText([/\/stalled/]);
});
