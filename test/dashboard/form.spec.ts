// The form that starts a crawl.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect } from '@playwright/test';
import { BIN, scratch } from '../rig/dowser.js';
import { doc, serve } from '../rig/site.js';
import { test } from './fixtures.js';
import { button, field, openTab, phase } from './locators.js';
import { flatSite } from './sites.js';

const unfold = (page, group: string) => page.locator('summary', { hasText: new RegExp(`^${group}`) }).click();

async function fillQuickCrawl(page, seeds: string) {
  await page.goto('/new');
  await field(page, 'URL').fill(seeds);
  await unfold(page, 'Rendering');
  await field(page, 'Use the browser').selectOption('never');
}

test('the copied command makes a crawl that the dashboard lists, from whatever folder it is run', async ({ page }) => {
  await fillQuickCrawl(page, (await flatSite(1)).url());
  const script = `dowser() { "$NODE" "$BIN" "$@"; }; ${await page.locator('code').textContent()}`;
  await promisify(execFile)('sh', ['-c', script], {
    cwd: scratch(),
    env: { ...process.env, NODE: process.execPath, BIN },
  });
  await openTab(page, 'Crawls');
  await expect(page.getByRole('table', { name: 'Crawls' })).toContainText('2 saved');
});

test('takes seeds that are typed on one line, and is empty again for the next crawl', async ({ page }) => {
  const site = await flatSite(0);
  const bare = site.url('/c').replace('http://', '');
  await fillQuickCrawl(page, `${site.url('/a')},${site.url('/b')} ${bare}`);
  await button(page, 'Start the crawl').click();
  await expect(phase(page)).toHaveText('Complete');
  expect(site.paths(/^\/[abc]/).sort()).toEqual(['/a', '/b', '/c']);
  await openTab(page, 'New crawl');
  await expect(field(page, 'URL')).toHaveValue('');
});

test('names all mistakes at once, and keeps the text through a reload, but for credentials', async ({ page }) => {
  await page.goto('/new');
  await page.getByRole('radio', { name: /on a topic/ }).check();
  await unfold(page, 'Identity');
  const typed = { Topic: 'of the', 'Page budget': 'many', 'Basic authentication': 'me:hush' };
  for (const [name, value] of Object.entries(typed)) await field(page, name).fill(value);
  await button(page, 'Start the crawl').click();
  await expect(page.getByRole('alert')).toContainText('3 fields');
  await expect(field(page, 'URL')).toHaveAccessibleDescription(/at least one URL/);
  await expect(field(page, 'Topic')).toHaveAccessibleDescription(/only stop words/);
  await expect(field(page, 'Page budget')).toHaveAccessibleDescription(/"many"/);
  await page.reload();
  await expect(field(page, 'Topic')).toHaveValue('of the');
  await expect(field(page, 'Page budget')).toHaveValue('many');
  expect(await page.evaluate('JSON.stringify([sessionStorage, localStorage])')).not.toContain('hush');
});

test('"Start another like it" asks for the credentials, and never shows them', async ({ page, ui }) => {
  const site = await serve({
    '/': ({ request: { headers } }) =>
      headers.authorization === `Basic ${btoa('me:hush')}` && headers['x-key'] === 'hush'
        ? doc('members')
        : { status: 401, headers: { 'www-authenticate': 'Basic' } },
  });
  const crawl = await ui.start(site.url().replace('//', '//me:hush@'), { headers: { 'x-key': 'hush' } });
  await ui.reaches(crawl, 'complete');
  expect(JSON.stringify(await ui.get(`${crawl}/options`))).not.toContain('hush');
  await page.goto(`${crawl}/options`);
  await page.getByRole('link', { name: 'Start another like it' }).click();
  await expect(page.getByRole('group', { name: 'Credentials' }).getByRole('textbox')).toHaveCount(2);
  await field(page, 'Request headers').fill('x-key: hush');
  await button(page, 'Start the crawl').click();
  await expect(field(page, 'Basic authentication')).toBeFocused();
  await field(page, 'Basic authentication').fill('me:hush');
  await button(page, 'Start the crawl').click();
  await expect(page.getByRole('link', { name: 'Done 1' })).toBeVisible();
});
