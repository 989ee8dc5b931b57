import { truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openCrawl, recrawl, resume } from '../dist/index.js';
import { command, crawlSite, resultsOf } from './rig/dowser.js';
import { anchors, anyPage, doc, js, numbered, prose, serve, text } from './rig/site.js';

const PATHS = numbered('/p', 4);

test('an error view is not saved while a retry can help, and never replaces a page in a recrawl', async () => {
  let isDown = false;
  const draw = `fetch('/api' + location.pathname).then((answer) => answer.ok ? answer.text() : Promise.reject())
    .then((html) => view.innerHTML = html, () => view.innerHTML = 'Could not load ' + location.pathname)`;
  const site = await serve({
    '/': doc('home', anchors(PATHS)),
    rest: ({ url: { pathname }, nth }) => {
      if (!pathname.startsWith('/api')) return `<title>Shop</title><main id="view"></main>${js(draw)}`;
      return isDown || (pathname === '/api/p2' && nth === 1) ? { status: 500 } : `<p>${prose(pathname)}`;
    },
  });
  const { dir, at } = await crawlSite(site, { render: 'always' });
  expect([at('/p2').mainText, at('/p2').cutShort]).toEqual([prose('/api/p2'), undefined]);
  isDown = true;
  const { unchecked } = await recrawl(dir, { retries: 0 }).finished;
  expect(unchecked.map(({ url }) => url).sort()).toEqual(PATHS.map(site.url));
  for (const path of PATHS) expect(resultsOf(dir, site).at(path).mainText).toBe(prose(`/api${path}`));
});

test('a moment of 404 makes no page gone, and a page that stays away is', async () => {
  const site = await serve({
    '/': doc('home', anchors(PATHS)),
    '/p1': (asked) => (asked.nth === 2 ? { status: 404 } : anyPage(asked)),
    '/p3': (asked) => (asked.nth > 1 ? { status: 404 } : anyPage(asked)),
    rest: anyPage,
  });
  const { dir } = await crawlSite(site, { render: 'never', concurrency: 1 });
  await recrawl(dir).finished;
  const stored = openCrawl(dir);
  expect([...stored.changes()].map(({ kind, url }) => [kind, url])).toEqual([['gone', site.url('/p3')]]);
  stored.close();
});

test('resume fetches again the pages whose files a power cut has damaged', async () => {
  const cached = (asked) =>
    asked.request.headers['if-none-match'] ? { status: 304 } : { headers: { etag: '"1"' }, body: anyPage(asked) };
  const site = await serve({ '/': doc('home', anchors(PATHS)), rest: cached });
  const { dir, at } = await crawlSite(site, { render: 'never' });
  truncateSync(join(dir, String(at('/p0').file)), 20);
  writeFileSync(join(dir, String(at('/p1').file)), Buffer.alloc(Buffer.byteLength(`\uFEFF${at('/p1').html}`)));
  await resume(dir).finished;
  expect(PATHS.map((path) => site.count(path))).toEqual([2, 2, 1, 1]);
  for (const path of PATHS) expect(resultsOf(dir, site).at(path).html).toBe(at(path).html);
});

test('a sitemap that the time limit left unread is named, and the next run reads it', async () => {
  const site = await serve({
    '/': doc('home'),
    '/sitemap.xml': ({ url, nth }) => (nth === 1 ? undefined : text(`${url.origin}/p0`)),
    rest: anyPage,
  });
  const { dir, status } = await crawlSite(site, { render: 'never', timeLimit: 1000 });
  expect(status).toMatchObject({ phase: 'time-limit', omissions: [{ kind: 'unread-sitemap' }] });
  expect((await command('resume', dir, '--time-limit', '1m')).stderr).toContain('Complete: 2 saved');
});

test('a host that takes one request at a time is eased off from', async () => {
  let [isBusy, refused] = [false, 0];
  const site = await serve({
    '/': doc('home', anchors(numbered('/p', 16))),
    rest: async (asked) => {
      if (isBusy) return { status: 503, body: `busy ${++refused}` };
      isBusy = true;
      await new Promise((wake) => setTimeout(wake, 150));
      isBusy = false;
      return anyPage(asked);
    },
  });
  expect((await crawlSite(site, { render: 'never' })).saved).toHaveLength(17);
  expect(refused).toBeLessThan(8);
});
