// "Scrape a table": from an address to a download, by clicks alone.
import { readFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { doc, serve } from '../rig/site.js';
import { hardToRead, outOfReach } from './appearance.js';
import { test } from './fixtures.js';
import { button, field, phase } from './locators.js';
import { behindSignIn, signInAs } from './sites.js';

const TEAS = ['Sencha', 'Oolong', '龙井', 'Assam', 'Rooibos', 'Matcha', 'Keemun', 'Earl Grey'];
const card = (name: string) => {
  const n = TEAS.indexOf(name);
  return `<li class="card"><h2><a href="/tea/${n}">${name}</a></h2><span class="price">$1,${n}00.50</span> <i class="stock">In stock</i></li>`;
};
const listing = (names: string[], more = '') =>
  doc(
    'Teas',
    `<main><h1>Teas</h1><ul class="teas">${names.map(card).join('')}</ul>${more}</main>
    <aside><ol class="news"><li><a href="/n1">Harvest begins</a></li><li><a href="/n2">New kettles</a></li></ol></aside>
    <a href="/about">About</a><script>if (top !== self) document.body.remove()</script>`,
  );

test('a table behind a sign-in, with a column from each row’s page', async ({ page }) => {
  const site = await serve(
    behindSignIn(({ url }) => {
      if (url.pathname.startsWith('/tea/')) {
        const n = Number(url.pathname.slice(5));
        return doc(TEAS[n], `<main><h1>${TEAS[n]}</h1><p>Grown in <b class="origin">valley ${n}</b></p></main>`);
      }
      return url.search ? listing(TEAS.slice(4)) : listing(TEAS.slice(0, 5), '<a rel="next" href="/?page=2">Next</a>');
    }),
  );
  await page.goto('/new');
  await page.getByRole('radio', { name: /Scrape a table/ }).check();
  await field(page, 'URL').fill(site.url());
  await page.getByText('The site needs a sign-in').click();
  await signInAs(page, 'right', site.url('/login'));
  await expect(field(page, 'Password')).toHaveAttribute('type', 'password');
  await expect(page.locator('code')).not.toContainText('right');
  await button(page, 'Load the page').click();

  const shown = page.frameLocator('iframe');
  const heads = page.getByRole('table', { name: 'Rows' }).getByRole('columnheader');
  await expect(shown.locator('li.card[data-dowser-marked]')).toHaveCount(5);
  await expect(heads).toHaveText(['title', 'link', 'price']);
  await shown.getByText('New kettles').click();
  await expect(shown.locator('.news [data-dowser-marked]')).toHaveCount(2);
  await field(page, 'List').selectOption({ index: 0 });
  await shown.locator('.stock').first().click();
  await expect(page.getByRole('table', { name: 'Rows' })).toContainText('In stock');
  await button(page, 'Drop stock').click();
  await field(page, 'Name of title').fill('tea');
  await field(page, 'Type of price').selectOption('number');
  await button(page, 'Add from a row’s own page').click();
  await shown.locator('.origin').click();
  await expect(heads).toHaveText(['tea', 'link', 'price', 'origin']);
  await expect(page.getByRole('table', { name: 'Rows' })).toContainText('valley 0');
  await page.setViewportSize({ width: 360, height: 740 });
  expect(await page.evaluate(hardToRead)).toEqual([]);
  await expect
    .poll(async () => (await page.evaluate(outOfReach)).filter((html) => !html.includes('"Rows"')))
    .toEqual([]);
  await button(page, 'Start the crawl').click();

  await expect(phase(page)).toHaveText('Complete');
  await expect(page.locator('tbody tr')).toHaveCount(9);
  await field(page, 'Repeated rows').selectOption('link');
  await expect(page.locator('tbody tr')).toHaveCount(8);
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByText('Download JSON', { exact: true }).click(),
  ]);
  expect(JSON.parse(readFileSync(await download.path(), 'utf8'))).toMatchObject(
    TEAS.map((tea, n) => ({ tea, link: site.url(`/tea/${n}`), price: 1000.5 + 100 * n, origin: `valley ${n}` })),
  );
  expect(site.paths(/about|n[12]/)).toEqual([]);
});
