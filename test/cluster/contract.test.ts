// What a crawl may count on, whichever renders it.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PNG } from 'pngjs';
import { describe, expect, test } from 'vitest';
import { type CrawlOptions, recrawl, resume } from '../../dist/index.js';
import { crawlSite, resultsOf } from '../rig/dowser.js';
import { anchors, anyPage, doc, JITTER_MS, js, movedTo, numbered, serve, shortestGap } from '../rig/site.js';
import { serveHeld, startCrawl, startRedis, startWorker } from './rig.js';

async function onCluster(): Promise<CrawlOptions> {
  const { url } = await startRedis();
  await Promise.all(['a', 'b'].map((name) => startWorker(url, { name })));
  return { render: 'never', redis: url };
}

const onLocalPool = async (): Promise<CrawlOptions> => ({ render: 'never', concurrency: 4 });

describe.each([
  ['the local pool', onLocalPool],
  ['a cluster', onCluster],
])('%s', (_name, renderer) => {
  test('renders scripts, and keeps fields and screenshots', async () => {
    const site = await serve({
      '/': doc('home', js(`document.body.innerHTML += '<a href="/ne' + 'xt">on</a>'`)),
      '/next': doc('next', js(`document.body.innerHTML += '<b>made ' + 'by script</b>'`)),
    });
    const { dir, at } = await crawlSite(site, {
      ...(await renderer()),
      render: 'always',
      screenshot: 'viewport',
      viewport: '400x300',
      extract: { bold: 'b' },
    });
    expect(at('/next')).toMatchObject({ state: 'done', fetchedBy: 'browser', fields: { bold: 'made by script' } });
    expect(PNG.sync.read(readFileSync(join(dir, at('/next').screenshot)))).toMatchObject({ width: 400, height: 300 });
  });

  test("follows a comparator's order, with the links of each page competing for the next visit", async () => {
    const site = await serve({
      '/': doc('home', anchors('/p3', '/p5', '/p1')),
      '/p5': doc('five', anchors('/p2', '/p4')),
      rest: anyPage,
    });
    const compare = (a, b) => b.url.localeCompare(a.url);
    await crawlSite(site, { ...(await renderer()), concurrency: 1, compare });
    expect(site.paths(/^\/p/)).toEqual(['/p5', '/p4', '/p3', '/p2', '/p1']);
  });

  test('visits exactly as many pages as the budget allows', async () => {
    const site = await serve({ '/': doc('home', anchors(numbered('/p', 30))), rest: anyPage });
    const { status, saved } = await crawlSite(site, { ...(await renderer()), maxPages: 7 });
    expect([status.phase, saved.length, site.paths(/^\/p/).length]).toEqual(['max-pages', 7, 6]);
  });

  test("fills a host's concurrency, and no more", async () => {
    const site = await serveHeld(9);
    const crawl = startCrawl(site, { ...(await renderer()), hostConcurrency: 3 });
    await site.waitForRequests(3);
    expect(crawl.running.progress().states).toMatchObject({ processing: 3, waiting: 6 });
    site.release();
    expect((await crawl.results()).saved).toEqual(site.all);
  });

  test("keeps a host's delay as its server sees it, without waiting for answers", async () => {
    const site = await serveHeld(4);
    const crawl = startCrawl(site, { ...(await renderer()), delay: 750 });
    await site.waitForRequests(4);
    site.release();
    await crawl.results();
    expect(shortestGap(site)).toBeGreaterThanOrEqual(750 - JITTER_MS);
  });

  test('retries a temporary error and not a permanent one', async () => {
    const site = await serve({
      '/': doc('home', anchors('/flaky', '/missing')),
      '/flaky': ({ nth }) => (nth === 1 ? { status: 503 } : doc('flaky')),
    });
    const { at } = await crawlSite(site, await renderer());
    expect([at('/flaky').state, site.count('/flaky')]).toEqual(['done', 2]);
    expect([at('/missing').reason, site.count('/missing')]).toEqual(['http-error', 1]);
  });

  test("carries a redirect's cookie to its target", async () => {
    const entries = numbered('/entry?n=', 8);
    const site = await serve({
      '/': doc('home', anchors(entries)),
      '/entry': ({ url }) => ({
        status: 302,
        headers: { location: `/target${url.search}`, 'set-cookie': `key${url.searchParams.get('n')}=1` },
      }),
      '/target': (asked) =>
        asked.request.headers.cookie?.includes(`key${asked.url.searchParams.get('n')}=1`)
          ? anyPage(asked)
          : { status: 403 },
    });
    expect((await crawlSite(site, await renderer())).saved).toEqual(['/', ...entries]);
  });

  test('heads for a topic that an example page shows', async () => {
    const otters = '<p>River otters hunt fish along the river bank. An otter raises its cubs in a holt.</p>';
    const site = await serve({
      '/example': doc('River otters', otters),
      '/': doc('home', `${anchors(numbered('/p', 9))}<p><a href="/last">River otters and their cubs</a></p>`),
      '/last': doc('Otter cubs', otters),
      rest: anyPage,
    });
    const options = { ...(await renderer()), like: [site.url('/example')], maxPages: 2 };
    const { saved, at } = await crawlSite(site, options);
    expect(saved).toEqual(['/', '/last']);
    expect(at('/last').relevance).toBeGreaterThan(at('/').relevance);
  });

  test('asks in a recrawl whether a page has changed', async () => {
    const site = await serve({
      '/': ({ request }) =>
        request.headers['if-none-match'] === '"one"'
          ? { status: 304 }
          : { body: doc('home', anchors('/edited')), headers: { etag: '"one"' } },
      '/edited': ({ nth }) => doc(`edition ${nth}`),
    });
    const { dir } = await crawlSite(site, await renderer());
    await recrawl(dir).finished;
    const { saved, at } = resultsOf(dir, site);
    expect([saved, at('/edited').title]).toEqual([['/', '/edited'], 'edition 2']);
    expect(site.seen.findLast(({ path }) => path === '/').headers['if-none-match']).toBe('"one"');
  });

  test('stops at once, and resumes with the pages that were in flight', async () => {
    const site = await serveHeld(6);
    const { running } = startCrawl(site, await renderer());
    await site.waitForRequests(4);
    expect(await running.stop()).toMatchObject({ phase: 'interrupted', states: { waiting: 6, processing: 0 } });
    site.release();
    await resume(running.dir).finished;
    expect(resultsOf(running.dir, site).saved).toEqual(site.all);
    expect(site.count('/')).toBe(1);
  });
});

