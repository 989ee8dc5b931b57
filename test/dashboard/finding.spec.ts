// Finding a page, and the place in it that matters.
import { expect } from '@playwright/test';
import { anchors, anyPage, doc, numbered, type Route, serve } from '../rig/site.js';
import { test } from './fixtures.js';
import { IN_TURN } from './sites.js';

const PICTURED = { render: 'always', screenshot: 'full', scope: 'page', explore: false };

test('the map and Pages file a page under its final address, in a folder of exactly that name', async ({
  page,
  ui,
}) => {
  const paths = ['/old', '/blog/two', '/docs/a', '/docs/b', '/Docs/c', '/Docs/d', '/my files/e', '/my files/f'];
  const site = await serve({
    '/': doc('home', anchors(paths)),
    '/old': { status: 301, headers: { location: '/blog/one' } },
    rest: anyPage,
  });
  const crawl = await ui.start(site.url(), IN_TURN);
  await ui.reaches(crawl, 'complete');
  for (const [folder, listed] of Object.entries({
    blog: ['/blog/one', '/blog/two'],
    docs: ['/docs/a', '/docs/b'],
    'my files': [/e$/, /f$/],
  })) {
    await page.goto(`${crawl}/map`);
    await page.getByRole('link', { name: `${folder}/ · 2`, exact: true }).press('Enter');
    await expect(page.getByRole('navigation', { name: 'Folders' }).getByRole('link', { name: folder })).toBeFocused();
    await page.getByRole('link', { name: 'List the 2 saved pages' }).click();
    await expect(page.locator('td.wide div.faint')).toHaveText(listed);
  }
});

test('a search hit opens with its words marked and in view', async ({ page, ui }) => {
  const lines = numbered('Line number ', 2500)
    .map((line) => `<p>${line}</p>`)
    .join('');
  const crawl = await ui.start(
    (await serve({ '/': doc('Long', `<main>${lines}<p>A heron waits by the 河流.</p></main>`) })).url(),
  );
  await ui.reaches(crawl, 'complete');
  await page.goto(`${crawl}/pages?q=heron 河流`);
  await page.getByRole('link', { name: 'Long' }).click();
  await expect(page.locator('.prose mark')).toHaveText(['heron', '河流']);
  await expect(page.locator('.prose mark').first()).toBeInViewport();
});

test('two crawls of one site, and pages with one title, can be told apart', async ({ page, ui }) => {
  const titled = ({ url }) =>
    `<!doctype html><title>Manual</title><main><h1>About ${url.pathname}</h1><p>Words of ${url.pathname}</p>${anchors('/a', '/b')}</main>`;
  const site = await serve({ '/': titled, '/a': titled, '/b': titled });
  await ui.reaches(await ui.start(site.url(), { item: 'h1' }), 'complete');
  const crawl = await ui.start(site.url(), { ...PICTURED, ...IN_TURN, scope: 'host' });
  await ui.reaches(crawl, 'complete');
  await page.goto('/');
  await expect(page.locator('tbody tr')).toHaveText([/\(2\)Save a site.*3 saved(?!,)/, /\(1\)Scrape a table.*3 items/]);
  for (const view of ['pages', 'gallery']) {
    await page.goto(`${crawl}/${view}`);
    await expect(page.locator('.strong')).toHaveText(['About /', 'About /a', 'About /b']);
  }
});

test('a change low on a long page is in view, and each attempt has its own picture', async ({ page, ui }) => {
  const withBlock = (colour: string) =>
    doc(
      'Long',
      `<div style="height: 6000px">Top</div><p style="height: 100px; background: ${colour}">Block</p><div style="height: 3000px"></div>`,
    );
  const routes: Record<string, Route> = { '/': withBlock('blue') };
  const crawl = await ui.start((await serve(routes)).url(), PICTURED);
  await ui.reaches(crawl, 'complete');
  routes['/'] = withBlock('green');
  await ui.call('POST', `${crawl}/recrawl`);
  await ui.reaches(crawl, 'complete');
  await page.goto(`${crawl}/changes`);
  const shownRows = () =>
    page.locator('.comparison').evaluate((box) => {
      const { naturalWidth, width } = box.querySelector('img');
      return [box.scrollTop, box.scrollTop + box.clientHeight].map((y) => (y * naturalWidth) / width);
    });
  await expect.poll(async () => shownRows().then(([top, bottom]) => top < 6000 && bottom > 6300)).toBe(true);

  await page.goto(`${crawl}/page?url=/&tab=attempts`);
  await expect(page.locator('.thumbnail')).toHaveCount(2);
  const pictures = await page.locator('.thumbnail').evaluateAll((all) => all.map(({ src }) => src));
  const [first, second] = await Promise.all(pictures.map((src) => page.request.get(src)));
  expect([first.status(), second.status()]).toEqual([200, 200]);
  expect((await first.body()).equals(await second.body())).toBe(false);
});

test('a screenshot that ends early says so, and a snapshot’s anchors jump', async ({ page, ui }) => {
  const body =
    '<a href="#end">Bare</a> <a href="/#end">Whole</a><div style="height: 20000px"></div><h2 id="end">The end</h2>';
  const crawl = await ui.start((await serve({ '/': doc('Tall', body) })).url(), PICTURED);
  await ui.reaches(crawl, 'complete');
  await page.goto(`${crawl}/page?url=/`);
  await expect(page.getByText('taller than a screenshot can be')).toBeVisible();
  await expect(page.getByRole('link', { name: 'Open in full size' })).toHaveAttribute('href', /\.png$/);
  for (const name of ['Bare', 'Whole']) {
    await page.goto(`${crawl}/page?url=/&tab=snapshot`);
    await page.frameLocator('iframe').getByText(name).click();
    await expect.poll(() => page.frames()[1].evaluate('scrollY')).toBeGreaterThan(19_000);
  }
});
