import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { openSqlite } from '../dist/store/sqlite.js';
import { command, crawlSite, resultsOf, scratch, startCommand } from './rig/dowser.js';
import { anchors, doc, js, prose, type Site, serve } from './rig/site.js';

const KILLS = process.env.DOWSER_THOROUGH ? 50 : 8;

/** A tree of pages. Every seventh needs its script. */
const treeOf = (size: number, afterMs = 0, words = 0) =>
  serve({
    rest: ({ url }) => {
      const at = Number(url.pathname.slice(2));
      const children = [1, 2, 3].map((step) => 3 * at + step).filter((child) => child < size);
      const extra = at % 7 ? '' : js(`document.body.append('drawn ' + ${at})`);
      return {
        afterMs,
        body: doc(`page ${at}`, `${anchors(children.map((child) => `/n${child}`))}<p>${prose(at, words)}${extra}`),
      };
    },
  });
const visits = (site: Site) => site.paths(/^\/(n|$)/).length;
const newCrawl = (site: Site, out: string, ...more: (string | number)[]) => [
  'crawl',
  site.url(),
  '--out',
  out,
  '--delay',
  '0ms',
  ...more,
];

function pagesOf({ dir, records }: ReturnType<typeof resultsOf>) {
  const pages = records.map(({ url, state, depth, text, links, html, file }) => {
    return {
      url,
      state,
      depth,
      text,
      links,
      hasItsFile: readFileSync(join(dir, file ?? ''), 'utf8').endsWith(html ?? '?'),
    };
  });
  return pages.sort((a, b) => a.url.localeCompare(b.url));
}

function expectIntact(dir: string) {
  const db = openSqlite(join(dir, 'crawl.sqlite'), { readonly: true });
  expect(db.pragma('integrity_check', { simple: true })).toBe('ok');
  expect(db.pragma('foreign_key_check')).toEqual([]);
  db.close();
}

test(`killed at ${KILLS} random moments, a crawl ends with the pages of an unbroken one`, {
  timeout: 60_000 + KILLS * 10_000,
}, async () => {
  const site = await treeOf(KILLS * 16, 30);
  const [out, temporary] = [join(scratch(), 'crawl'), scratch()];
  const env = { TMPDIR: temporary };
  const moments = fc.sample(fc.tuple(fc.nat(8), fc.nat(60)), { seed: 50, numRuns: KILLS });
  for (const [index, [pages, ms]] of moments.entries()) {
    const { child, ended } = startCommand(index ? ['resume', out] : newCrawl(site, out), { env });
    const before = visits(site);
    // With no pages to wait for, the kill falls somewhere in the start-up.
    if (pages || !index) await vi.waitUntil(() => visits(site) > before + pages, { timeout: 60_000, interval: 2 });
    await sleep(pages ? ms : 20 * ms);
    child.kill('SIGKILL');
    expect((await ended).code).toBeNull();
  }
  expect((await startCommand(['resume', out], { env }).ended).code).toBe(0);
  expectIntact(out);
  expect(readdirSync(temporary).filter((name) => /dowser|playwright|chromium/i.test(name))).toEqual([]);
  const pages = pagesOf(resultsOf(out, site));
  expect(pages.filter(({ state, hasItsFile }) => state === 'done' && hasItsFile)).toHaveLength(KILLS * 16);
  expect(pages).toEqual(pagesOf(await crawlSite(site)));
});

test('after SIGINT or SIGTERM, a moved folder resumes and repeats only what was in flight', async () => {
  const site = await treeOf(30, 100);
  const [out, moved] = [join(scratch(), 'crawl'), join(scratch(), '新 home')];
  /** The visits so far that saved no page. Each run may add only the two that it had in flight. */
  const wasted = (dir: string) => visits(site) - resultsOf(dir, site).saved.length;
  async function interrupt(args: (string | number)[], afterVisits: number, signal: NodeJS.Signals, code: number) {
    const { child, ended } = startCommand(args);
    await vi.waitUntil(() => visits(site) >= afterVisits, { timeout: 60_000, interval: 5 });
    child.kill(signal);
    expect(await ended).toMatchObject({ code, stderr: expect.stringContaining('dowser resume') });
  }
  await interrupt(newCrawl(site, out, '--concurrency', 2, '--render', 'always'), 8, 'SIGINT', 130);
  const afterFirst = wasted(out);
  expect(afterFirst).toBeLessThanOrEqual(2);
  renameSync(out, moved);
  await interrupt(['resume', moved], 18, 'SIGTERM', 143);
  expect((await command('resume', moved)).code).toBe(0);
  expect(pagesOf(resultsOf(moved, site)).filter(({ hasItsFile }) => hasItsFile)).toHaveLength(30);
  expect(wasted(moved)).toBeLessThanOrEqual(afterFirst + 2);
  expect(existsSync(out)).toBe(false);
});

test('a second process is kept out of a running crawl, which status can still read', async () => {
  const site = await serve({ '/': doc('home', anchors('/held')), '/held': () => undefined });
  const out = join(scratch(), 'crawl');
  startCommand(newCrawl(site, out, '--render', 'never', '--timeout', '100s'));
  await vi.waitUntil(() => site.count('/held'), 60_000);
  expect(await command('resume', out)).toMatchObject({ code: 1, stderr: expect.stringContaining('another process') });
  expect(await command(...newCrawl(site, out))).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('dowser resume'),
  });
  expect(JSON.parse((await command('status', out, '--json')).stdout).states).toMatchObject({ done: 1, processing: 1 });
  expect(site.count('/held')).toBe(1);
});

test.runIf(spawnSync('prlimit', ['--version']).status === 0)(
  'a full disk ends the crawl with its cause, and loses no page',
  async () => {
    const site = await treeOf(60, 20, 3000);
    const out = join(scratch(), 'crawl');
    const { child, ended } = startCommand(newCrawl(site, out, '--render', 'never'));
    await vi.waitUntil(() => visits(site) >= 10, { timeout: 60_000, interval: 2 });
    // From here on no file of that process can grow, as on a full disk.
    spawnSync('prlimit', ['--pid', String(child.pid), '--fsize=1024']);
    expect(await ended).toMatchObject({ code: 1, stderr: expect.stringMatching(/disk is full.*dowser resume/) });
    expect((await command('resume', out)).code).toBe(0);
    expectIntact(out);
    expect(pagesOf(resultsOf(out, site)).filter(({ hasItsFile }) => hasItsFile)).toHaveLength(60);
    expect(visits(site)).toBeLessThanOrEqual(60 + 4);
  },
);