test('a cluster writes the records and files that the local pool writes', async () => {
  const data = '{"__proto__":{"a":1},"toJSON":"text","constructor":null}';
  const site = await serve({
    '/robots.txt': { type: 'text/plain', body: 'User-agent: *\nDisallow: /private' },
    '/': doc('home', anchors('/data', '/moved', '/bytes', '/large', '/private', '/missing', '/中文')),
    '/data': doc('data', `<script type="application/ld+json">${data}</script>`),
    '/moved': movedTo('/landing'),
    '/missing': { status: 404 },
    '/bytes': { type: 'application/pdf', body: Uint8Array.from({ length: 70_000 }, (_, index) => index * 7) },
    '/large': doc('large', 'x'.repeat(200_000)),
    rest: ({ url }) => doc(url.pathname, '水獭 🦦'),
  });
  const folderOf = async (options: CrawlOptions) => {
    const { dir, records } = await crawlSite(site, { ...options, concurrency: 1, maxSize: 100_000 });
    return records.map(({ fetchedAt: _, ...record }) => ({
      record: JSON.stringify(record),
      bytes: record.file && readFileSync(join(dir, record.file), 'base64'),
    }));
  };
  const local = await folderOf(await onLocalPool());
  expect(local).toHaveLength(8);
  expect(await folderOf(await onCluster())).toEqual(local);
});
