import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, type Page } from '@playwright/test';
import Zip from 'adm-zip';
import { PNG } from 'pngjs';
import { command, resultsOf, scratch } from '../rig/dowser.js';
import { test } from '../rig/playwright.js';
import { anchors, doc, js, movedTo, prose, type Route, serve, text } from '../rig/site.js';
import { RICH_SITE } from './rich-site.js';
import { opened } from './stored.js';

test.use({ viewport: { width: 1280, height: 800 } });

/** Playwright Test applies its options to every browser in its own process, so the crawl runs as a command. */
async function archived(routes: Record<string, Route>, ...flags: string[]) {
  const [site, dir] = [await serve(routes), join(scratch(), 'crawl')];
  const { code, stderr } = await command(
    'crawl',
    site.url(),
    '-o',
    dir,
    '--archive',
    '--delay=0',
    '--retries=0',
    ...flags,
  );
  expect(code, stderr).toBe(0);
  return { ...resultsOf(dir, site), site };
}

/** Opens the front page of a copy. The function that it returns lists the page's network requests so far. */
async function openCopy(page: Page, copy: string) {
  const asked: string[] = [];
  page.on('request', (request) => asked.push(request.url()));
  await page.goto(pathToFileURL(join(copy, 'index.html')).href);
  return () => asked.filter((url) => !/^(file|data):/.test(url));
}

test('a copy has the very pixels of the page, with no script and no request', async ({ page }) => {
  const crawl = await archived(RICH_SITE, '--render=auto', '--screenshot=viewport', '--scope=page');
  const copy = scratch();
  const { stderr } = await command('export', crawl.dir, '--format', 'site', '-o', copy);
  expect(stderr).toContain(`did not get: 1, such as ${crawl.site.url('/lost.png')}`);
  const network = await openCopy(page, copy);
  const [offline, online] = [await page.screenshot(), readFileSync(join(crawl.dir, crawl.at('/').screenshot ?? ''))];
  expect(PNG.sync.read(offline).data.equals(PNG.sync.read(online).data)).toBe(true);
  expect(network()).toEqual([]);
  for (const name of readdirSync(copy, { recursive: true, encoding: 'utf8' }).filter((each) => each.endsWith('.html')))
    expect(readFileSync(join(copy, name), 'utf8'), name).not.toMatch(/<script|onclick|javascript:/);
});

test('links lead from file to file through routes and redirects, and what exploring showed is listed', async ({
  page,
}) => {
  const app =
    js(`(onhashchange = () => (view.innerHTML = location.hash.startsWith('#/壶') || location.hash.includes('%')
    ? '<h2 id=price>水壶</h2><p>${prose('kettle')}</p>${anchors('/old')}'
    : '<a href="#/壶?id=price">kettles</a> <a href="http://127.0.0.2:9/out">outside</a>'))()`);
  const more = `<main><button onclick="fetch('/rows').then((r) => r.text()).then((rows) => this.outerHTML = rows)">Load more</button></main>`;
  const crawl = await archived(
    {
      '/': doc('Shop', `<main id=view></main>${app}`),
      '/old': movedTo('/list'),
      '/list': doc('List', more + anchors('/notes.txt')),
      '/rows': text(`<p>further rows ${prose('rows')}</p>`),
      '/notes.txt': text('plain notes'),
    },
    '--render=always',
  );
  const [zip, copy] = [join(scratch(), 'copy.zip'), scratch()];
  await opened(crawl.dir).export('site', zip);
  new Zip(zip).extractAllTo(copy);
  const network = await openCopy(page, copy);
  await expect(page.getByText('outside')).toHaveAttribute('href', 'http://127.0.0.2:9/out');
  await page.getByText('kettles').click();
  await expect(page).toHaveURL(/#price$/);
  for (const link of ['/old', '/notes.txt']) await page.getByRole('link', { name: link }).click();
  await expect(page.getByText('plain notes')).toBeVisible();
  await page.goto(pathToFileURL(join(copy, 'contents.html')).href);
  await page.getByText('with what scrolling and clicking showed').click();
  await expect(page.getByText('further rows')).toBeVisible();
  expect(network()).toEqual([]);
});

test('a recording that waits to be played is in the copy', async () => {
  const recording = prose('talk', 500);
  const { dir } = await archived({
    '/': doc('home', '<audio controls preload="none"><source src="/talk.wav"></audio>'),
    '/talk.wav': { type: 'audio/wav', body: recording },
  });
  const copy = join(scratch(), 'copy');
  await command('export', dir, '--format', 'site', '-o', copy);
  const files = readdirSync(copy, { recursive: true }).map(String);
  const kept = files.filter((name) => name.endsWith('.wav')).map((name) => readFileSync(join(copy, name), 'utf8'));
  expect(kept).toEqual([recording]);
});
