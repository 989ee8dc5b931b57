import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { command, resultsOf, scratch, startCommand } from './rig/dowser.js';
import { anchors, anyPage, doc, numbered, serve } from './rig/site.js';

const QUICK = ['--render', 'never', '--delay', '0ms'];
const smallSite = () =>
  serve({ '/': doc('home', anchors(numbered('/p', 5), '/missing')), '/missing': { status: 404 }, rest: anyPage });

function fileOf(name: string, content: string | Buffer) {
  const path = join(scratch(), name);
  writeFileSync(path, content);
  return path;
}

test.each([
  [['--max-pages', 'lots'], /--max-pages.*"lots"/],
  [['--delay', '5 parsecs'], /--delay.*parsecs/],
  [['--exclude', '[open'], /--exclude.*\[open/],
  [['--click', 'a[['], /--click.*a\[\[/],
  [['--strategy', 'random'], /best-first.*"random"/],
  [['--depht', '1'], /--depht/],
  [['--seed-file', 'absent.txt'], /absent\.txt/],
])('wrong usage exits with 2, names the value and leaves no folder: %j', async (args, cause) => {
  const cwd = scratch();
  const { code, stdout, stderr } = await startCommand(['crawl', 'http://127.0.0.1:1/', ...args], { cwd }).ended;
  expect({ code, stdout }).toEqual({ code: 2, stdout: '' });
  expect(stderr).toMatch(cause);
  expect(stderr).not.toMatch(/\n\s+at /);
  expect(readdirSync(cwd)).toEqual([]);
});

test('a crawl says where its pages are and why others failed, and logs each URL', async () => {
  const [site, cwd] = [await smallSite(), scratch()];
  const { code, stdout, stderr } = await startCommand(['crawl', site.url(), ...QUICK], { cwd }).ended;
  const [name = ''] = readdirSync(join(cwd, 'storage'));
  expect({ code, stdout }).toEqual({ code: 0, stdout: '' });
  expect(stderr).toContain(name);
  expect(stderr).toContain('http-error');
  const log = readFileSync(join(cwd, 'storage', name, 'log.jsonl'), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(log).toHaveLength(7);
  for (const { time, url } of log) expect([Date.parse(time) > 0, url.startsWith(site.url())]).toEqual([true, true]);
});

test('flags beat the config file, and resume can raise a budget', async () => {
  const [site, out] = [await smallSite(), join(scratch(), 'crawl')];
  const config = fileOf('dowser.yaml', `\ufeffseeds:\r\n  - ${site.url()}\r\nmaxPages: 1\r\nexclude: missing\r\n`);
  await command('crawl', '--config', config, '--max-pages', 3, '--out', out, ...QUICK);
  expect(resultsOf(out, site).saved).toHaveLength(3);
  await command('resume', out, '--max-pages', 100);
  expect(resultsOf(out, site).saved).toHaveLength(6);
  expect(site.count('/missing')).toBe(0);
});

test('takes seeds with no scheme, from a CSV as Excel saves it and from standard input', async () => {
  const site = await smallSite();
  const bare = (path: string) => site.url(path).replace('http://', '');
  const csv = fileOf('seeds.csv', Buffer.from(`\ufeff网址\r\n${bare('/p1')}\r\n"${site.url('/p2')}"\r\n`, 'utf16le'));
  for (const [source, input] of [[csv], ['-', `${bare('/p1')}\n# a note\n${bare('/p2')}`]]) {
    const out = join(scratch(), 'crawl');
    await startCommand(['crawl', '--seed-file', String(source), '--out', out, ...QUICK], { input }).ended;
    expect(resultsOf(out, site).saved).toEqual(['/p1', '/p2']);
  }
});

test('exits with 1 and the cause when no seed is fetched, or no browser is found', async () => {
  const site = await smallSite();
  expect(await command('crawl', site.url('/missing'), ...QUICK)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('HTTP 404'),
  });
  const out = join(scratch(), 'crawl');
  expect(await command('crawl', site.url(), '--browser', '/no/such/chromium', '--out', out)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('/no/such/chromium'),
  });
  expect(existsSync(out)).toBe(false);
});

test('setup and doctor find the browser, and doctor renders a page and opens a database', async () => {
  expect(await command('setup')).toMatchObject({ code: 0, stderr: expect.stringMatching(/chrom|headless/i) });
  expect(await command('doctor')).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/browser.*ok +render.*sandbox.*fonts.*ok +database.*disk/s),
  });
});

test('--help, status and --render never load neither Crawlee nor Playwright', async () => {
  const [site, out] = [await smallSite(), join(scratch(), 'crawl')];
  const spy = fileOf('spy.cjs', `process.on('exit', () => console.error(Object.keys(require.cache).join('\\n')))`);
  const loadedBy = async (...args: string[]) =>
    (await startCommand(args, { env: { NODE_OPTIONS: `--require ${spy}` } }).ended).stderr;
  for (const args of [['--help'], ['crawl', site.url(), '--out', out, ...QUICK], ['status', out]])
    expect(await loadedBy(...args), args[0]).not.toMatch(/crawlee|playwright/);
  expect(await loadedBy('crawl', site.url(), '--render', 'always', '--max-pages', '1')).toMatch(/playwright/);
});
