import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { type Answer, type CannedSite, cannedCrawl, pageAt, SITE } from '../rig/canned.js';
import { anchors, anyPage, doc, numbered } from '../rig/site.js';

const PATHS = numbered('/p', 20);
const ALL = ['/', ...PATHS].sort();
const healthy = (url: URL): Answer => (url.pathname === '/' ? doc('home', anchors(PATHS)) : anyPage({ url }));

/** Healthy for its first eight answers. */
function thenAlways(answer: (url: URL) => Answer): CannedSite {
  let answers = 0;
  return (url) => (answers++ < 8 ? healthy(url) : answer(url));
}

const withLost = (url: URL, html: string, path: string) =>
  pageAt(url.href, html, { lost: { url: SITE + path, error: 'HTTP 500', status: 500 }, cutShort: `${path} failed` });
const errorView = (url: URL) => withLost(url, '<p>Please try again later.', `/api${url.pathname}`);

const FORM = '<h1>Sign in</h1><form method="post"><input type="email"><button>Continue</button></form>';
const CLOSED = '<title>Sorry</title><p>We are closed for the afternoon.';

test.for<[string, (url: URL) => Answer]>([
  ['refuses connections', () => 'reset'],
  ['answers 503', () => 503],
  ['answers 500', () => 500],
  ['answers 403', () => 403],
  [
    'sends every address to a sign-in form',
    ({ pathname }) => (pathname === '/in' ? FORM : { to: `/in?next=${pathname}` }),
  ],
  ['sends every address to another host', () => ({ to: 'http://elsewhere.test/x' })],
  ['sends every address to one notice', ({ pathname }) => (pathname === '/sorry' ? CLOSED : { to: '/sorry' })],
  ['shows one notice at every address', () => CLOSED],
  ['shows a notice with an id and the address', ({ pathname }) => `${CLOSED}<p>${pathname} (${randomUUID()})`],
  ['answers 404', () => 404],
  ['cannot load its data', errorView],
])('a site that %s keeps its URLs waiting, and the next run saves them', async ([, answer]) => {
  for (const atOnce of [1, 4]) {
    const crawl = cannedCrawl();
    expect(await crawl.run(thenAlways(answer), atOnce)).toEqual([SITE]);
    expect([crawl.paths().length, crawl.paths('waiting').length]).toEqual([8, 13]);
    expect(await crawl.run(healthy, atOnce)).toEqual([]);
    expect(crawl.paths()).toEqual(ALL);
    for (const path of PATHS) expect(crawl.at(path)?.title).toBe(`page ${path}`);
  }
});

test('an outage of a minute is waited out, at no cost to any page', async () => {
  const crawl = cannedCrawl({ retries: 1 });
  expect(await crawl.run((url, _nth, now) => (now > 8 && now < 60_000 ? 502 : healthy(url)))).toEqual([]);
  expect(crawl.paths()).toEqual(ALL);
  expect(crawl.asked.length).toBeLessThan(50);
});

test('an outage that begins at the last page keeps that page waiting', async () => {
  const crawl = cannedCrawl();
  expect(await crawl.run((url, _nth, now) => (now > 20 ? 503 : healthy(url)))).toEqual([SITE]);
  expect([crawl.paths('waiting').length, crawl.paths('failed')]).toEqual([1, []]);
});

test('a dead host holds up no other', async () => {
  const other = 'http://other.test';
  const crawl = cannedCrawl({ seeds: [SITE, other], delay: 100 });
  const dying = thenAlways(() => 'reset');
  let lastAt = 0;
  const outOfReach = await crawl.run((url, nth, now) => {
    if (url.origin === SITE) return dying(url, nth, now);
    lastAt = now;
    return url.pathname === '/' ? doc('other', anchors(PATHS)) : doc(url.href);
  });
  expect(outOfReach).toEqual([SITE]);
  expect(crawl.paths().filter((path) => path.startsWith(other))).toHaveLength(21);
  expect(lastAt).toBeLessThan(2500);
});

