import { once } from 'node:events';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { resume } from '../../dist/index.js';
import { resultsOf, scratch, startCommand } from '../rig/dowser.js';
import { anchors, doc, serve } from '../rig/site.js';
import { serveHeld, spawnWorker, startCrawl, startRedis, startWorker, until } from './rig.js';

test("a killed worker's pages go to the others, and only they are fetched again", async () => {
  const [redis, site] = await Promise.all([startRedis(), serveHeld(8)]);
  const [killed] = await Promise.all([spawnWorker(redis.url, 'killed'), startWorker(redis.url)]);
  const crawl = startCrawl(site, { redis: redis.url, retries: 0 });
  await site.waitForRequests(4);
  killed.child.kill('SIGKILL');
  await crawl.waitForNotice(/worker killed was lost/);
  site.release();
  const { saved, status } = await crawl.results();
  expect(saved).toEqual(site.all);
  expect(site.requestedTwice()).toHaveLength(2);
  expect(status.workers.find(({ name }) => name === 'killed').isConnected).toBe(false);
  await redis.expectEmpty();
});

test('a lost worker costs a page none of its retries', async () => {
  const site = await serve({
    '/': doc('home', anchors('/flaky')),
    '/flaky': ({ nth }) => [undefined, { status: 503 }, doc('flaky')][nth - 1],
  });
  const redis = await startRedis();
  await startWorker(redis.url);
  const crawl = startCrawl(site, { redis: redis.url, retries: 1 });
  await until(() => site.count('/flaky'));
  await redis.withClient((client) => client.call('CLIENT', 'KILL', 'TYPE', 'pubsub'));
  expect((await crawl.results()).at('/flaky').state).toBe('done');
});

test("a frozen worker's pages go to others, and its late results are not stored", async () => {
  const late = [];
  const site = await serve({
    '/': doc('home', anchors('/slow', '/last')),
    '/slow': ({ nth, response }) => (nth === 1 ? void late.push(response) : doc('in time')),
    '/last': () => until(() => late[0]?.writableEnded && isResumed).then(() => doc('last')),
  });
  let isResumed = false;
  const redis = await startRedis();
  const frozen = await spawnWorker(redis.url, 'frozen');
  const crawl = startCrawl(site, { redis: redis.url, concurrency: 1, strategy: 'bfs', timeout: '60s' });
  const states: string[] = [];
  crawl.running.on('settled', ({ url, state }) => url.endsWith('/slow') && states.push(state));
  await until(() => late.length);
  frozen.child.kill('SIGSTOP');
  await startWorker(redis.url);
  // Its lock would lapse by itself in 20 s.
  const locks = await redis.keys('*:lock');
  await redis.withClient((client) => client.del(locks));
  await until(() => site.count('/last'));
  await redis.withClient(async (client) => {
    await client.psubscribe('dowser:*:session:*');
    late[0].writeHead(200, { 'content-type': 'text/html' }).end(doc('too late'));
    const received: string[] = [];
    client.on('pmessage', (_pattern, _channel, text) => received.push(JSON.parse(text).type));
    frozen.child.kill('SIGCONT');
    await until(() => received.includes('captured'));
  });
  isResumed = true;
  const { at, status } = await crawl.results();
  expect(crawl.notices).toContain(`worker frozen stopped answering while it held ${site.url('/slow')}`);
  expect([at('/slow').title, states]).toEqual(['in time', ['waiting', 'done']]);
  expect(status.workers.map(({ name, pages }) => [name, pages])).toEqual([
    ['frozen', 1],
    ['worker', 2],
  ]);
  await redis.expectEmpty();
});

