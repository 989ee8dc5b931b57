import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { requireBrowser } from '../dist/fetch/browser/find.js';
import { resume } from '../dist/index.js';
import { crawlSite, resultsOf, scratch, startCommand } from './rig/dowser.js';
import { descendantsOf, isRunning } from './rig/processes.js';
import { anchors, anyPage, doc, js, movedTo, numbered, serve } from './rig/site.js';

const GOOD = numbered('/good', 4);

test('a hung script, a silent server, dialogs, a loop and a huge body each cost only their own page', async () => {
  const site = await serve({
    '/': doc('home', anchors('/hung', '/silent', '/dialogs', '/loop', '/huge', GOOD)),
    '/hung': doc('hung', js('while (true);')),
    '/silent': () => undefined,
    '/dialogs': doc(
      'dialogs',
      js(`for (const ask of [alert, confirm, prompt]) ask('?'); onbeforeunload = () => 'stay'`),
    ),
    '/loop': movedTo('/loop'),
    '/huge': ({ response }) => {
      const writeMore = () => response.destroyed || response.write(' '.repeat(65_536), writeMore);
      response.writeHead(200, { 'content-type': 'text/html' }).write('<p>', writeMore);
    },
    rest: anyPage,
  });
  const { saved, at } = await crawlSite(site, {
    render: 'always',
    timeout: '6s',
    retries: 0,
    maxSize: '1MB',
    hostConcurrency: 8,
  });
  expect(saved).toEqual(['/', '/dialogs', ...GOOD]);
  expect(['/hung', '/silent', '/loop', '/huge'].map((path) => at(path).reason)).toEqual([
    'timeout',
    'timeout',
    'redirect-loop',
    'too-large',
  ]);
});

test('an app that crashes blank is a failure, with a screenshot and its error', async () => {
  const site = await serve({
    '/': doc('home', anchors('/crashing')),
    '/crashing': `<div id="root"></div>${js(`throw new Error('no such store')`)}`,
  });
  const { at, dir } = await crawlSite(site);
  expect(at('/crashing')).toMatchObject({
    state: 'failed',
    reason: 'blank',
    message: expect.stringContaining('no such store'),
  });
  expect(readFileSync(join(dir, at('/crashing').screenshot ?? '')).length).toBeGreaterThan(100);
});

test('retries a temporary error as often as asked, and a permanent one not at all', async () => {
  const site = await serve({
    '/': doc('home', anchors('/once', '/always', '/missing')),
    '/once': ({ nth }) => (nth === 1 ? { status: 502 } : doc('recovered')),
    '/always': { status: 500, body: 'broken' },
  });
  const { at, dir } = await crawlSite(site, { retries: 1, render: 'never' });
  expect([at('/once').state, at('/always').state]).toEqual(['done', 'failed']);
  expect(['/once', '/always', '/missing'].map(site.count)).toEqual([2, 2, 1]);
  await resume(dir, { retryFailed: true }).finished;
  expect(['/once', '/missing'].map(site.count)).toEqual([2, 2]);
});

test('goes on after its browser is killed, and leaves none behind', async () => {
  const browsers = new Set<number>();
  const paths = numbered('/p', 10);
  const site = await serve({
    '/': doc('home', anchors(paths)),
    rest: (asked) => {
      const running = descendantsOf(crawling.child.pid);
      for (const pid of running) browsers.add(pid);
      if (asked.url.pathname === '/p4' && asked.nth === 1) process.kill(-(running[0] ?? Number.NaN), 'SIGKILL');
      return anyPage(asked);
    },
  });
  const out = join(scratch(), 'crawl');
  const crawling = startCommand([
    'crawl',
    site.url(),
    '--out',
    out,
    '--delay',
    '0ms',
    '--render',
    'always',
    '--retries',
    0,
  ]);
  expect((await crawling.ended).code).toBe(0);
  expect(resultsOf(out, site).saved).toEqual(['/', ...paths]);
  expect(site.count('/p4')).toBe(2);
  await expect.poll(() => [...browsers].filter(isRunning), { timeout: 10_000 }).toEqual([]);
});

test('starts the browser again if it crashes as it starts', async () => {
  const browser = join(scratch(), 'browser');
  const script = `#!/bin/sh\nmkdir "$0.crashed" && kill -SEGV $$\nexec "${await requireBrowser()}" "$@"`;
  writeFileSync(browser, script, { mode: 0o755 });
  const { at } = await crawlSite(await serve({ '/': doc('home') }), { browser, render: 'always' });
  expect(at('/')).toMatchObject({ state: 'done', fetchedBy: 'browser' });
});

test('waits out a network that drops, at no cost to any page', async () => {
  const paths = numbered('/p', 12);
  const site = await serve({
    '/': doc('home', anchors(paths)),
    rest: (asked) => {
      if (asked.url.pathname !== '/p5' || asked.nth > 1) return anyPage(asked);
      site.server.close().closeAllConnections();
      // Longer than the back-off of all the retries together.
      setTimeout(() => site.server.listen(site.port, '127.0.0.1'), process.env.DOWSER_THOROUGH ? 60_000 : 5000);
    },
  });
  expect((await crawlSite(site, { retries: 1 })).saved).toEqual(['/', ...paths].sort());
});
