import { expect, test } from 'vitest';
import { crawlSite } from '../rig/dowser.js';
import { type Asked, anchors, anyPage, doc, numbered, prose, serve } from '../rig/site.js';

/** The budget only ends a crawl that has fallen into its trap. */
const HTTP = { render: 'never', maxPages: 400 } as const;
const bare = (body: string) => `<!doctype html><title>Site</title>${body}`;
const numberIn = ({ url }: Pick<Asked, 'url'>) => Number(/-?\d+$/.exec(url.href)?.[0]);

test('a path that repeats itself ends as a trap', async () => {
  const site = await serve({
    '/': doc('home', anchors('/x/')),
    rest: ({ url }) => doc(url.pathname, anchors('again/')),
  });
  const crawl = await crawlSite(site, HTTP);
  expect(crawl.at('/x/again/again/again/again/').reason).toBe('trap');
});

test('relative links on a page that answers every path are given up', async () => {
  const site = await serve({ rest: doc('shell', anchors('news/', 'shop/', 'about/')) });
  expect((await crawlSite(site, HTTP)).status.phase).toBe('complete');
  expect(site.seen.length).toBeLessThan(20);
});

test('a query that grows with the same content ends', async () => {
  const site = await serve({
    '/': doc('home', anchors('/list?all')),
    '/list': ({ url }) =>
      doc('list', `<nav>${anchors(['red', 'big', 'new'].map((each) => `${url.search}&${each}=1`))}</nav>`),
  });
  expect((await crawlSite(site, HTTP)).status.phase).toBe('complete');
  expect(site.paths(/^\/list/).length).toBeLessThan(60);
});

test('an empty calendar ends in both directions, though its months have names', async () => {
  const month = (asked: Asked) => {
    const at = numberIn(asked);
    const name = new Date(2020, at).toLocaleDateString('en', { month: 'long', year: 'numeric' });
    const days = numbered('', 31).join(' ');
    return bare(
      `<h1>${name}</h1><p>${days}</p><p>Nothing planned.</p><a href="${at - 1}">Back</a><a href="${at + 1}">On</a>`,
    );
  };
  const site = await serve({ '/': doc('home', anchors('/month/0')), rest: month });
  const { status, records } = await crawlSite(site, HTTP);
  expect(status.phase).toBe('complete');
  expect(records.find(({ reason }) => reason === 'low-yield')?.message).toContain('had nothing new');
  expect(site.paths(/^\/month/).length).toBeLessThan(50);
});

test('a long archive is crawled whole, across its empty stretches', async () => {
  const page = (asked: Asked) => {
    const at = numberIn(asked);
    return bare(
      `<h1>Page ${at}</h1><p>${at % 30 ? 'No posts.' : prose(at)}</p>${at < 149 ? `<a href="${at + 1}">Older</a>` : ''}`,
    );
  };
  const site = await serve({ '/': doc('home', anchors('/archive/0')), rest: page });
  expect((await crawlSite(site, HTTP)).saved).toHaveLength(151);
});

test('pages that differ only in a number are all visited when a real page lists them', async () => {
  const site = await serve({
    '/': doc('home', anchors(numbered('/room/', 90))),
    rest: (asked) => bare(`Room ${numberIn(asked)}`),
  });
  expect((await crawlSite(site, HTTP)).saved).toHaveLength(91);
});

test('lists of bare numbers go on for as long as what they list is new', async () => {
  const list = (asked: Asked) => {
    const at = numberIn(asked);
    return bare(`${at < 69 ? `<a href="/list?page=${at + 1}">Next</a>` : ''} <a href="/case/${at}">Case ${at}</a>`);
  };
  const site = await serve({ '/': doc('home', anchors('/list?page=0')), '/list': list, rest: anyPage });
  const { saved } = await crawlSite(site, { ...HTTP, strategy: 'dfs', concurrency: 1 });
  expect(saved.filter((path) => path.startsWith('/case'))).toHaveLength(70);
});

test.for(['PHPSESSID', 'visit'])('a session id named %s does not multiply the pages', async (name) => {
  const paths = numbered('/p', 12);
  let sessions = 0;
  const page = ({ url }: Asked) => {
    const token = `f3a9c${1000 + sessions++}`;
    return doc(url.pathname, paths.map((path) => `<a href="${path}?${name}=${token}">${path}</a>`).join(' '));
  };
  const site = await serve({ rest: page });
  const { status, saved } = await crawlSite(site, { ...HTTP, concurrency: 1 });
  expect([status.phase, saved.length]).toEqual(['complete', 13]);
  expect(site.paths(/^\/p/).length).toBeLessThanOrEqual(30);
});

test('an id that looks like a token is kept, even after some gave the same page', async () => {
  const ids = numbered('ab12cd', 10);
  const site = await serve({
    '/': doc('home', anchors(ids.map((id) => `/item?id=${id}`))),
    '/item': (asked) => (numberIn(asked) < 4 ? doc('Sold out') : anyPage(asked)),
  });
  expect((await crawlSite(site, { ...HTTP, concurrency: 1 })).saved).toHaveLength(8);
});