test('a result that is announced twice is stored once', async () => {
  const [redis, site] = await Promise.all([startRedis(), serveHeld(12)]);
  await startWorker(redis.url);
  await redis.withClient(async (echo) => {
    const repeated = new Set<string>();
    echo.on('pmessage', (_pattern, channel, text) => {
      if (!text.includes('"captured"') || repeated.has(text)) return;
      repeated.add(text);
      echo.publish(channel, text).catch(() => {});
    });
    await echo.psubscribe('dowser:*:session:*');
    const crawl = startCrawl(site, { redis: redis.url });
    const settled: string[] = [];
    crawl.running.on('settled', ({ state }) => settled.push(state));
    site.release();
    const { saved, status } = await crawl.results();
    expect([saved, settled]).toEqual([site.all, site.all.map(() => 'done')]);
    expect([repeated.size, status.workers[0].pages]).toEqual([13, 13]);
  });
});

test('a killed coordinator resumes, and its workers clean up after it', async () => {
  const [redis, site] = await Promise.all([startRedis(), serveHeld(6)]);
  await startWorker(redis.url);
  const out = join(scratch(), 'crawl');
  const flags = ['--out', out, '--redis', redis.url, '--render', 'never', '--delay', '0'];
  const { child } = startCommand(['crawl', site.url(), ...flags]);
  await site.waitForRequests(2);
  expect(await redis.keys()).not.toEqual([]);
  child.kill('SIGKILL');
  await once(child, 'exit');
  await redis.expectEmpty();
  site.release();
  const { workers } = await resume(out).finished;
  expect(resultsOf(out, site).saved).toEqual(site.all);
  expect([site.requestedTwice().length, workers[0].pages]).toEqual([2, 6]);
  await redis.expectEmpty();
});

test.each([
  ['is killed and restarts empty', (redis) => redis.kill().then(() => startRedis([], redis.port))],
  ['is emptied', (redis) => redis.withClient((client) => client.flushall())],
])('a Redis that %s loses no page', async (_what, disrupt) => {
  const [redis, site] = await Promise.all([startRedis(), serveHeld(8)]);
  await Promise.all(['a', 'b'].map((name) => startWorker(redis.url, { name })));
  const crawl = startCrawl(site, { redis: redis.url, retries: 0 });
  await site.waitForRequests(4);
  await disrupt(redis);
  await crawl.waitForNotice(/Redis was lost/);
  site.release();
  const { saved, status } = await crawl.results();
  expect(saved).toEqual(site.all);
  expect(site.requestedTwice()).toHaveLength(4);
  expect(crawl.notices).toContain('Redis is back');
  expect(status.workers.map(({ name }) => name).sort()).toEqual(['a', 'b']);
  await redis.expectEmpty();
});

test('a crawl and a worker can be stopped while Redis is away', async () => {
  const [redis, site] = await Promise.all([startRedis(), serveHeld(3)]);
  const worker = await spawnWorker(redis.url, 'only');
  const crawl = startCrawl(site, { redis: redis.url });
  await site.waitForRequests(2);
  await redis.kill();
  await crawl.waitForNotice(/Redis was lost/);
  expect(await crawl.running.stop()).toMatchObject({ phase: 'interrupted', states: { done: 1, waiting: 3 } });
  // A worker that is signalled while it still drops its pages ends without a word about Redis.
  await until(() => worker.output.stderr.includes('was lost'));
  worker.child.kill('SIGTERM');
  expect(await worker.ended).toMatchObject({ code: 0, stderr: expect.stringContaining('waiting for it to come back') });
  site.release();
  const { phase } = await resume(crawl.running.dir, { redis: 'off' }).finished;
  expect([phase, resultsOf(crawl.running.dir, site).saved]).toEqual(['complete', site.all]);
});

test('a Redis that is full stops the crawl with the cause', async () => {
  const [redis, site] = await Promise.all([startRedis(), serveHeld(6)]);
  await startWorker(redis.url);
  const crawl = startCrawl(site, { redis: redis.url });
  await site.waitForRequests(2);
  await redis.withClient((client) => client.config('SET', 'maxmemory', '1'));
  site.release();
  await expect(crawl.running.finished).rejects.toThrow(/refused a command: OOM .*dowser resume/);
  await redis.withClient((client) => client.config('SET', 'maxmemory', '0'));
  await resume(crawl.running.dir).finished;
  expect(resultsOf(crawl.running.dir, site).saved).toEqual(site.all);
});
