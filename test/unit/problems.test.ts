// What `dowser problems` reports, and the checks of outside links, on made-up answers.
import { Readable } from 'node:stream';
import { expect, test } from 'vitest';
import { LinkChecker } from '../../dist/crawl/link-checker.js';
import { Admission } from '../../dist/discovery/admission.js';
import { HostPace } from '../../dist/frontier/pace.js';
import { findingsOf } from '../../dist/query/problems/findings.js';
import { ProblemGroups } from '../../dist/query/problems/problem.js';
import { problemsOf } from '../../dist/query/problems/report.js';
import { Scope } from '../../dist/urls/scope.js';
import { type Answer, cannedCrawl, SITE } from '../rig/canned.js';
import { anchors, doc } from '../rig/site.js';

async function reportOn(pages: Record<string, Answer>) {
  const crawl = cannedCrawl({ retries: 0, strategy: 'bfs' });
  await crawl.run(({ href }) => pages[decodeURIComponent(href.replace(SITE, ''))] ?? 404);
  const { problems, notLookedAt } = await problemsOf(crawl.store);
  const found = problems.map(({ kind, url, pages }) =>
    decodeURIComponent(`${kind} ${url} on ${pages}`).replaceAll(SITE, ''),
  );
  return { found, notLookedAt };
}

test('a broken link is listed once with all its pages, also where they were not saved', async () => {
  const { found, notLookedAt } = await reportOn({
    '/': doc('home', anchors('/a', '/lost', '/private', '/hidden', 'http://other.test/')),
    '/a': doc('a', anchors('/lost')),
    '/private': 401,
    '/hidden': doc('hidden', anchors('/lost-too'), '<meta name="robots" content="noindex">'),
  });
  expect(found).toEqual(['broken-link /lost on /,/a', 'broken-link /lost-too on /hidden']);
  expect(notLookedAt[0]).toBe('Images, and 1 outside link: crawl with --audit');
});

test('an anchor is broken only if its page is known to lack it', async () => {
  const fine = ['#', '#top', '#own', '/a#安装', '/a#old', '/a#:~:text=x', '/a#tab=2', '/moved#old', '/lost#x'];
  const { found, notLookedAt } = await reportOn({
    '/': doc(
      'home',
      `<p id="own"></p><a href="#menu" role="button">m</a>${anchors(fine, '#no', '/a#没有', '/moved#no', '/app#drawn')}`,
    ),
    '/a': doc('a', '<h2 id="安装">安装</h2><a name="old"></a>'),
    '/moved': { to: '/a' },
    '/app': doc('app', '<script src="/app.js"></script>'),
  });
  expect(found.filter((each) => each.includes('anchor')).sort()).toEqual([
    'broken-anchor /#no on /',
    'broken-anchor /a#没有 on /',
    'broken-anchor /moved#no on /',
  ]);
  expect(notLookedAt).toContain('1 anchor in pages that were cut short, or read without their scripts');
});

test('a parameter of a hash route is an anchor only on a site that uses it so', async () => {
  const guide = doc('guide', '<h2 id="setup">Setup</h2>');
  const routes = ['#/guide', '#/guide?id=setup', '#/guide?id=gone', '#/guide?theme=dark'];
  const site = Object.fromEntries(routes.map((route) => [`/${route}`, guide]));
  const { found } = await reportOn({ ...site, '/': doc('home', anchors(routes)) });
  expect(found).toEqual(['broken-anchor /#/guide?id=gone on /']);
});

