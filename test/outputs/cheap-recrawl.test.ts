// What a recrawl need not ask for.
import { expect, test } from 'vitest';
import { command, crawlSite } from '../rig/dowser.js';
import { anchors, doc, numbered, prose, serve } from '../rig/site.js';

const xml = (body: string) => ({ type: 'application/xml', body });
const PAGES = /^\/(p\d+|new)?$/;

test('a quick recrawl visits the seed, what is new, and what a sitemap or a feed dates later', async () => {
  const edited = new Map<string, Date>();
  const dateOf = (path: string) => edited.get(path) ?? new Date(2020, 1);
  const [listed, inFeed] = [numbered('/p', 5), ['/p5', '/p6']];
  const site = await serve({
    '/': doc('home', anchors(numbered('/p', 8)), '<link rel=alternate type="application/rss+xml" href="/feed">'),
    '/sitemap.xml': () =>
      xml(
        `<urlset>${listed.map((path) => `<url><loc>${site.url(path)}</loc><lastmod>${dateOf(path).toISOString()}</lastmod></url>`).join('')}</urlset>`,
      ),
    '/feed': () =>
      xml(
        `<rss>${inFeed.map((path) => `<item><link>${site.url(path)}</link><pubDate>${dateOf(path).toUTCString()}</pubDate></item>`).join('')}</rss>`,
      ),
    rest: ({ url }) => doc(url.pathname, edited.has(url.pathname) ? '<p>A correction.' : ''),
  });
  const { dir } = await crawlSite(site, { render: 'never' });
  for (const path of ['/p2', '/p6', '/p7']) edited.set(path, new Date(Date.now() + 1000));
  inFeed.push('/new');
  site.seen.length = 0;
  const quick = await command('recrawl', dir, '--quick');
  expect(quick.stdout.replaceAll(site.url(''), '').trim().split('\n').sort()).toEqual([
    'changed /p2',
    'changed /p6',
    'new /new',
  ]);
  expect(site.paths(PAGES).sort()).toEqual(['/', '/new', '/p2', '/p6']);
  expect((await command('recrawl', dir)).stdout).toBe(`changed ${site.url('/p7')}\n`);
});

test('a quick recrawl says so if nothing dates the pages', async () => {
  const site = await serve({ '/': doc('home', anchors('/p1')), '/p1': doc('one') });
  const { dir } = await crawlSite(site, { render: 'never' });
  expect((await command('recrawl', dir, '--quick')).stderr).toContain('no sitemap or feed dates its pages');
  expect(site.count('/p1')).toBe(1);
});

test('what was set aside is listed and skipped by a recrawl, and resume --exhaustive visits it', async () => {
  const articles = numbered('', 50).map((n) => `/wiki/${prose(n, 1)}`);
  const site = await serve({
    '/': doc('home', anchors(articles)),
    '/edit': doc('edit', '', '<meta name=robots content=noindex>'),
    rest: ({ url }) => doc(url.pathname, `<nav>${anchors(`/edit?title=${url.pathname.slice(6)}`)}</nav>`),
  });
  const { dir, status } = await crawlSite(site, { render: 'never' });
  const sampled = site.paths(/^\/edit/).length;
  expect(status.setAside.reduce((sum, { count }) => sum + count, 0)).toBe(50 - sampled);
  expect((await command('status', dir)).stdout).toMatch(/\d+ http\S+\/edit\?title\n.*--exhaustive/s);
  expect((await command('recrawl', dir)).stdout).toBe('');
  expect(site.paths(/^\/edit/).length).toBeLessThan(2 * sampled);
  await command('resume', dir, '--exhaustive');
  expect(new Set(site.paths(/^\/edit/)).size).toBe(50);
});
