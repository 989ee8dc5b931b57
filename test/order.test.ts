import { join } from 'node:path';
import { expect, test } from 'vitest';
import { type CrawlOptions, resume } from '../dist/index.js';
import { crawlSite, resultsOf, scratch } from './rig/dowser.js';
import { anchors, anyPage, doc, numbered, serve } from './rig/site.js';

const ONE_BY_ONE = { render: 'never', concurrency: 1 } as const;

/** A site from a table of pages and what each links to. */
const linked = (table: Record<string, string[]>) =>
  serve({
    ...Object.fromEntries(Object.entries(table).map(([path, next]) => [path, doc(path, anchors(next))])),
    rest: anyPage,
  });

async function orderOf(options: CrawlOptions) {
  const site = await linked({ '/': ['/m', '/k', '/z'], '/m': ['/m1', '/m2'], '/m1': ['/m11'], '/z': ['/z1'] });
  await crawlSite(site, { ...ONE_BY_ONE, ...options });
  return site.paths(/^\/[mkz]/).join(' ');
}

test('bfs finishes each depth before the next', async () => {
  expect(await orderOf({ strategy: 'bfs' })).toBe('/m /k /z /m1 /m2 /z1 /m11');
});

test('dfs follows the first link first', async () => {
  expect(await orderOf({ strategy: 'dfs' })).toBe('/m /m1 /m11 /m2 /k /z /z1');
});

test('a topic leaves bfs and dfs as they are', async () => {
  expect(await orderOf({ strategy: 'bfs', topic: 'z1 z' })).toBe('/m /k /z /m1 /m2 /z1 /m11');
  expect(await orderOf({ strategy: 'dfs', topic: 'z1 z' })).toBe('/m /m1 /m11 /m2 /k /z /z1');
});

test('a comparator orders all that waits', async () => {
  expect(await orderOf({ compare: (a, b) => (a.url < b.url ? 1 : -1) })).toBe('/z /z1 /m /m2 /m1 /m11 /k');
});

test('scoreLink replaces the score, and filterLink refuses links', async () => {
  const options: CrawlOptions = { scoreLink: ({ url }) => url.length, filterLink: ({ text }) => text !== '/m2' };
  expect(await orderOf(options)).toBe('/m /m1 /m11 /k /z /z1');
});

test('a comparator sees every in-link', async () => {
  const hubs = numbered('/hub', 11);
  const table = Object.fromEntries(hubs.map((hub, at) => [hub, at < 10 ? ['/ten', '/eleven'] : ['/eleven']]));
  const site = await linked({ '/': hubs, ...table });
  await crawlSite(site, { ...ONE_BY_ONE, compare: (a, b) => a.depth - b.depth || b.inlinks - a.inlinks });
  expect(site.paths(/ten|eleven/)).toEqual(['/eleven', '/ten']);
});

test('without a topic, the page that most link to goes first', async () => {
  const site = await linked({ '/': ['/a', '/b'], '/a': ['/x1', '/x2', '/x3'], '/b': ['/x4', '/x3', '/x5'] });
  await crawlSite(site, ONE_BY_ONE);
  expect(site.paths(/^\/x/)[0]).toBe('/x3');
});

test('the page budget is exact at any concurrency', async () => {
  const site = await linked({ '/': numbered('/p', 30) });
  const { saved, status } = await crawlSite(site, { render: 'never', concurrency: 6, maxPages: 9 });
  expect([saved.length, site.paths(/^\/p/).length, status.phase]).toEqual([9, 8, 'max-pages']);
});

test('a page beyond the depth limit waits for a larger one', async () => {
  const site = await linked({ '/': ['/one'], '/one': ['/two'], '/two': ['/three'] });
  const out = join(scratch(), 'crawl');
  const first = await crawlSite(site, { ...ONE_BY_ONE, depth: 1, out });
  expect([first.at('/two').reason, site.count('/two')]).toEqual(['too-deep', 0]);
  await resume(out, { depth: 2 }).finished;
  expect(resultsOf(out, site).saved).toEqual(['/', '/one', '/two']);
});

test('a shorter path found later frees what was too deep', async () => {
  const site = await linked({ '/': ['/a', '/b'], '/a': ['/a2'], '/a2': ['/x'], '/x': ['/y'], '/b': ['/x'] });
  const crawl = await crawlSite(site, { ...ONE_BY_ONE, strategy: 'dfs', depth: 3 });
  expect(crawl.at('/y')).toMatchObject({ state: 'done', depth: 3 });
});
