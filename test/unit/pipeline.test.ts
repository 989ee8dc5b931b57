import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { analyse, contentOf } from '../../dist/pipeline/analyse.js';
import { AnalysisPool } from '../../dist/pipeline/analysis-pool.js';
import { decideFailure } from '../../dist/pipeline/decide.js';
import { redirectLoop } from '../../dist/pipeline/redirects.js';
import { type Answer, cannedCrawl, pageAt, SITE } from '../rig/canned.js';
import { anchors, anyPage, doc, numbered, prose } from '../rig/site.js';

const routed = (routes: Record<string, Answer>) => (url: URL) => routes[url.pathname] ?? anyPage({ url });
const SETTINGS = { boilerplate: [], relevanceModel: 'tf-idf' };

test('an analysis is plain data, and a thread gives the same', async () => {
  const page = pageAt('/otters', doc('River otters'));
  const analysis = await analyse(page, SETTINGS);
  expect(structuredClone(analysis)).toEqual(analysis);
  const pool = new AnalysisPool({ spentMs: 0, shareOfRun: 0 }, 1);
  onTestFinished(() => pool.close());
  const text = { url: page.url, content: contentOf(page), settings: SETTINGS };
  await pool.run(text);
  await vi.waitUntil(() => pool.usesThreads, 60_000);
  expect(await pool.run(text)).toEqual(analysis);
});

test('a failure is retried after longer and longer, unless it is lasting, and a lost browser costs no retry', () => {
  const failure = { kind: 'fail', reason: 'network', message: 'reset', retryable: true } as const;
  const facts = { isBlameless: false, earlierCrashes: 0, now: 0 };
  const after = (failures: number, more = {}, how = {}) =>
    decideFailure({ failures }, { ...failure, ...how }, { ...facts, ...more }, { retries: 2 });
  expect([after(0), after(1), after(2)]).toMatchObject([
    { kind: 'retry', notBefore: 1000 },
    { kind: 'retry', notBefore: 2000 },
    { kind: 'fail', failures: 3 },
  ]);
  expect(after(0, {}, { retryable: false }).kind).toBe('fail');
  expect(after(2, { isBlameless: true })).toMatchObject({ kind: 'retry', failures: 2, notBefore: 0 });
  expect(after(2, { isBlameless: true, earlierCrashes: 3 }).kind).toBe('fail');
});

test('a redirect may come round once, and a chain may be twenty long', () => {
  expect(redirectLoop(['/a', '/cookie'], '/a')).toBeUndefined();
  expect(redirectLoop(['/a', '/cookie', '/a', '/cookie'], '/a')?.reason).toBe('redirect-loop');
  expect([20, 21].map((length) => redirectLoop(numbered('/', length), '/end')?.reason)).toEqual([
    undefined,
    'redirect-loop',
  ]);
});

test('several URLs that lead to one page give one record and one file', async () => {
  const crawl = cannedCrawl({ strategy: 'bfs' });
  const moved = { to: '/new', status: 301 };
  await crawl.run(
    routed({
      '/': doc('home', anchors('/old', '/new', '/older', '/copy')),
      '/old': moved,
      '/older': moved,
      '/copy': doc('page /new'),
    }),
  );
  expect(crawl.paths()).toEqual(['/', '/new']);
  expect(['/old', '/older', '/copy'].map((path) => crawl.at(path)?.duplicateOf)).toEqual(Array(3).fill(`${SITE}/new`));
  const filesIn = (folder: string) => readdirSync(join(crawl.store.db.dir, folder));
  expect([filesIn('pages/site.test').length, filesIn('staging')]).toEqual([2, []]);
});

test('the place at which a seed gives a page joins the scope, and one that it passes through does not', async () => {
  const crawl = cannedCrawl();
  await crawl.run((url) => {
    if (url.origin === SITE) return { to: 'http://relay.test/bounce' };
    if (url.pathname === '/bounce') return { to: 'http://home.test/' };
    return url.pathname === '/' ? doc('home', anchors('/ours', 'http://relay.test/theirs')) : anyPage({ url });
  });
  expect(crawl.paths()).toEqual(['/', 'http://home.test/ours']);
  expect(crawl.at('http://relay.test/theirs')?.reason).toBe('out-of-scope');
});

