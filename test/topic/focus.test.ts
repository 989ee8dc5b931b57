import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { CrawlError, crawl, openCrawl, recrawl, resume } from '../../dist/index.js';
import { command, crawlSite, resultsOf, scratch } from '../rig/dowser.js';
import { anchors, anyPage, doc, js, movedTo, numbered, prose, type Route, serve, text } from '../rig/site.js';

const ONE_BY_ONE = { render: 'never', concurrency: 1 } as const;
const BEES = { ...ONE_BY_ONE, topic: 'honey bees' };
const HIVE = '<p>A honey bee colony stores honey in wax combs. Bees guard the hive, and the queen bee lays eggs.</p>';
const link = (href: string, label: string) => `<a href="${href}">${label}</a>`;
const list = (items: string[]) => `<ul>${items.map((item) => `<li>${item}</li>`).join('')}</ul>`;
const decoys = list(numbered('/p', 30).map((path) => link(path, prose(path, 2))));

describe('what goes first', () => {
  test.for([
    ['its anchor', `<p>${link('/pick', 'Keeping a bee')}</p>`, '/pick'],
    ['the text around it', `<p>For honey bees, see ${link('/pick', 'this')}.</p>`, '/pick'],
    ['the heading above it', `<h2>Honey bees</h2>${list([link('/pick', 'Winter')])}`, '/pick'],
    ['the list item above it', list([`Honey bees${list([link('/pick', 'Winter')])}`]), '/pick'],
    ['its address', `<p>${link('/pick/honeyBees.html', 'Winter')}</p>`, '/pick/honeyBees.html'],
  ])('a link is chosen by %s', async ([, html, path]) => {
    const site = await serve({ '/': doc('home', decoys + html), rest: anyPage });
    await crawlSite(site, { ...BEES, maxPages: 2 });
    expect(site.paths(/^\/p/)).toEqual([path]);
  });

  test.for([
    ['养蜂', '養蜂技術入門'],
    ['養蜂', '养蜂技术入门'],
    ['ミツバチ', 'ミツバチの育て方を学ぶ'],
  ])('the topic %s finds the link %s', async ([topic, label]) => {
    const site = await serve({ '/': doc('home', decoys + list([link('/pick', label as string)])), rest: anyPage });
    await crawlSite(site, { ...ONE_BY_ONE, topic, maxPages: 2 });
    expect(site.paths(/^\/p/)).toEqual(['/pick']);
  });

  test('an address in a sitemap that names the topic goes before links that do not', async () => {
    const site = await serve({
      '/': { body: doc('home', decoys), afterMs: 300 },
      '/sitemap.xml': ({ url }) => ({
        type: 'application/xml',
        body: `<urlset><url><loc>${url.origin}/pick/honey-bees</loc></url></urlset>`,
      }),
      rest: anyPage,
    });
    await crawlSite(site, { ...BEES, maxPages: 4 });
    expect(site.count('/pick/honey-bees')).toBe(1);
  });

  /** Only the pages of one folder in five are on the topic, and no link says so. */
  const shelves = () =>
    serve({
      '/': doc(
        'home',
        list(
          numbered('', 150).map((at) =>
            link(`/${['ash', 'elm', 'fir', 'oak', 'yew'][Number(at) % 5]}/${at}`, `No. ${at}`),
          ),
        ),
      ),
      rest: ({ url }) => doc(url.pathname, url.pathname.startsWith('/oak') ? HIVE : ''),
    });

  test('it learns which links pay', async () => {
    const site = await shelves();
    await crawlSite(site, { ...BEES, maxPages: 40 });
    expect(site.paths(/^\/oak/).length).toBeGreaterThanOrEqual(28);
  });

  test('it learns which hubs pay, though they say nothing on the topic', async () => {
    const hubs = numbered('', 60).map((at) => `/${['ash', 'elm', 'oak'][Number(at) % 3]}/${at}`);
    const site = await serve({
      '/': doc('home', list(hubs.map((hub) => link(hub, 'Shelf')))),
      rest: ({ url: { pathname } }) => {
        if (pathname.startsWith('/note')) return doc(pathname, HIVE);
        return doc(
          pathname,
          pathname.startsWith('/oak') ? link(`/note${pathname.slice(4)}`, prose(pathname, 1).concat(' bee')) : '',
        );
      },
    });
    await crawlSite(site, { ...BEES, maxPages: 36 });
    expect(site.paths(/^\/note/).length).toBeGreaterThanOrEqual(13);
  });

  test("while no link names the topic, it looks through the site's sections before their pages", async () => {
    const sections = numbered('/part', 6);
    const site = await serve({
      '/': doc('home', list(sections.map((path) => link(path, prose(path, 2))))),
      '/part5': doc('last part', link('/pick', 'Honey bees')),
      rest: ({ url: { pathname } }) => doc(pathname, `<p>${prose(pathname, 1500)} honey</p>${decoys}`),
    });
    await crawlSite(site, { ...BEES, maxPages: 8 });
    expect(site.count('/pick')).toBe(1);
  });

  test('a resumed crawl goes on as the unbroken one does', async () => {
    const site = await shelves();
    await crawlSite(site, { ...BEES, maxPages: 45 });
    const unbroken = site.paths(/\d$/);
    site.seen.length = 0;
    const { dir } = await crawlSite(site, { ...BEES, maxPages: 7 });
    for (const maxPages of [20, 45]) await resume(dir, { maxPages }).finished;
    expect(site.paths(/\d$/)).toEqual(unbroken);
  });
});

