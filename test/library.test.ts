import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { promisify } from 'node:util';
import type { Page } from 'playwright';
import { expect, test } from 'vitest';
import { crawl, openCrawl, resume, UsageError } from '../dist/index.js';
import { crawlSite, resultsOf, scratch } from './rig/dowser.js';
import { anchors, anyPage, doc, numbered, serve } from './rig/site.js';

const PATHS = numbered('/p', 6);
const smallSite = () => serve({ '/': doc('home', anchors(PATHS)), rest: anyPage });
const quick = () => ({ out: join(scratch(), 'crawl'), delay: 0, render: 'never', concurrency: 1 }) as const;

/** Runs a module in a process of its own, with the library as `dowser`. */
function runProgram(body: string, before = '') {
  const library = JSON.stringify(new URL('../dist/index.js', import.meta.url));
  const program = `${before}\nconst dowser = await import(${library});\n${body}`;
  return promisify(execFile)(process.execPath, ['--input-type=module', '-e', program], {
    cwd: scratch(),
    timeout: 60_000,
  });
}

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

test('the dataset pages through all its items once, however many are unwound or skipped', async () => {
  const stored = openCrawl((await crawlSite(await smallSite(), quick())).dir);
  const dataset = stored.dataset();
  // More empty items in a row than Crawlee reads at once.
  const orders = [...Array(1200).fill({}), ...numbered('', 1100).map((id) => ({ lines: [{ id }, { id: `${id}b` }] }))];
  await dataset.pushData(orders);
  const lines = orders.flatMap(({ lines = [] }) => lines);
  const options = { unwind: 'lines', fields: ['lines'], skipEmpty: true };
  expect((await dataset.getData(options)).items).toEqual(lines);
  expect(await dataset.export(options)).toEqual(lines);
  expect(await dataset.map((line) => line, { ...options, limit: 500 })).toEqual(lines);
  expect(await Readable.from(dataset.values(options)).toArray()).toEqual(lines);
  expect(await Readable.from(dataset.entries(options)).toArray()).toEqual([...lines.entries()]);
  const [page] = (await dataset.getData({ omit: ['text'], limit: 1 })).items;
  expect([page.title, 'text' in page]).toEqual(['home', false]);
  stored.close();
});

test('reading the dataset installs no signal handler', async () => {
  const { dir } = await crawlSite(await smallSite(), quick());
  const { stdout } = await runProgram(`
    const { total } = await dowser.openCrawl(${JSON.stringify(dir)}).dataset().getData();
    console.log(JSON.stringify([total, process.eventNames().filter((name) => /^SIG/.test(String(name)))]));`);
  expect(JSON.parse(stdout)).toEqual([7, []]);
});

test('an unknown option is refused at once', () => {
  expect(() => crawl({ seeds: ['http://127.0.0.1:1/'], maxPage: 3 } as never)).toThrow(UsageError);
});

test('prints nothing, takes no signal, writes only its folder, listens only on loopback, and lets the process end', async () => {
  const site = await smallSite();
  const watchListening = `
    import { readdirSync } from 'node:fs';
    import { Server } from 'node:net';
    const hosts = [];
    const { listen } = Server.prototype;
    Server.prototype.listen = function (...args) { return listen.apply(this.once('listening', () => hosts.push(this.address().address)), args) };`;
  const program = `
    let handlers = 0;
    for await (const page of dowser.crawl({ seeds: ['${site.url()}'], out: 'out', delay: 0, render: 'always' }))
      handlers += process.listenerCount('SIGINT') + process.listenerCount('SIGTERM');
    console.log(JSON.stringify({ handlers, exposed: hosts.filter((host) => host !== '127.0.0.1'), files: readdirSync('.') }));`;
  const { stdout, stderr } = await runProgram(program, watchListening);
  expect({ ...JSON.parse(stdout), stderr }).toEqual({ handlers: 0, exposed: [], files: ['out'], stderr: '' });
});