test('pages that arrive together are judged without the menu that the first of them showed', async () => {
  const paths = numbered('/p', 8);
  const crawl = cannedCrawl({ topic: 'otters', hostConcurrency: 8 });
  await crawl.run((url) => doc(url.pathname, `<div>Otters</div>${url.pathname === '/' ? anchors(paths) : ''}`), 8);
  expect(paths.filter((path) => crawl.at(path)?.relevance === 0)).toHaveLength(6);
});

test("a user's hook runs outside any transaction", async () => {
  const inTransaction: boolean[] = [];
  const filterLink = () => inTransaction.push(crawl.store.db.sql('SELECT 1').database.inTransaction) > 0;
  const crawl = cannedCrawl({ filterLink });
  await crawl.run(routed({ '/': doc('home', anchors('/a', '/b')) }));
  expect(inTransaction).toEqual([false, false]);
});

test('a page that says "not found" fails only if the site says the same of an address that cannot exist', async () => {
  const missing = (name: string) =>
    `<h1>Page not found</h1><p>We looked everywhere for ${name}.</p><p>${prose('tips')}`;
  const crawl = cannedCrawl();
  await crawl.run(({ pathname }) => {
    if (pathname === '/') return doc('home', anchors('/help/e13', '/help/lost', '/help/mislaid'));
    return pathname === '/help/e13' ? doc('File not found') : missing(pathname);
  });
  expect(crawl.paths()).toEqual(['/', '/help/e13']);
  expect(crawl.paths('failed').map((path) => crawl.at(path)?.reason)).toEqual(['soft-404', 'soft-404']);
  expect(crawl.asked.filter((path) => path.includes('no-such-page'))).toHaveLength(1);
});

test('an anchor that is a heading of its route costs no visit, and a tab or a record by that parameter does', async () => {
  const places = ['#/api?id=getitem', '#/api?id=reviews', '#/api?id=kettle', '#/shop?id=top'];
  const pages = {
    '#/api': `<h2 id="getitem"><a href="#/api?id=getitem">get(item)</a></h2><a id="reviews" href="#/">Reviews</a>`,
    '#/shop': '<h2 id="top">Best sellers</h2>',
    '': anchors(...places, '#/api', '#/shop'),
  };
  const asked: string[] = [];
  const crawl = cannedCrawl({ strategy: 'bfs' });
  await crawl.run(({ hash }) => {
    asked.push(hash);
    return doc(`at ${hash}`, pages[hash] ?? '');
  });
  expect(asked).toEqual(expect.arrayContaining(places.slice(1)));
  expect(asked).not.toContain(places[0]);
  expect(crawl.at(`/${places[0]}`)).toMatchObject({ duplicateOf: `${SITE}/#/api` });
});

test('a URL needs no visit once another page has been saved with its panel open', async () => {
  const crawl = cannedCrawl({ strategy: 'bfs' });
  await crawl.run(({ hash, href }) =>
    pageAt(href, doc(`at ${hash}`, anchors(numbered('#/op/', 3))), { places: hash ? [`${SITE}/#/op/1`] : [] }),
  );
  expect(crawl.asked).toEqual(['/', '/#/op/0', '/#/op/2']);
  expect(crawl.at('/#/op/1')).toMatchObject({ reason: 'duplicate', duplicateOf: `${SITE}/#/op/0` });
});

test('an anchor within a route that changes only the title is a duplicate, and any other page with its own title is not', async () => {
  const text = `<main><p>${prose('hooks', 30)}</p></main>`;
  const menu = anchors('#/hooks?id=first', '#/hooks', '#/hooks?id=second', '#/other', '/a', '/b');
  const crawl = cannedCrawl({ strategy: 'bfs' });
  await crawl.run(({ pathname, hash }) =>
    pathname === '/' && !hash ? doc('home', menu) : `<title>${pathname}${hash}</title>${text}`,
  );
  expect(crawl.paths()).toEqual(['/', '/#/hooks', '/#/other', '/a', '/b']);
  expect(crawl.at('/#/hooks?id=second')).toMatchObject({ duplicateOf: `${SITE}/#/hooks` });
});