describe('thresholds', () => {
  const STRICT = { ...BEES, minRelevance: 0.05 };
  const chain = (more: Record<string, Route> = {}) =>
    serve({
      '/': doc('bees', HIVE + anchors('/off1')),
      '/off1': doc('one', anchors('/off2')),
      '/off2': doc('two', anchors('/hive')),
      '/hive': doc('hive', HIVE),
      ...more,
    });

  test.for([
    [0, '/off2'],
    [1, '/hive'],
  ] as const)('a tunnel of %i ends at %s', async ([tunnel, path]) => {
    const site = await chain();
    const { at } = await crawlSite(site, { ...STRICT, tunnel });
    expect(at('/off1')).toMatchObject({ reason: 'off-topic', relevance: 0 });
    expect([at(path).message, site.count(path)]).toEqual([expect.stringContaining(`--tunnel ${tunnel}`), 0]);
  });

  test('two off-topic pages are crossed by default', async () => {
    expect((await crawlSite(await chain(), STRICT)).saved).toEqual(['/', '/hive']);
  });

  test('a shorter tunnel found later frees what lay beyond the longer', async () => {
    const site = await chain({
      '/': doc('bees', HIVE + anchors('/off1', '/on')),
      '/on': doc('on', HIVE + anchors('/off2')),
    });
    expect((await crawlSite(site, { ...STRICT, tunnel: 1, strategy: 'dfs' })).saved).toEqual(['/', '/hive', '/on']);
  });

  test('a link under minLinkScore is not visited until a better link to it is found', async () => {
    const site = await serve({
      '/': doc('home', list([link('/p-late', 'Notes'), link('/p-never', 'Terms'), link('/hub', 'Honey bees')])),
      '/hub': doc('hub', link('/p-late', 'Honey bees in winter')),
      rest: anyPage,
    });
    const { saved, at } = await crawlSite(site, { ...BEES, minLinkScore: 0.25 });
    expect([saved, at('/p-never').reason]).toEqual([['/', '/hub', '/p-late'], 'low-score']);
  });
});

describe('example pages', () => {
  const apiary = () =>
    serve({
      '/': doc('home', decoys + list([link('/pick', 'The queen bee and her hive')])),
      '/moved': movedTo('/example'),
      '/example': `<title>Bees</title>${HIVE}`,
      '/drawn': `<title>Notes</title><body>${js(`document.body.innerHTML = '${HIVE}'`)}`,
      '/robots.txt': text('User-agent: *\nDisallow: /private'),
      '/missing': { status: 404, body: 'no' },
      rest: anyPage,
    });

  test.for([
    ['/moved', 'never'],
    ['/drawn', 'auto'],
  ] as const)(
    '%s gives the topic, and is fetched for the first run only',
    { timeout: 60_000 },
    async ([path, render]) => {
      const site = await apiary();
      const { dir } = await crawlSite(site, { concurrency: 1, render, like: [site.url(path)], maxPages: 1 });
      const asked = site.count(path);
      await resume(dir, { maxPages: 2 }).finished;
      expect([[...new Set(site.paths(/^\/p/))], site.count(path)]).toEqual([['/pick'], asked]);
    },
  );

  test('the seeds can be the examples', async () => {
    const site = await serve({
      '/': `<title>Bees</title>${HIVE}<nav>${decoys}${list([link('/pick', 'Honey')])}</nav>`,
      rest: anyPage,
    });
    await crawlSite(site, { ...ONE_BY_ONE, like: ['seeds'], maxPages: 2 });
    expect(site.paths(/^\/p/)).toEqual(['/pick']);
  });

  test.for([
    ['/missing', 'HTTP 404'],
    ['/private', 'robots.txt forbids it'],
  ] as const)('%s is an error before the crawl starts', async ([path, cause]) => {
    const site = await apiary();
    const out = join(scratch(), 'crawl');
    const error = await crawl({
      ...ONE_BY_ONE,
      seeds: [site.url()],
      like: [site.url(path)],
      delay: 0,
      out,
    }).finished.catch((each) => each);
    expect(error).toBeInstanceOf(CrawlError);
    expect(error.message).toContain(`${site.url(path)} could not be fetched: ${cause}`);
    expect([site.count('/'), site.count('/private'), existsSync(out)]).toEqual([0, 0, false]);
  });
});

