import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { poolRenderer } from '../../dist/cluster/pool-renderer.js';
import { command } from '../rig/dowser.js';
import { anchors, anyPage, doc, JITTER_MS, numbered, serve, shortestGap } from '../rig/site.js';
import { serveHeld, spawnWorker, startCrawl, startRedis, startWorker, until } from './rig.js';

test('a crawl says that it has no workers, and uses each as it joins', async () => {
  const [redis, site] = await Promise.all([startRedis(), serveHeld(9)]);
  const crawl = startCrawl(site, { redis: redis.url, hostConcurrency: 9 });
  await crawl.waitForNotice(/no workers.*dowser worker --redis/);
  await startWorker(redis.url, { name: 'first', concurrency: 2 });
  await site.waitForRequests(2);
  await startWorker(redis.url, { name: 'second', concurrency: 3 });
  await site.waitForRequests(5);
  // A page that waited in Redis would lose its rank.
  expect(crawl.running.progress().states).toMatchObject({ processing: 5, waiting: 4 });
  await expect
    .poll(async () => (await command('status', crawl.running.dir)).stdout, { timeout: 20_000 })
    .toMatch(/Worker first: 1 pages?, \d+\.\d pages\/s\nWorker second: 0 pages, 0\.0 pages\/s\n/);
  site.release();
  const { status } = await crawl.results();
  expect(status.workers[0].pages + status.workers[1].pages).toBe(10);
  expect(status.workers[1].pagesPerSecond).toBeGreaterThan(0);
  expect(await redis.keys()).toEqual([]);
});

test('SIGTERM lets a worker finish its pages and take no more', async () => {
  const [redis, site] = await Promise.all([startRedis(), serveHeld(6)]);
  const leaving = await spawnWorker(redis.url, 'leaving');
  const crawl = startCrawl(site, { redis: redis.url });
  await site.waitForRequests(2);
  leaving.child.kill('SIGTERM');
  await until(() => leaving.output.stderr.includes('finishing'));
  site.release();
  expect((await leaving.ended).code).toBe(0);
  expect(crawl.running.progress().states).toMatchObject({ done: 3, waiting: 4 });
  await startWorker(redis.url);
  expect((await crawl.results()).saved).toEqual(site.all);
  expect(site.requestedTwice()).toEqual([]);
});

test.each(['never', 'always'] as const)('two crawls on one worker keep their own cookies (%s)', async (render) => {
  const whoOf = (request) => request.headers['x-who'];
  const site = await serve({
    // Both have their cookie before either goes on.
    '/': ({ request }) => ({ headers: { 'set-cookie': `${whoOf(request)}=1` }, body: doc('home', anchors('/wait')) }),
    '/wait': () => until(() => site.count('/wait') === 2).then(() => doc('wait', anchors('/echo'))),
    '/echo': ({ request }) => doc(`cookies: ${request.headers.cookie}`),
  });
  const redis = await startRedis();
  await startWorker(redis.url);
  const crawls = ['red', 'blue'].map((who) =>
    startCrawl(site, { redis: redis.url, render, headers: { 'x-who': who } }).results(),
  );
  const titles = (await Promise.all(crawls)).map(({ at }) => at('/echo').title);
  expect(titles).toEqual(['cookies: red=1', 'cookies: blue=1']);
  await redis.expectEmpty();
});

test("a host's delay holds when its jobs have waited behind another crawl's", async () => {
  const [redis, busy] = await Promise.all([startRedis(), serveHeld(4)]);
  const polite = await serve({ '/': doc('home', anchors(numbered('/p', 4))), rest: anyPage });
  await Promise.all(['a', 'b'].map((name) => startWorker(redis.url, { name })));
  const blocking = startCrawl(busy, { redis: redis.url });
  await busy.waitForRequests(4);
  const seeds = numbered('/p', 4).map((path) => polite.url(path));
  const crawl = startCrawl(polite, { redis: redis.url, seeds, delay: 750 });
  await until(() => crawl.running.progress()?.states.processing);
  await sleep(3 * 750 + 250);
  expect(polite.paths(/^\/p/)).toEqual([]);
  busy.release();
  await Promise.all([blocking.results(), crawl.results()]);
  expect(polite.paths(/^\/p/)).toHaveLength(4);
  expect(shortestGap(polite)).toBeGreaterThanOrEqual(750 - JITTER_MS);
});

test('a worker that cannot render says why, and the others do the work', async () => {
  const [redis, site] = await Promise.all([startRedis(), serveHeld(3)]);
  const real = poolRenderer({ concurrency: 2 });
  const failsMidway = async (source) => {
    await until(() => source.take());
    throw new Error('the browser would not start');
  };
  await startWorker(redis.url, { name: 'broken', renderer: { ...real, render: failsMidway } });
  const crawl = startCrawl(site, { redis: redis.url, retries: 0 });
  await crawl.waitForNotice(/worker broken cannot serve this crawl: the browser would not start/);
  await startWorker(redis.url);
  site.release();
  expect((await crawl.results()).saved).toEqual(site.all);
});

test('a worker that asks for a full load is the one to make it, and can have its earlier pages redone', async () => {
  const paths = numbered('/p', 6);
  const site = await serve({ '/': doc('home', anchors(paths)), rest: anyPage });
  const redis = await startRedis();
  const askedBy = new Map<number, string>();
  const loads: string[][] = [];
  // The real renderer, which passes each page on to a full load and then asks for the home page again.
  const delegating = (name: string) => {
    const real = poolRenderer({ concurrency: 2 });
    const settle = (source, visit, capture) => {
      if (visit.url === site.url())
        return source.settle(visit, visit.fullLoad ? capture : { ...capture, shortcut: 'home' });
      if (visit.fullLoad) loads.push([askedBy.get(visit.id), name]);
      else askedBy.set(visit.id, name);
      const disproved = loads.length === paths.length ? ['home'] : [];
      return source.settle(
        visit,
        visit.fullLoad ? { ...capture, disproved } : { kind: 'needs-browser', fetchedBy: 'http' },
      );
    };
    const render = (source, settings, signal) =>
      real.render(
        {
          take: () => source.take(),
          started: (visit) => source.started(visit),
          settle: (visit, capture) => settle(source, visit, capture),
          done: () => source.done(),
          onChange: (listener) => source.onChange(listener),
        },
        settings,
        signal,
      );
    return { ...real, render };
  };
  await Promise.all(['a', 'b', 'c'].map((name) => startWorker(redis.url, { name, renderer: delegating(name) })));
  const { saved } = await startCrawl(site, { redis: redis.url, concurrency: 1 }).results();
  expect([saved, site.count('/'), loads.length]).toEqual([['/', ...paths], 2, 6]);
  expect(loads.filter(([asker, loader]) => asker !== loader)).toEqual([]);
});

test("Redis's databases are separate clusters", async () => {
  const [redis, site] = await Promise.all([startRedis(), serve({ '/': doc('home') })]);
  const [other] = await Promise.all(['0', '3'].map((name) => startWorker(`${redis.url}/${name}`, { name })));
  const { status } = await startCrawl(site, { redis: `${redis.url}/3` }).results();
  expect(status.workers).toMatchObject([{ name: '3', pages: 1 }]);
  expect(other.notices).toHaveLength(1);
});
