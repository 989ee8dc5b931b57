// The jobs of the form, and changing a crawl's options afterwards.
import { expect } from '@playwright/test';
import { anyPage, doc, type Route, serve } from '../rig/site.js';
import { test } from './fixtures.js';
import { button, field, openTab, phase } from './locators.js';
import { behindSignIn, flatSite, IN_TURN, signInAs } from './sites.js';

test('each job shows its own fields, and turns on what it needs', async ({ page }) => {
  await page.goto('/new');
  await expect(field(page, 'Topic')).toBeHidden();
  for (const [job, flag] of [
    ['offline copy', '--archive'],
    ['problems', '--audit'],
    ['table', '--scope listing'],
  ]) {
    await page.getByRole('radio', { name: job }).check();
    await expect(page.locator('code')).toHaveText(new RegExp(`^dowser crawl ${flag} --out`));
  }
  await page.getByRole('radio', { name: 'topic' }).check();
  await expect(field(page, 'Topic')).toHaveAttribute('placeholder', /such as/);
});

test('a corrected field is no longer red', async ({ page }) => {
  await page.goto('/new');
  await field(page, 'Page budget').fill('many');
  await button(page, 'Start the crawl').click();
  await expect(field(page, 'Page budget')).toHaveAttribute('aria-invalid', 'true');
  await field(page, 'Page budget').fill('5');
  await expect(field(page, 'Page budget')).toHaveAttribute('aria-invalid', 'false');
  await expect(field(page, 'URL')).toHaveAttribute('aria-invalid', 'true');
});

test('a wrong password can be corrected, and a crawl that saved nothing offers no exports', async ({ page }) => {
  const site = await serve(behindSignIn(anyPage));
  await page.goto('/new');
  await field(page, 'URL').fill(site.url());
  await page.getByText('The site needs a sign-in').click();
  await signInAs(page, 'wrong', site.url('/login'));
  await button(page, 'Start the crawl').click();
  await expect(phase(page)).toHaveText('Failed');
  await expect(page.getByRole('alert')).not.toContainText(/ --|dowser /);
  await openTab(page, 'Export');
  await expect(page.getByText('No page has been saved')).toBeVisible();
  expect(await page.locator('a[download]').count()).toBeLessThan(2);
  await openTab(page, 'Options');
  await signInAs(page, 'right');
  await button(page, 'Resume with these').click();
  await expect(page.getByRole('link', { name: 'Done 1' })).toBeVisible();
});

test('a copy of a crawl begins with that crawl’s options each time', async ({ page, ui }) => {
  const site = await flatSite(0);
  const crawl = await ui.start(site.url());
  await ui.reaches(crawl, 'complete');
  await page.goto(`${crawl}/options`);
  await page.getByRole('link', { name: 'Start another like it' }).click();
  await field(page, 'URL').fill('http://other.test/');
  await page.reload();
  await expect(field(page, 'URL')).toHaveValue('http://other.test/');
  await page.goBack();
  await page.getByRole('link', { name: 'Start another like it' }).click();
  await expect(field(page, 'URL')).toHaveValue(site.url());
});

test('the heading’s Resume takes the budget that was typed, unless it is spent', async ({ page, ui }) => {
  const crawl = await ui.start((await flatSite(30)).url(), { ...IN_TURN, delay: 300, timeLimit: 1000 });
  const { visited } = await ui.reaches(crawl, 'time-limit');
  await page.goto(`${crawl}/options`);
  await field(page, 'Time limit').fill('');
  await field(page, 'Page budget').fill(String(visited));
  await button(page, 'Resume').click();
  await expect(field(page, 'Page budget')).toHaveAccessibleDescription(/already/);
  await field(page, 'Page budget').fill(String(visited + 2));
  await button(page, 'Resume').click();
  expect((await ui.reaches(crawl, 'max-pages')).visited).toBe(visited + 2);
});

test('a watched site is recrawled on its schedule, which outlasts the dashboard', async ({ page, ui }) => {
  const routes: Record<string, Route> = { '/': doc('Prices', '<p>Tea costs two coins.</p>') };
  await page.goto('/new');
  await page.getByRole('radio', { name: 'Watch for changes' }).check();
  await field(page, 'URL').fill((await serve(routes)).url());
  await field(page, 'Check again').selectOption('Every day');
  await button(page, 'Start the crawl').click();
  await expect(phase(page)).toHaveText('Complete');
  const crawl = new URL(page.url()).pathname;
  await openTab(page, 'Changes');
  await expect(field(page, 'Check again')).toHaveValue('86400000');
  await expect(page.getByText('The next is at')).toBeVisible();

  routes['/'] = doc('Prices', '<p>Tea costs three coins.</p>');
  await ui.call('POST', `${crawl}/repeat`, { every: '2s' });
  await ui.close();
  await ui.reopen();
  await expect.poll(async () => (await ui.get(`${crawl}/changes?recrawl=1`)).total).toBe(1);
  await field(page, 'Check again').selectOption('Only when I ask');
  await expect.poll(async () => (await ui.get(crawl)).repeat).toBeUndefined();
});

test('an outage is shown at the top for as long as it lasts', async ({ page, ui }) => {
  let isDown = false;
  const site = await flatSite(12, {
    rest: (asked) => {
      if (asked.url.pathname === '/p3' && site.count('/p3') === 1) isDown = true;
      if (isDown) asked.request.socket.destroy();
      return anyPage(asked);
    },
  });
  await page.goto(await ui.start(site.url(), IN_TURN));
  await expect(page.getByRole('alert')).toContainText('is out of reach');
  await expect(phase(page)).toHaveText('Site out of reach');
  isDown = false;
  await expect(phase(page)).toHaveText('Complete');
  await expect(page.getByRole('alert')).toBeHidden();
});
