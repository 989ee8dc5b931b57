import { spawnSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { openCrawl, recrawl, resume } from '../dist/index.js';
import { command, crawlSite, resultsOf, scratch } from './rig/dowser.js';
import {
  type Asked,
  anchors,
  anyPage,
  doc,
  JITTER_MS,
  movedTo,
  numbered,
  type Route,
  serve,
  shortestGap,
  text,
} from './rig/site.js';

const HTTP = { render: 'never', retries: 0 } as const;
const PATHS = numbered('/p', 10);
const ALL = ['/', ...PATHS];
const urlset = (...urls: string[]) => urls.map((url) => `${url}\n`).join('');

test('a resume while robots.txt answers 503 ends with 1, says why, and loses no URL', async () => {
  const routes: Record<string, Route> = { '/': doc('home', anchors(PATHS)), rest: anyPage };
  const site = await serve(routes);
  const { dir } = await crawlSite(site, { ...HTTP, maxPages: 2 });
  routes['/robots.txt'] = { status: 503 };
  const { code, stderr } = await command('resume', dir, '--max-pages', 100);
  expect([code, stderr]).toEqual([1, expect.stringMatching(/out of reach.*HTTP 503.*9 still waiting.*dowser resume/)]);
  delete routes['/robots.txt'];
  await resume(dir).finished;
  expect(resultsOf(dir, site).saved).toEqual(ALL);
});

test('a dead seed holds up no other and keeps waiting, while a link to a dead host is only broken', async () => {
  const [deadSeed, deadLink] = [await serve({ '/': doc('late') }, '127.0.0.2'), await serve({}, '127.0.0.3')];
  for (const { server } of [deadSeed, deadLink]) server.close();
  const site = await serve({ '/': doc('home', anchors(PATHS, deadLink.url())), rest: anyPage });
  const seeds = [deadSeed.url(), site.url()];
  const dir = join(scratch(), 'crawl');
  const crawling = crawlSite(site, { ...HTTP, seeds, out: dir, scope: 'any' });
  await expect(crawling).rejects.toThrow(/ECONNREFUSED.*11 saved, and 1 still waiting/);
  expect(resultsOf(dir, site).at(deadLink.url())).toMatchObject({ state: 'failed', reason: 'network' });
  deadSeed.server.listen(deadSeed.port, '127.0.0.2');
  expect((await resume(dir).finished).states).toMatchObject({ done: 12, waiting: 0 });
});

test('a plain resume tries again a seed that failed', async () => {
  const site = await serve({ '/': ({ nth }) => (nth === 1 ? { status: 500 } : doc('home')) });
  const out = join(scratch(), 'crawl');
  await expect(crawlSite(site, { ...HTTP, out })).rejects.toThrow(/no seed was fetched/);
  expect((await resume(out).finished).states.done).toBe(1);
});

test.for([
  ['in mid-recrawl', 5],
  ['before a recrawl', 0],
] as const)('a session that ends %s, with sign-on at another host, makes no page gone', async ([, pagesLeft]) => {
  let left = Number.POSITIVE_INFINITY;
  const guarded = (asked: Asked) => (left-- > 0 ? anyPage(asked) : movedTo(`http://127.0.0.2:9/x?state=${left}`));
  const site = await serve({ '/': doc('home', anchors(PATHS)), rest: guarded });
  const { dir } = await crawlSite(site, { ...HTTP, concurrency: 1 });
  left = pagesLeft;
  const ending = await recrawl(dir).finished.then(({ unchecked }) => `${unchecked.length} unchecked`, String);
  expect(ending).toMatch(pagesLeft ? /out of reach: its pages redirect to http:\/\/127.0.0.2:9\/x/ : /^10 unchecked/);
  left = Number.POSITIVE_INFINITY;
  const { omissions } = await resume(dir).finished;
  expect(omissions.map(({ kind, count }) => [kind, count])).toEqual(pagesLeft ? [] : [['unchecked', 10]]);
  expect(resultsOf(dir, site).saved).toEqual(ALL);
  const stored = openCrawl(dir);
  expect([...stored.changes()]).toEqual([]);
  stored.close();
});

test('robots.txt and a sitemap are asked again after their Retry-After', async () => {
  const busyOnce = (then: (asked: Asked) => string) => (asked: Asked) =>
    asked.nth === 1 ? { status: 429, headers: { 'retry-after': '1.5' } } : text(then(asked));
  const site = await serve({
    '/robots.txt': busyOnce(() => ''),
    '/sitemap.xml': busyOnce(({ url }) => urlset(`${url.origin}/unlinked`)),
    rest: anyPage,
  });
  expect((await crawlSite(site, { ...HTTP, retries: 1 })).saved).toEqual(['/', '/unlinked']);
  for (const file of [/robots/, /sitemap/]) expect(shortestGap(site, file)).toBeGreaterThan(1500 - JITTER_MS);
});

test('a slow sitemap is read while it keeps coming, and one that stalls is named and left for resume', async () => {
  const site = await serve({
    '/sitemap.xml': ({ url, nth, response }) => {
      const paths = nth === 1 ? PATHS.slice(0, 8) : PATHS;
      const pad = ' '.repeat(2000);
      const sendFrom = (at: number) => {
        if (at === paths.length) return nth > 1 && response.end();
        response.write(`${pad}${urlset(url.origin + paths[at])}`);
        setTimeout(sendFrom, nth === 1 ? 400 : 0, at + 1);
      };
      sendFrom(0);
    },
    rest: anyPage,
  });
  const { dir, saved, status } = await crawlSite(site, { ...HTTP, timeout: '2s' });
  expect(saved).toEqual(ALL.slice(0, 9));
  expect(status.omissions).toMatchObject([{ kind: 'unread-sitemap', example: { url: site.url('/sitemap.xml') } }]);
  expect((await resume(dir).finished).omissions).toEqual([]);
  expect(resultsOf(dir, site).saved).toEqual(ALL);
});

test('the summary names --ignore-robots when noindex has left nothing, and counts what was cut short', async () => {
  const hidden = await serve({ '/': doc('home', '', '<meta name="robots" content="noindex">') });
  expect((await command('status', (await crawlSite(hidden, HTTP)).dir)).stdout).toMatch(
    /noindex[\s\S]*--ignore-robots/,
  );
  const site = await serve({
    '/': doc('home', anchors('/a.pdf')),
    '/a.pdf': { type: 'application/pdf', body: '%PDF-1.4 x' },
  });
  const { status } = await crawlSite(site, HTTP);
  expect(status.omissions).toMatchObject([{ kind: 'cut-short', count: 1, example: { url: site.url('/a.pdf') } }]);
});

test('a read-only folder can be searched and exported', async () => {
  const { dir } = await crawlSite(await serve({ '/': doc('otters') }), HTTP);
  chmodSync(dirname(dir), 0o755);
  spawnSync('chmod', ['-R', 'a+rX-w', dir]);
  // Root may write anywhere, so the reader first loads its code, and then gives that up.
  const reader = `import { PassThrough } from 'node:stream';
    const { openCrawl } = await import(process.argv[1]);
    const read = async () => {
      const stored = openCrawl(process.argv[2]);
      const counts = [stored.search('otters').length, await stored.export('jsonl', new PassThrough().resume())];
      stored.close();
      return counts;
    };
    if (process.getuid() === 0) await read().then(() => process.setuid(65534));
    console.log(String(await read()));`;
  const library = fileURLToPath(new URL('../dist/index.js', import.meta.url));
  const { stdout, stderr } = spawnSync(process.execPath, ['--input-type=module', '-e', reader, library, dir], {
    encoding: 'utf8',
  });
  spawnSync('chmod', ['-R', 'u+w', dir]);
  expect([stdout, stderr]).toEqual(['1,1\n', '']);
});
