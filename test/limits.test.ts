// Each crawl here runs with a capped heap, and within the test's time-out.
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { LIMITS } from '../dist/limits.js';
import { resultsOf, scratch, startCommand } from './rig/dowser.js';
import { anchors, anyPage, doc, js, numbered, type Site, serve, text } from './rig/site.js';

async function crawlCapped(site: Site, ...flags: (string | number)[]) {
  const out = join(scratch(), 'crawl');
  const env = { NODE_OPTIONS: '--max-old-space-size=512' };
  const { code, stderr } = await startCommand(
    ['crawl', site.url(), '--out', out, '--delay', '0ms', '--retries', 0, ...flags],
    { env },
  ).ended;
  expect(code, stderr).toBe(0);
  return { stderr, ...resultsOf(out, site) };
}

const bomb = () => ({ headers: { 'content-encoding': 'gzip' }, body: gzipSync(Buffer.alloc(200 * 2 ** 20, ' ')) });

test('over HTTP, a thing ten times past its limit is refused, and costs nothing else', async () => {
  const long = `/${'x'.repeat(10 * LIMITS.urlLength)}`;
  const site = await serve({
    '/': doc('home', anchors('/links', '/wide', '/deep', '/bomb', '/fine', long)),
    '/links': '<a href=a></a>'.repeat(10 * LIMITS.linksPerPage),
    '/wide': '<br>'.repeat(10 * LIMITS.domElements),
    '/deep': '<div>'.repeat(10 * LIMITS.domDepth),
    '/bomb': bomb,
    rest: anyPage,
  });
  const { saved, at } = await crawlCapped(site, '--render', 'never');
  expect(saved).toEqual(['/', '/fine']);
  for (const path of ['/links', '/wide', '/deep', '/bomb'])
    expect(at(path)).toMatchObject({ state: 'discarded', reason: 'too-large' });
  expect(at('/deep').message).toContain(String(LIMITS.domDepth));
  expect(site.paths(/xxx/)).toEqual([]);
});

test('in the browser, so is what a script builds past a limit', async () => {
  const site = await serve({
    '/': doc('home', anchors('/wide', '/deep', '/wordy', '/bomb', '/fine')),
    '/wide': doc(
      'wide',
      `<div id="box" hidden></div>${js(`box.innerHTML = '<br>'.repeat(${LIMITS.domElements + 1})`)}`,
    ),
    '/deep': doc(
      'deep',
      `<div id="box" hidden></div>${js(`for (let i = 0, at = box; i < ${2 * LIMITS.domDepth}; i++) at = at.appendChild(document.createElement('div'))`)}`,
    ),
    '/wordy': doc('wordy', `<div id="box" hidden></div>${js(`box.textContent = 'word '.repeat(40_000_000)`)}`),
    '/bomb': bomb,
    rest: anyPage,
  });
  const { saved, at } = await crawlCapped(site, '--render', 'always', '--concurrency', 1);
  expect(saved).toEqual(['/', '/fine']);
  for (const path of ['/wide', '/deep', '/wordy', '/bomb']) expect(at(path).reason, path).toBe('too-large');
});

test('a page just within the limits is saved whole', async () => {
  const depth = LIMITS.domDepth - 10;
  const links = numbered('/to/', LIMITS.linksPerPage - 10);
  const site = await serve({
    '/': doc(
      'large',
      `${'<div>'.repeat(depth)}at the bottom${'</div>'.repeat(depth)}<p>${anchors(links)}${'<p>row'.repeat(100_000)}`,
    ),
  });
  const { at } = await crawlCapped(site, '--render', 'never', '--max-pages', 1);
  expect(at('/').links).toHaveLength(links.length);
  expect(at('/').text).toContain('at the bottom');
  expect(at('/').text?.match(/^row$/gm)).toHaveLength(100_000);
});

test('a robots.txt is obeyed as far as its limit, however many wildcards it has', async () => {
  const filler = 'Disallow: /*a*a*a*a*a*a*a*a*b\n'.repeat((10 * LIMITS.robotsBytes) / 30);
  const site = await serve({
    '/robots.txt': text(`User-agent: *\nDisallow: /early\n${filler}Disallow: /late\n`),
    '/': doc('home', anchors('/early', '/late', `/${'a'.repeat(500)}`)),
    rest: anyPage,
  });
  expect((await crawlCapped(site, '--render', 'never')).saved).toEqual(['/', `/${'a'.repeat(500)}`, '/late']);
});

test('a sitemap that unpacks to ten times its limit keeps its first part, and is reported', async () => {
  const padding = gzipSync(Buffer.alloc(LIMITS.sitemapBytes / 10, ' '));
  const site = await serve({
    '/sitemap.xml': () => ({
      body: Buffer.concat([
        gzipSync(`<urlset><url><loc>${site.url('/listed')}</loc></url>`),
        ...Array(100).fill(padding),
      ]),
    }),
    rest: anyPage,
  });
  const { saved, stderr } = await crawlCapped(site, '--render', 'never');
  expect(saved).toEqual(['/', '/listed']);
  expect(stderr).toMatch(/sitemap\.xml.*larger than/);
});
