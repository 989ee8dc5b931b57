import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import Zip from 'adm-zip';
import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { command, scratch } from '../rig/dowser.js';
import { anchors, doc, js, movedTo, prose, text } from '../rig/site.js';
import { browserPage } from './browser.js';
import { RICH_SITE } from './rich-site.js';
import { crawled } from './stored.js';

async function opened(copy: string) {
  const page = await browserPage();
  const asked: string[] = [];
  page.on('request', (request) => asked.push(request.url()));
  await page.goto(pathToFileURL(join(copy, 'index.html')).href);
  return { page, network: () => asked.filter((url) => !/^(file|data):/.test(url)) };
}

test('a copy has the very pixels of the page, with no script and no request', async () => {
  const crawl = await crawled(
    { ...RICH_SITE },
    { render: 'auto', archive: true, screenshot: 'viewport', scope: 'page' },
  );
  const copy = scratch();
  const { stderr } = await command('export', crawl.dir, '--format', 'site', '-o', copy);
  expect(stderr).toContain(`did not get: 1, such as ${crawl.site.url('/lost.png')}`);
  const { page, network } = await opened(copy);
  const [offline, online] = [await page.screenshot(), readFileSync(join(crawl.dir, crawl.at('/').screenshot ?? ''))];
  expect(PNG.sync.read(offline).data.equals(PNG.sync.read(online).data)).toBe(true);
  expect(network()).toEqual([]);
  for (const name of readdirSync(copy, { recursive: true, encoding: 'utf8' }).filter((each) => each.endsWith('.html')))
    expect(readFileSync(join(copy, name), 'utf8'), name).not.toMatch(/<script|onclick|javascript:/);
});

test('links lead from file to file through routes and redirects, and what exploring showed is listed', async () => {
  const app =
    js(`(onhashchange = () => (view.innerHTML = location.hash.startsWith('#/壶') || location.hash.includes('%')
    ? '<h2 id=price>水壶</h2><p>${prose('kettle')}</p>${anchors('/old')}'
    : '<a href="#/壶?id=price">kettles</a> <a href="http://127.0.0.2:9/out">outside</a>'))()`);
  const more = `<main><button onclick="fetch('/rows').then((r) => r.text()).then((rows) => this.outerHTML = rows)">Load more</button></main>`;
  const crawl = await crawled(
    {
      '/': doc('Shop', `<main id=view></main>${app}`),
      '/old': movedTo('/list'),
      '/list': doc('List', more + anchors('/notes.txt')),
      '/rows': text(`<p>further rows ${prose('rows')}</p>`),
      '/notes.txt': text('plain notes'),
    },
    { render: 'always', archive: true },
  );
  const [zip, copy] = [join(scratch(), 'copy.zip'), scratch()];
  await crawl.stored.export('site', zip);
  new Zip(zip).extractAllTo(copy);
  const { page, network } = await opened(copy);
  expect(await page.getByText('outside').getAttribute('href')).toBe('http://127.0.0.2:9/out');
  await page.getByText('kettles').click();
  await page.waitForURL(/#price$/);
  for (const link of ['/old', '/notes.txt']) await page.getByRole('link', { name: link }).click();
  await page.getByText('plain notes').waitFor();
  await page.goto(pathToFileURL(join(copy, 'contents.html')).href);
  await page.getByText('with what scrolling and clicking showed').click();
  await page.getByText('further rows').waitFor();
  expect(network()).toEqual([]);
});

test('without --archive, the export says what the copy lacks', async () => {
  const crawl = await crawled({ '/': doc('Home', '<img src=/a.png>', '<link rel=stylesheet href=/a.css>') });
  const copy = scratch();
  const { code, stderr } = await command('export', crawl.dir, '--format', 'site', '-o', copy);
  expect([code, stderr]).toEqual([0, expect.stringMatching(/lacks style sheets.*fonts and images.*--archive/)]);
  const front = readFileSync(join(copy, 'index.html'), 'utf8');
  expect([front.includes('<h1>Home</h1>'), front.includes('/a.')]).toEqual([true, false]);
});