test.for([
  [['--topic', ''], '--topic'],
  [['--topic', 'of the, 的'], 'only stop words'],
  [['--min-relevance', '0.1'], 'add --topic or --like'],
] as const)('%j is wrong usage', async ([flags, message]) => {
  const site = await serve({});
  const { code, stderr } = await command('crawl', site.url(), ...flags);
  expect([code, stderr, site.seen]).toEqual([2, expect.stringContaining(message), []]);
});

describe('what is measured', () => {
  test('a menu that every page repeats makes none relevant', async () => {
    const menu = '<div>Honey</div><div>Bees</div>';
    const site = await serve({ '/': doc('home', menu + decoys), rest: ({ url }) => doc(url.pathname, menu) });
    const { at } = await crawlSite(site, { ...BEES, strategy: 'bfs', maxPages: 8 });
    expect(at('/p6').relevance).toBe(0);
  });

  test('the topic takes on the words of relevant pages, but not those of pages that only share them', async () => {
    const pages = [
      ...Array(4).fill(HIVE),
      ...Array(8).fill('<p>The queen, her colony, its wax and her castle.</p>'),
      '<p>A castle.</p>',
    ];
    const site = await serve({
      '/': doc('home', anchors(numbered('/', pages.length))),
      rest: ({ url }) => `<title>${url.pathname}</title>${pages[Number(url.pathname.slice(1))]}`,
    });
    const { at } = await crawlSite(site, { ...BEES, strategy: 'bfs' });
    expect(at('/3').relevance).toBeGreaterThan(at('/4').relevance as number);
    expect(at('/4').relevance).toBeGreaterThan(0);
    expect(at('/12').relevance).toBe(0);
  });

  test('a page gets a summary, keywords and a language without any topic', async () => {
    const french = '<p>Les abeilles vivent dans une ruche et produisent du miel pendant toute la belle saison.</p>';
    const site = await serve({
      '/': `<title>Bees</title><nav>${anchors('/fr', '/zh')}</nav>${HIVE}`,
      '/fr': french,
      '/zh': '<html lang="en"><p>蜜蜂住在蜂巢里，整个夏天都在酿蜜。</p>',
    });
    const { at, status } = await crawlSite(site, ONE_BY_ONE);
    expect(at('/').summary).toContain('A honey bee colony stores honey in wax combs.');
    expect(at('/').keywords?.slice(0, 2)).toEqual(['bee', 'honey']);
    expect(['/', '/fr', '/zh'].map((path) => at(path).language)).toEqual(['en', 'fr', 'zh']);
    expect([at('/').relevance, status.harvestRate]).toEqual([undefined, undefined]);
  });

  test('a score is the sum of its stored parts', async () => {
    const site = await serve({ '/': doc('home', link('/hive', 'Honey bees')), rest: anyPage });
    const stored = openCrawl((await crawlSite(site, BEES)).dir);
    const { score, scoreParts } = stored.explain(site.url('/hive'));
    stored.close();
    expect(scoreParts.anchor).toBeGreaterThan(0);
    expect(Object.values(scoreParts).reduce((sum, part) => sum + part)).toBeCloseTo(score, 2);
  });

  test('the harvest rate counts each page once, as it was last read', async () => {
    const site = await serve({
      '/': doc('home', anchors('/a', '/b', '/c')),
      '/a': doc('bees', HIVE),
      '/b': ({ nth }) => doc('b', nth > 1 ? HIVE : ''),
      '/c': doc('c'),
    });
    const { dir, status } = await crawlSite(site, BEES);
    expect(status.harvestRate).toBe(0.25);
    expect((await command('status', dir)).stdout).toContain('Harvest rate: 25%');
    expect((await recrawl(dir).finished).harvestRate).toBe(0.5);
    expect(resultsOf(dir, site).saved).toHaveLength(4);
  });
});