test.for<[string, (url: URL) => Answer, string]>([
  ['answer 500', () => 500, 'http-error'],
  ['answer 503', () => 503, 'http-error'],
  ['are for members', ({ pathname }) => ({ to: `/in?next=${pathname}` }), 'blocked'],
  ['have been merged', () => ({ to: '/' }), 'duplicate'],
])('pages that %s on a site that is up are no outage', async ([, answer, reason]) => {
  const crawl = cannedCrawl();
  const site: CannedSite = (url) =>
    url.pathname === '/in' ? FORM : /^\/p1\d/.test(url.pathname) ? answer(url) : healthy(url);
  expect(await crawl.run(site)).toEqual([]);
  expect(crawl.paths()).toHaveLength(11);
  expect(PATHS.slice(10).map((path) => crawl.at(path)?.reason)).toEqual(Array(10).fill(reason));
});

test('a healthy site is asked for each page once', async () => {
  const crawl = cannedCrawl();
  await crawl.run(healthy, 4);
  expect(crawl.asked.toSorted()).toEqual(ALL);
});

test('one brief page under many queries is no outage, though it was saved with more text than it shows now', async () => {
  const brief = '<title>Stdout</title><p>Gives a handle to the standard output.';
  const themes = numbered('/brief?theme=', 6);
  const crawl = cannedCrawl();
  const site: CannedSite = (url, nth) => {
    if (url.pathname === '/') return doc('home', anchors('/brief'));
    return url.search || nth > 1 ? brief : `${brief}<p>Settings${anchors(themes)}`;
  };
  expect(await crawl.run(site)).toEqual([]);
  expect(crawl.paths('waiting')).toEqual([]);
});

test('a page whose data fails once is asked for again', async () => {
  const crawl = cannedCrawl();
  await crawl.run((url, nth) => (url.pathname === '/p4' && nth === 1 ? errorView(url) : healthy(url)));
  expect(crawl.at('/p4')).toMatchObject({ state: 'done', title: 'page /p4' });
  expect(crawl.at('/p4')?.cutShort).toBeUndefined();
});

test('pages whose own data stays down are marked or failed, and none is a duplicate', async () => {
  const crawl = cannedCrawl();
  const broken = ['/p4', '/p9', '/p14'];
  await crawl.run((url) => (broken.includes(url.pathname) ? errorView(url) : healthy(url)));
  expect(broken.map((path) => crawl.at(path)?.cutShort ?? crawl.at(path)?.reason)).toEqual([
    '/api/p4 failed',
    'blank',
    'blank',
  ]);
});

test('a counter that is broken on every page is no outage, and soon costs no retries', async () => {
  const crawl = cannedCrawl({ delay: 1000 });
  expect(await crawl.run((url) => withLost(url, healthy(url) as string, '/count'))).toEqual([]);
  expect(crawl.paths()).toEqual(ALL);
  expect(crawl.asked.length).toBeLessThan(1.5 * ALL.length);
});

test('a maintenance notice that has gone before it can be checked is not kept', async () => {
  const crawl = cannedCrawl();
  await crawl.run((url, nth) =>
    url.pathname === '/p4' && nth === 1 ? '<title>Maintenance</title>Soon' : healthy(url),
  );
  expect(crawl.at('/p4')?.title).toBe('page /p4');
});

test('a brief page about maintenance, numbered pages and dead links are no outage', async () => {
  const crawl = cannedCrawl();
  const site: CannedSite = (url) => {
    if (url.pathname === '/p4') return '<title>Boat maintenance</title>Scrape the hull.';
    if (/^\/p[5-9]/.test(url.pathname)) return `<title>Order</title>Order 100000${url.pathname.slice(2)} has left.`;
    return /^\/p1\d/.test(url.pathname) ? 404 : healthy(url);
  };
  expect(await crawl.run(site)).toEqual([]);
  expect([crawl.paths().length, crawl.paths('failed').length]).toEqual([11, 10]);
});
