// What a program can do to a crawl, and what it is handed.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { crawl, openCrawl, resume } from '../dist/index.js';
import { command, crawlSite, resultsOf, scratch } from './rig/dowser.js';
import { anchors, anyPage, doc, js, numbered, prose, serve } from './rig/site.js';

const listing = (length: number, rest = anyPage) => serve({ '/': doc('home', anchors(numbered('/p', length))), rest });
const quick = (site) => ({ seeds: [site.url()], out: join(scratch(), 'crawl'), delay: 0, render: 'never' }) as const;
function itemsOf(dir: string) {
  const stored = openCrawl(dir);
  const items = [...stored.items()];
  stored[Symbol.dispose]();
  return items;
}

test("beforeLoad's listeners read every answer once, and its routes end with the visit", async () => {
  const calling = ({ url }) =>
    doc(
      url.pathname,
      js("fetch('/api' + location.pathname); fetch('/mock' + location.pathname)") + anchors(numbered('/p', 3)),
    );
  const site = await serve({
    rest: (asked) =>
      /^.(api|mock)/.test(asked.url.pathname)
        ? { type: 'application/json', body: JSON.stringify({ of: asked.url.pathname }) }
        : calling(asked),
  });
  const { dir } = await crawlSite(site, {
    concurrency: 1,
    async beforeLoad(page, { url, pushData }) {
      if (url.endsWith('/p0')) await page.route('**/mock/**', (route) => route.fulfill({ json: {} }));
      page.on('response', async (response) => {
        if (!response.url().includes('/api')) return;
        await sleep(300);
        await pushData(await response.json());
      });
    },
  });
  expect(
    itemsOf(dir)
      .map(({ of }) => of)
      .sort(),
  ).toEqual(['/api/', '/api/p0', '/api/p1', '/api/p2']);
  expect(site.paths(/mock/).sort()).toEqual(['/mock/', '/mock/p1', '/mock/p2']);
});

test('onRecord pushes, enqueues, discards and fails pages and files, with no browser', async () => {
  const site = await serve({
    '/': doc('home', anchors('/keep', '/bad', '/notes.txt')),
    '/notes.txt': { type: 'text/plain', body: 'Some notes' },
    rest: anyPage,
  });
  const { dir, at, saved } = await crawlSite(site, {
    render: 'never',
    retries: 0,
    async onRecord({ url, markdown }, { data, pushData, enqueue }) {
      if (url.endsWith('/bad')) throw new Error('no good');
      await pushData({ first: markdown.split('\n')[0], data });
      if (url.endsWith('/keep')) await enqueue('/hidden', { data: 'given' });
      return url !== site.url();
    },
  });
  expect(saved).toEqual(['/hidden', '/keep', '/notes.txt']);
  expect([at('/').reason, at('/bad').message]).toEqual(['excluded', 'onRecord threw: no good']);
  expect(itemsOf(dir)).toMatchObject([
    { first: '# page /keep' },
    { first: 'Some notes' },
    { first: '# page /hidden', data: 'given' },
  ]);
});

test('a resume that lacks a hook says so, and goes on only when told to', async () => {
  const site = await listing(3);
  const options = quick(site);
  await crawl({ ...options, maxPages: 1, onRecord() {} }).finished;
  expect(() => resume(options.out)).toThrow(/onRecord.*withoutHooks/);
  expect(await command('resume', options.out, '--max-pages', 9)).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/onRecord.*--without-hooks/),
  });
  await command('resume', options.out, '--max-pages', 9, '--without-hooks');
  expect(resultsOf(options.out, site).saved).toHaveLength(4);
});

test('a slow loop holds the crawl back, and what it did not get through comes first at resume', async () => {
  const site = await listing(100);
  const options = quick(site);
  const had: string[] = [];
  await expect(async () => {
    for await (const { url } of crawl(options)) {
      if (had.length < 2) had.push(url);
      else await sleep(2500).then(() => Promise.reject(new Error('away')));
    }
  }).rejects.toThrow('away');
  expect(site.paths(/^.p/).length).toBeLessThan(40);
  await command('resume', options.out);
  const pages = [];
  for await (const page of resume(options.out)) pages.push(page);
  expect([...had, ...pages.map(({ url }) => url)].sort()).toEqual(['/', ...numbered('/p', 100)].map(site.url).sort());
  expect(pages[0].markdown).toMatch(/^# page/);
  for await (const page of resume(options.out)) expect.unreachable(page.url);
});

test('a notice that stood in for pages is never delivered', async () => {
  let until = 0;
  const site = await listing(8, ({ url, nth }) => {
    if (url.pathname === '/p2' && nth === 1) until = Date.now() + 60_000;
    return Date.now() < until
      ? `<title>Sorry</title><h1>Back soon</h1><p>Request a${Math.random().toFixed(9).slice(2)}</p>`
      : doc(url.pathname, `<p>${prose(url.pathname, 300)}</p>`);
  });
  const running = crawl({ ...quick(site), strategy: 'bfs', hostConcurrency: 1, delay: 50 });
  const titles: string[] = [];
  await expect(async () => {
    for await (const { title } of running) titles.push(title);
  }).rejects.toThrow('out of reach');
  until = 0;
  for await (const { title } of resume(running.dir)) titles.push(title);
  expect(titles.sort()).toEqual([...numbered('/p', 8), 'home']);
});

test('a verdict is overruled for the addresses named, also at resume', async () => {
  const site = await serve({
    '/': doc('home', anchors('/logout', '/delete?id=1', '/empty')),
    '/empty': '<title>Empty</title><div id="app"></div><script></script>',
    rest: anyPage,
  });
  const { dir, at } = await crawlSite(site, { overrule: 'logout', retries: 0 });
  expect([at('/logout').state, at('/delete?id=1').reason, at('/empty').reason]).toEqual(['done', 'unsafe', 'blank']);
  await resume(dir, { overrule: 'empty' }).finished;
  expect(resultsOf(dir, site).saved).toEqual(['/', '/empty', '/logout']);
  expect(site.paths(/delete/)).toEqual([]);
});

test('headers go to the origin that they were given for, and to no other', async () => {
  const [api, other] = [
    await serve({ rest: { type: 'text/javascript', body: '' } }),
    await serve({ rest: { type: 'text/javascript', body: '' } }),
  ];
  const site = await serve({
    '/': doc('home', [api, other].map(({ url }) => `<script src="${url('/a.js')}"></script>`).join('')),
  });
  await crawlSite(site, { headersFor: `${api.url('')} X-Key: hush` });
  expect([api, other, site].map(({ seen }) => seen.some(({ headers }) => headers['x-key'] === 'hush'))).toEqual([
    true,
    false,
    false,
  ]);
  expect(() => crawl({ seeds: [site.url()], headersFor: 'X-Key: hush' })).toThrow(/an origin and a header/);
});
