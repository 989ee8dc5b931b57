// A real Redis on loopback, and workers for it. Each ends when its test does.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { Redis } from 'ioredis';
import { expect, onTestFinished, vi } from 'vitest';
import { poolRenderer } from '../../dist/cluster/pool-renderer.js';
import { runWorker } from '../../dist/cluster/worker.js';
import { type CrawlOptions, crawl } from '../../dist/index.js';
import { resultsOf, scratch, startCommand } from '../rig/dowser.js';
import { anchors, anyPage, doc, numbered, type Route, type Site, serve } from '../rig/site.js';

export const until = (condition: () => unknown) => vi.waitUntil(condition, { timeout: 60_000, interval: 10 });

export async function freePort() {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** It saves nothing, so that a restart finds it empty. */
export async function startRedis(settings: (string | number)[] = [], samePort?: number) {
  const port = samePort ?? (await freePort());
  const args = ['--port', port, '--bind', '127.0.0.1', '--save', '', ...settings].map(String);
  const child = spawn('redis-server', args, { cwd: scratch() });
  onTestFinished(() => void child.kill('SIGKILL'));
  await new Promise<void>((ready, failed) => {
    let log = '';
    child.stdout.on('data', (part) => {
      log += part;
      if (log.includes('Ready to accept connections')) ready();
    });
    child.on('error', failed).on('exit', () => failed(new Error(`redis-server ended: ${log}`)));
  });
  const url = `redis://127.0.0.1:${port}`;
  async function withClient<T>(use: (client: Redis) => Promise<T>) {
    const client = new Redis(url);
    return use(client).finally(() => client.disconnect());
  }
  const keys = (pattern = '*') => withClient((client) => client.keys(pattern));
  return {
    url,
    port,
    withClient,
    keys,
    expectEmpty: () => expect.poll(() => keys(), { timeout: 20_000 }).toEqual([]),
    async kill() {
      child.kill('SIGKILL');
      await once(child, 'exit');
    },
  };
}

/** A worker within the test's process, which starts far sooner than the command. */
export async function startWorker(url: string, { name = 'worker', concurrency = 2, run = runWorker, ...rest } = {}) {
  const stop = new AbortController();
  const notices: string[] = [];
  let isReady = () => {};
  const ready = new Promise<void>((resolve) => (isReady = resolve));
  const ended = run({
    url,
    name,
    concurrency,
    renderer: poolRenderer({ concurrency }),
    signal: stop.signal,
    notice(message) {
      notices.push(message);
      isReady();
    },
    ...rest,
  });
  const leave = () => {
    stop.abort();
    return ended;
  };
  onTestFinished(() => leave().catch(() => {}));
  await Promise.race([ended, ready]);
  return { notices, leave };
}

/** `dowser worker`, for tests that send it a signal. */
export async function spawnWorker(url: string, name: string, env: Record<string, string> = {}) {
  const worker = startCommand(['worker', '--redis', url, '--name', name, '--concurrency', 2], { env });
  await until(() => worker.output.stderr.includes('is ready') || worker.child.exitCode !== null);
  expect(worker.output.stderr).toContain('is ready');
  return worker;
}

/** A crawl over plain HTTP that the test can act on while it runs. */
export function startCrawl(site: Site, options: CrawlOptions) {
  const out = join(scratch(), 'crawl');
  const running = crawl({ seeds: [site.url()], out, delay: 0, render: 'never', ...options });
  onTestFinished(async () => void (await running.stop().catch(() => {})));
  const notices: string[] = [];
  running.on('notice', ({ message }) => notices.push(message));
  return {
    running,
    notices,
    waitForNotice: (pattern: RegExp) => until(() => notices.some((each) => pattern.test(each))),
    results: async () => ({ status: await running.finished, ...resultsOf(out, site) }),
  };
}

/** A home page and its `/p` pages, which are not answered until `release` is called. */
export async function serveHeld(length: number, routes: Record<string, Route> = {}) {
  const paths = numbered('/p', length);
  let release = () => {};
  const released = new Promise<void>((resolve) => (release = resolve));
  const site = await serve({
    '/': doc('home', anchors(paths)),
    rest: (asked) => released.then(() => anyPage(asked)),
    ...routes,
  });
  return {
    ...site,
    release,
    all: ['/', ...paths].sort(),
    waitForRequests: (count: number) => until(() => site.paths(/^\/p/).length >= count),
    requestedTwice: () => paths.filter((path) => site.count(path) > 1),
  };
}
