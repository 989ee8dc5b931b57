import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { Page } from 'playwright';
import { expect, test } from 'vitest';
import { crawl, openCrawl, resume, UsageError } from '../dist/index.js';
import { crawlSite, resultsOf, scratch } from './rig/dowser.js';
import { anchors, anyPage, doc, numbered, serve } from './rig/site.js';

const PATHS = numbered('/p', 6);
const smallSite = () => serve({ '/': doc('home', anchors(PATHS)), rest: anyPage });
const quick = () => ({ out: join(scratch(), 'crawl'), delay: 0, render: 'never', concurrency: 1 }) as const;

test('a loop gets each page as it is saved; leaving it stops the crawl, which can be resumed', async () => {
  const site = await smallSite();
  const running = crawl({ seeds: [site.url()], ...quick(), delay: 300 });
  for await (const page of running) {
    expect(page).toMatchObject({ url: site.url(), title: 'home', html: expect.stringContaining('<h1>home') });
    break;
  }
  expect(resultsOf(running.dir, site).saved.length).toBeLessThan(PATHS.length);
  await resume(running.dir).finished;
  expect(resultsOf(running.dir, site).saved).toEqual(['/', ...PATHS]);
});

test('a signal stops a crawl', async () => {
  const stop = new AbortController();
  const site = await serve({ '/': doc('home', anchors('/held')), '/held': () => void stop.abort() });
  const { status, at } = await crawlSite(site, { render: 'never', signal: stop.signal });
  expect([status.phase, at('/held').state]).toEqual(['interrupted', 'waiting']);
});

test('filterLink drops links, and scoreLink orders the rest', async () => {
  const site = await smallSite();
  await crawlSite(site, {
    ...quick(),
    filterLink: ({ text }) => text !== '/p2',
    scoreLink: ({ url }) => Number(url.at(-1)) / 10,
  });
  expect(site.paths(/^\/p/)).toEqual(['/p5', '/p4', '/p3', '/p1', '/p0']);
});

test('onPage may change a page before it is captured, and its error costs that page alone', async () => {
  const site = await smallSite();
  const onPage = async (page: Page) => {
    if (page.url().endsWith('/p1')) throw new Error('not this one');
    await page.evaluate(() => document.body.append('from the hook'));
  };
  const { at } = await crawlSite(site, { onPage, retries: 0 });
  expect(at('/p5').text).toContain('from the hook');
  expect(at('/p1')).toMatchObject({ state: 'failed', message: expect.stringContaining('not this one') });
});

test('saved pages are a Crawlee dataset', async () => {
  const site = await smallSite();
  const stored = openCrawl((await crawlSite(site, quick())).dir);
  const dataset = await stored.dataset();
  expect((await dataset.getData({ limit: 2 })).total).toBe(7);
  expect(await dataset.map(({ url }) => url)).toContain(site.url('/p3'));
  stored.close();
});

test('an unknown option is refused at once', () => {
  expect(() => crawl({ seeds: ['http://127.0.0.1:1/'], maxPage: 3 } as never)).toThrow(UsageError);
});

test('prints nothing, takes no signal, writes only its folder, listens only on loopback, and lets the process end', async () => {
  const [site, cwd] = [await smallSite(), scratch()];
  const program = `
    import { readdirSync } from 'node:fs';
    import { Server } from 'node:net';
    const hosts = [];
    const { listen } = Server.prototype;
    Server.prototype.listen = function (...args) { return listen.apply(this.once('listening', () => hosts.push(this.address().address)), args) };
    const { crawl } = await import(${JSON.stringify(new URL('../dist/index.js', import.meta.url))});
    let handlers = 0;
    for await (const page of crawl({ seeds: ['${site.url()}'], out: 'out', delay: 0, render: 'always' }))
      handlers += process.listenerCount('SIGINT') + process.listenerCount('SIGTERM');
    console.log(JSON.stringify({ handlers, exposed: hosts.filter((host) => host !== '127.0.0.1'), files: readdirSync('.') }));`;
  const { stdout, stderr } = await promisify(execFile)(process.execPath, ['--input-type=module', '-e', program], {
    cwd,
    timeout: 60_000,
  });
  expect({ ...JSON.parse(stdout), stderr }).toEqual({ handlers: 0, exposed: [], files: ['out'], stderr: '' });
});
