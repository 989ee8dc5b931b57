import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { crawlSite } from './rig/dowser.js';
import { anchors, anyPage, doc, JITTER_MS, js, movedTo, numbered, serve, shortestGap, text } from './rig/site.js';

const PAGES = numbered('/p', 4);

test('obeys robots.txt at every redirect, asks for it once, and always gives its name', async () => {
  const site = await serve({
    '/robots.txt': text('User-agent: *\nDisallow: /\n\nUser-agent: dowser\nDisallow: /closed\nAllow: /closed/allowed$'),
    '/': doc(
      'home',
      anchors('/closed/allowed', '/closed/linked', '/redirect', '/script'),
      '<link rel="prefetch" href="/closed/early"><script type="speculationrules">{"prefetch":[{"urls":["/closed/guessed"]}],"prerender":[{"urls":["/closed/drawn"]}]}</script>',
    ),
    '/redirect': movedTo('/closed/behind'),
    '/script': doc('script', js(`open('/closed/window'); location = '/closed/scripted'`)),
    rest: anyPage,
  });
  const { saved, at } = await crawlSite(site, { render: 'always' });
  expect(saved).toEqual(['/', '/closed/allowed']);
  expect(site.paths(/closed/)).toEqual(['/closed/allowed']);
  expect(at('/closed/linked')).toMatchObject({
    reason: 'robots',
    message: expect.stringContaining('Disallow: /closed'),
  });
  expect(site.count('/robots.txt')).toBe(1);
  for (const { headers } of site.seen) expect(headers['user-agent']).toMatch(/dowser/i);
});

test('stays out of a site whose robots.txt gives a server error, unless told to ignore it', async () => {
  const site = await serve({ '/robots.txt': { status: 500 }, rest: anyPage });
  await expect(crawlSite(site, { retries: 0, render: 'never' })).rejects.toThrow(/robots\.txt.*500/);
  expect(site.count('/')).toBe(0);
  expect((await crawlSite(site, { ignoreRobots: true, render: 'never' })).saved).toEqual(['/']);
});

test('obeys noindex and nofollow, in a tag or a header', async () => {
  const site = await serve({
    '/': doc('home', anchors('/noindex', '/unfollowed', '/for-others')),
    '/noindex': doc('noindex', anchors('/onward'), '<meta name="robots" content="NOINDEX">'),
    '/unfollowed': { headers: { 'x-robots-tag': 'dowser: nofollow' }, body: doc('unfollowed', anchors('/unseen')) },
    '/for-others': { headers: { 'x-robots-tag': 'otherbot: none' }, body: doc('for others') },
    rest: anyPage,
  });
  expect((await crawlSite(site, { render: 'never' })).saved).toEqual(['/', '/for-others', '/onward', '/unfollowed']);
});

test.each(['always', 'auto'] as const)('keeps the delay between pages (render %s)', async (render) => {
  const site = await serve({ '/': doc('home', anchors(PAGES)), rest: anyPage });
  await crawlSite(site, { delay: '600ms', render });
  expect(site.paths(/^\/p/)).toHaveLength(PAGES.length);
  expect(shortestGap(site, /^\/(p|$)/)).toBeGreaterThan(600 - JITTER_MS);
});

test('Crawl-delay and Retry-After lengthen the delay', async () => {
  const site = await serve({
    '/robots.txt': text('User-agent: *\nCrawl-delay: 0.5'),
    '/': doc('home', anchors('/busy', PAGES)),
    '/busy': ({ nth }) => (nth === 1 ? { status: 503, headers: { 'retry-after': '2' } } : doc('free')),
    rest: anyPage,
  });
  const { at } = await crawlSite(site, { render: 'never', strategy: 'bfs' });
  expect(at('/busy').title).toBe('free');
  expect(shortestGap(site, /^\/(p|busy|$)/)).toBeGreaterThan(500 - JITTER_MS);
  const [refused, next] = site.seen.filter(({ path }) => /^\/(p|busy)/.test(path));
  expect((next?.at ?? 0) - (refused?.at ?? 0)).toBeGreaterThan(2000 - JITTER_MS);
});

test('loads pages side by side, up to the limit for a host', async () => {
  const open = { now: 0, most: 0 };
  const site = await serve({
    '/': doc('home', anchors(numbered('/p', 8))),
    rest: async (asked) => {
      open.most = Math.max(open.most, ++open.now);
      await sleep(500);
      open.now--;
      return anyPage(asked);
    },
  });
  await crawlSite(site, { render: 'never', concurrency: 8, hostConcurrency: 3 });
  expect(open.most).toBe(3);
});
