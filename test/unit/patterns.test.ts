// Which addresses are worth a visit, and in what order.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { patternOf } from '../../dist/urls/patterns.js';
import { type CannedSite, cannedCrawl, SITE } from '../rig/canned.js';
import { anchors, anyPage, doc, numbered, prose } from '../rig/site.js';

const politeCrawl = (options = {}) => cannedCrawl({ ignoreRobots: false, ...options });
const NOINDEX = '<meta name=robots content="noindex">';
const nav = (...hrefs: (string | string[])[]) => `<nav>${anchors(...hrefs)}</nav>`;
const names = (length: number) => numbered('name ', length).map((seed) => prose(seed, 1));

test.each([
  ['/w?title=Otter&action=edit', '/wiki/Otter', '/w?action&title', '/w?action=edit&title=*'],
  ['/wiki/Links/Otter', '/wiki/Otter', '/wiki/Links/*', '/wiki/Links/*'],
  ['/wiki/Talk:%E7%8D%AD', '/wiki/%E7%8D%AD', '/wiki/Talk:*', '/wiki/Talk:*'],
  ['/login?next=%2Fwiki%2FOtter', '/wiki/Otter', '/login?next', '/login?next=*'],
  ['/user/ada', '/wiki/Otter', '/user/*', '/user/ada'],
  ['/shop/list?size=2&sort=price', '/shop/list?size=2', '/shop/*?sort', '/shop/*?sort=price'],
  ['/month?n=8', '/month?n=7', '/month?n', `/month?n=8`],
])('a link to %s from %s has the shape %s and the variant %s', (url, page, shape, variant) => {
  expect(patternOf(SITE + url, SITE + page)).toEqual({ shape: SITE + shape, variant: SITE + variant });
});

test('a pattern stays on its site, whatever the addresses', () => {
  const path = fc.string({ unit: fc.constantFrom(...'/?&=#%:*1aé'), maxLength: 12 }).map((rest) => `${SITE}/${rest}`);
  const staysOnSite = (url: string, page: string) =>
    Object.values(patternOf(url, page)).every((each) => each.startsWith(`${SITE}/`));
  fc.assert(fc.property(path, path, staysOnSite), { seed: 24, numRuns: 500 });
});

const ARTICLES = names(80).map((name) => `/wiki/${name}`);
const toolsOf = (path: string) => ['edit', 'history'].map((action) => `/w?title=${path.slice(6)}&action=${action}`);

/** `tool` answers for the addresses in each article's menu. */
const wiki =
  (tool: CannedSite, linksOf = (path: string) => nav(toolsOf(path))): CannedSite =>
  (url, ...rest) => {
    if (url.pathname === '/') return doc('home', anchors(ARTICLES));
    return ARTICLES.includes(url.pathname) ? doc(url.pathname, linksOf(url.pathname)) : tool(url, ...rest);
  };
const unindexed: CannedSite = ({ href }) => doc(href, '', NOINDEX);
const toolsIn = (paths: string[]) => paths.filter((path) => path.startsWith('/w?'));

test.for<[string, CannedSite]>([
  ['ask not to be kept', unindexed],
  ['are copies', () => doc('Tools')],
  [
    'lead to a sign-in page',
    ({ pathname }) => (pathname === '/w' ? { to: '/login' } : '<h1>Log in</h1><input type=password>'),
  ],
  ['lead back to a saved page', ({ searchParams }) => ({ to: `/wiki/${searchParams.get('title')}`, status: 301 })],
])('tools that %s are sampled after the articles, and then set aside', async ([, tool]) => {
  const crawl = politeCrawl();
  await crawl.run(wiki(tool));
  expect(crawl.paths()).toEqual(expect.arrayContaining(ARTICLES));
  expect(toolsIn(crawl.asked.slice(0, 81))).toEqual([]);
  expect(crawl.store.stats.reasons().find(({ reason }) => reason === 'low-yield')?.count).toBeGreaterThan(130);
  expect(crawl.store.stats.setAside(1)[0].pattern).toBe(`${SITE}/w?action&title`);
});

test('--exhaustive sets nothing aside', async () => {
  const crawl = politeCrawl({ exhaustive: true });
  await crawl.run(wiki(unindexed));
  expect(toolsIn(crawl.asked)).toHaveLength(160);
});

test('a link in the content is visited, whatever its neighbours gave', async () => {
  const crawl = politeCrawl();
  await crawl.run(wiki(unindexed, (path) => anchors(toolsOf(path))));
  expect(toolsIn(crawl.asked)).toHaveLength(160);
});

test('dead links are all checked, since they say nothing of their neighbours', async () => {
  const crawl = politeCrawl();
  await crawl.run(wiki(() => 404));
  expect(crawl.paths('failed')).toHaveLength(160);
});

test('a value that gives content is not set aside with the others of its parameter', async () => {
  const crawl = politeCrawl();
  await crawl.run(
    wiki((url, ...rest) => (url.search.endsWith('history') ? anyPage({ url }) : unindexed(url, ...rest))),
  );
  expect(toolsIn(crawl.paths())).toHaveLength(80);
});

test('one good page in the thin sample opens a pattern again', async () => {
  const crawl = politeCrawl();
  let visits = 0;
  await crawl.run(wiki((url, ...rest) => (++visits > 12 ? anyPage({ url }) : unindexed(url, ...rest))));
  expect(toolsIn(crawl.asked)).toHaveLength(160);
});

test.for(['best-first', 'bfs', 'dfs'] as const)(
  'lists that are the only way to content go on, in %s order',
  async (strategy) => {
    const crawl = politeCrawl({ strategy });
    await crawl.run((url) => {
      if (url.pathname === '/') return doc('home', nav('/list?page=0'));
      const at = Number(url.searchParams.get('page'));
      const list = `${NOINDEX}<a href="/post/${at}">Post</a>${at < 69 ? nav(`/list?page=${at + 1}`) : ''}`;
      return url.pathname === '/list' ? list : anyPage({ url });
    });
    expect(crawl.paths()).toHaveLength(71);
  },
);

test('pages that differ in little but their names are all kept, though only a menu lists them', async () => {
  const crawl = politeCrawl();
  const paths = names(70).map((name) => `/type/${name}`);
  await crawl.run(
    ({ pathname }) => `<title>${pathname}</title>${nav(paths)}<main><h1>${pathname}</h1><p>${prose('shared', 300)}`,
  );
  expect(crawl.paths()).toHaveLength(71);
});

test('content goes before lists, however many pages link to those', async () => {
  const crawl = politeCrawl();
  const [posts, tags] = [numbered('/post/', 20), names(10).map((name) => `/tag/${name}`)];
  await crawl.run((url) =>
    url.pathname === '/' || tags.includes(url.pathname)
      ? `<title>${url.pathname}</title>${nav(tags)}<main>${anchors(posts)}</main>`
      : doc(url.pathname, nav(tags)),
  );
  expect(crawl.asked.slice(1, 21).toSorted()).toEqual(posts.toSorted());
  expect(crawl.paths()).toHaveLength(31);
});

test('what a run of copies in one folder links to is no loop', async () => {
  const crawl = politeCrawl();
  await crawl.run((url) => {
    const at = Number(url.searchParams.get('n'));
    return url.pathname === '/' ? doc('list', nav(`/post/${at}`, at < 5 ? `/?n=${at + 1}` : [])) : anyPage({ url });
  });
  expect(crawl.paths()).toEqual(['/', ...numbered('/post/', 6)]);
});