test('errors have one cause if they differ only in ids, or in the page that holds an inline script', () => {
  const groups = new ProblemGroups();
  for (const [index, url] of [`${SITE}/a`, `${SITE}/b`].entries()) {
    const console = [
      { level: 'exception', text: 'TypeError: x is null\n    at f (page)', source: { url, line: 9 + index } },
      { level: 'exception', text: 'Error: no', source: { url: `${SITE}/app.js`, line: 1 + index } },
      { level: 'error', text: `order ${index}7f not found` },
      { level: 'warning', text: 'old API' },
    ];
    const failedRequests = [{ url: `${SITE}/data?_=${index}`, error: 'HTTP 500' }];
    for (const finding of findingsOf(
      { url, cutShort: `${index} controls` },
      { console, failedRequests, waitedFor: [] },
    ))
      groups.add(finding, { url });
  }
  expect(groups.list().map(({ kind, message, pages }) => [kind, message, pages.length])).toEqual([
    ['script-error', 'TypeError: x is null', 2],
    ['script-error', 'Error: no', 1],
    ['script-error', 'Error: no', 1],
    ['incomplete', '0 controls', 2],
    ['failed-request', 'HTTP 500', 2],
    ['console-error', 'order 07f not found', 2],
  ]);
});

function checkerOver(answers: Record<string, [status: number, headers?: object][]>, robots = '') {
  let now = 0;
  const asked: [path: string, at: number][] = [];
  const pace = new HostPace(0);
  const answer = (url: string, status: number, headers = {}, body = '') =>
    ({ url, status, headers, body: Readable.from([Buffer.from(body)]) }) as never;
  const admission = new Admission(new Scope('host', [SITE]), { include: [], exclude: ['/skip'], allowUnsafe: false });
  const checker = new LinkChecker(
    {
      client: {
        follow: async (url) => answer(url, 200, {}, robots),
        async get(url) {
          const { pathname } = new URL(url);
          asked.push([pathname, now]);
          const [status, headers] = answers[pathname]?.shift() ?? [200];
          return answer(url, status, headers);
        },
      },
      frontier: { reserveTurn: () => pace.reserve(now) - now, slowDown: (_host, how) => void pace.slowDown(how) },
      admission,
      safety: { refuse: (_link, address) => admission.refuseUnsafe(new URL(address), { text: '' }) },
      clock: {
        now: () => now,
        async sleep(ms) {
          now += Math.max(0, ms);
        },
      },
      signal: new AbortController().signal,
    },
    { timeout: 1000, retries: 1, ignoreRobots: false },
  );
  const check = (...paths: string[]) =>
    Promise.all(paths.map(async (path) => (await checker.check({ finalUrl: `http://other.test${path}` })).outcome));
  return { check, asked };
}

test("outside links are asked for once, at the host's pace, and never where a rule forbids it", async () => {
  const { check, asked } = checkerOver(
    {
      '/moved': [[301, { location: '/gone' }]],
      '/gone': [[404]],
      '/shy': [[403]],
      '/sly': [[302, { location: '/no' }]],
    },
    'User-agent: *\nDisallow: /no\nCrawl-delay: 2',
  );
  const paths = ['/app#/a', '/app#/b', '/moved', '/gone', '/shy', '/sly', '/no', '/skip', '/logout'];
  expect(await check(...paths)).toEqual(['ok', 'ok', 'broken', 'broken', ...Array(5).fill('unknown')]);
  expect(asked).toEqual(['/app', '/moved', '/gone', '/shy', '/sly'].map((path, index) => [path, 2000 * (index + 1)]));
});

test('a host that asks for a pause gets it, and one that goes on asking is left alone', async () => {
  const busy = [429, { 'retry-after': '5' }] as [number, object];
  const { check, asked } = checkerOver({ '/a': [busy], '/b': [busy, busy] });
  expect(await check('/a', '/b', '/c')).toEqual(['ok', 'unknown', 'unknown']);
  expect(asked.join(' ')).toBe('/a,0 /a,5000 /b,5000 /b,10000');
});

test("an anchor is found under the prefix that its page's headings show, if a script can resolve that", async () => {
  const headings = '<h2 id="user-tides"><a href="#tides">§</a> Tides</h2><h2 id="user-winds">Winds</h2>';
  const { found } = await reportOn({
    '/': doc('home', anchors('/scripted#winds', '/plain#winds')),
    '/scripted': doc('scripted', `${headings}<script src=a.js></script>`),
    '/plain': doc('plain', headings),
  });
  expect(found.toSorted()).toEqual(['broken-anchor /plain#tides on /plain', 'broken-anchor /plain#winds on /']);
});
