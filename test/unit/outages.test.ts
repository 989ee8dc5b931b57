import { expect, test } from 'vitest';
import { type Answer, type CannedSite, cannedCrawl, SITE } from '../rig/canned.js';
import { anchors, anyPage, doc, numbered } from '../rig/site.js';

const PATHS = numbered('/p', 20);
const ALL = ['/', ...PATHS].sort();
const healthy = (url: URL): Answer => (url.pathname === '/' ? doc('home', anchors(PATHS)) : anyPage({ url }));

/** Healthy for its first eight answers. */
function thenAlways(answer: (url: URL) => Answer): CannedSite {
  let answers = 0;
  return (url) => (answers++ < 8 ? healthy(url) : answer(url));
}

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
