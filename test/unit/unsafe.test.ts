import { expect, test } from 'vitest';
import { declaredWrite } from '../../dist/fetch/tab/paused-request.js';
import { isOpaque } from '../../dist/urls/opaque-values.js';
import { CrawlSession } from '../../dist/verdicts/session.js';
import { unsafeLinkBecause } from '../../dist/verdicts/unsafe.js';
import { pageAt, SITE } from '../rig/canned.js';
import { doc } from '../rig/site.js';

const KEY = '9f3c1e7ab45d02c8';
const COMMIT = 'c41d7e09b2aa63f5518e0c7d94b3f26a0e8d1b57';

function visitor() {
  const session = new CrawlSession();
  session.noteCookies([{ name: 'visit', value: '1' }]);
  return session;
}
const member = () => new CrawlSession({ hasCredentials: true });
const link = (href: string, text: string, more = '') => `<a href="${href}" ${more}>${text}</a>`;
const rows = (make: (n: number) => string) => [1, 2, 3].map(make).join(' ');

/** The paths of a page's links that the session would not follow. */
function refusedOn(body: string, session = member(), path = '/page') {
  const { content, url } = pageAt(path, doc('A page', link('/', 'Home') + body));
  session.notePage({ ...content, url });
  const refused = content.links.filter((each) => unsafeLinkBecause(new URL(each.url), each, session));
  return refused.map((each) => each.url.slice(SITE.length));
}

test.for<[path: string, label: string | undefined, withNothing: boolean, withCookies: boolean, signedIn: boolean]>([
  ['/account/logout', 'Log out', true, true, true],
  ['/logout', '', true, true, true],
  ['/logout', 'Leaving the service', false, true, true],
  ['/bye', '退出登录', false, true, true],
  ['/docs/api/logout', 'Logout', false, false, true],
  ['/docs/api/logout.html', 'Logout', false, false, false],
  ['/docs/api/logout', 'How sessions end', false, false, false],
  ['/items/7/delete', 'Delete item', true, true, true],
  ['/items/7/delete', 'A story about deleting', false, true, true],
  ['/admin/articles/12/delete', 'Delete', true, true, true],
  ['/wiki/otters/delete', 'Delete', false, false, true],
  ['/admin/delete.html?id=4', 'Delete', true, true, true],
  ['/docs/sql/delete', 'The DELETE statement', false, false, false],
  ['/docs/16/sql/delete.html', 'DELETE', false, false, false],
  ['/list.php?id=4&m=2', '删除', false, false, true],
  ['/topic.php?t=4', 'Remove duplicate rows in SQL', false, false, false],
  ['/post?id=7&action=upvote', '▲', true, true, true],
  ['/vote/2028', 'Vote', true, true, true],
  ['/vote/2028', 'The 2028 ballot explained', false, false, false],
  ['/vote/2028', undefined, false, false, false],
  ['/services/trash?lang=es', 'Trash collection', false, false, false],
  ['/cart/add?id=7', '加入购物车', true, true, true],
  ['/tree.php?action=tree_up&id=3', '上移', false, false, true],
  ['/tools.php?do=rebuildCache', 'Cache neu aufbauen', false, false, true],
  ['/admin/plugins/mail/disable', 'Aus', false, false, true],
  ['/users/7/ban', 'Sperren', false, false, true],
  ['/wiki.php?id=otters&do=index', 'Sitemap', false, false, false],
  ['/wiki.php?id=otters&action=history&start=20', 'History', false, false, false],
  ['/guide/update', 'Update', false, false, false],
  ['/stories/7', 'Delete this story', false, false, false],
  ['/edit.php?post=7&_wpnonce=1a2b3c4d5e', 'Épingler', false, true, true],
  ['/liste?annonce=7', 'Un vélo', false, false, false],
  [`/index.php?action=zurueck&token=${KEY}`, 'zurücksetzen', false, false, true],
  [`/files/minutes.pdf?token=${KEY}`, 'Minutes', false, false, false],
  [`/rows?page_token=${KEY}`, 'Next', false, false, false],
])('%s, labelled %j, is unsafe: %s; with cookies: %s; signed in: %s', ([path, text, ...expected]) => {
  const evidence = text === undefined ? undefined : { text };
  const sessions = [new CrawlSession(), visitor(), member()];
  expect(sessions.map((each) => Boolean(unsafeLinkBecause(new URL(path, SITE), evidence, each)))).toEqual(expected);
});

test.for([
  ['a hidden field', `<input type=hidden name=k value=${KEY}>`, `/do?x=${KEY}`],
  ['a meta tag, and in the path', `<meta name=k content=${KEY}>`, `/do/7/${KEY}`],
  ["a hidden field's name", `<input type=hidden name=${KEY} value=1>`, `/do?${KEY}=1`],
  ['a hidden field, after a semicolon', `<input type=hidden name=k value=${KEY}>`, `/do?a=1;b=${KEY}`],
  ['a hidden field, and in a route', `<input type=hidden name=k value=${KEY}>`, `/page#/do?k=${KEY}`],
  ['a hidden field, escaped', `<input type=hidden name=k value="${KEY}+\\">`, `/do?k=${KEY}%2B%5C`],
])('a link is an action if its value also stands in %s', ([, markup, href]) => {
  expect(refusedOn(markup + link(href, '锁定') + link('/about?v=2', 'About'))).toEqual([href]);
});

test('a link is an action if it carries a cookie or a stored value', () => {
  const session = new CrawlSession({ hasCredentials: true, stored: [{ name: 'jwt', value: COMMIT }] });
  session.noteCookies([{ name: 'k', value: `${KEY}%3D` }]);
  const hrefs = [`/lock?x=${KEY}%3D`, `/lock?y=${COMMIT}`];
  expect(refusedOn(hrefs.map((href) => link(href, 'Sperren')).join(''), session)).toEqual(hrefs);
});

test('a value on some links to different targets marks them, on later pages too', () => {
  const session = member();
  const body = rows((n) => link(`/row/${n}`, `Row ${n}`) + link(`/i.php?row=${n}&do=pin&h=${KEY}`, 'закрепить'));
  expect(refusedOn(body, session)).toEqual([1, 2, 3].map((n) => `/i.php?row=${n}&do=pin&h=${KEY}`));
  expect(refusedOn(link(`/other?h=${KEY}`, 'Alone'), session, '/later')).toHaveLength(1);
});

test.for([
  ['a commit in paths', rows((n) => link(`/src/${COMMIT}/file${n}`, `File ${n}`))],
  [
    'a commit that the page shows',
    `<p>At ${COMMIT.slice(0, 8)}</p>${rows((n) => link(`/?f=${n}&at=${COMMIT}`, 'blob'))}`,
  ],
  [
    'a commit that a form holds and the page shows',
    `<input type=hidden name=head value=${COMMIT}>${link(`/commit/${COMMIT}`, COMMIT.slice(0, 10))}`,
  ],
  ["each row's own id", rows((n) => link(`/?a=log&h=${n}${KEY}`, 'log') + link(`/?a=tree&h=${n}${KEY}`, 'tree'))],
  [
    "each row's id in its form",
    rows((n) => `<input type=hidden name=id value=${n}${KEY}>${link(`/p/${n}${KEY}`, 'See')}`),
  ],
  ['one signature on several files', rows((n) => link(`/f/${n}.zip?sig=${KEY}`, 'Download'))],
  ['a long name', rows((n) => link(`/i.php?title=Special:RecentChanges&days=${n}`, `${n} days`))],
])('a member still follows %s', ([, body]) => {
  expect(refusedOn(body)).toEqual([]);
});

test("a member follows the value that reached the page, and one that is on every link of the site's", () => {
  const pager = rows((n) => link(`/list?folder=${KEY}&page=${n}`, `${n}`));
  expect(refusedOn(pager, member(), `/list?folder=${KEY}`)).toEqual([]);
  const session = member();
  const { content, url } = pageAt(
    '/',
    doc(
      'Home',
      rows((n) => link(`/part${n}?s=${KEY}`, `Part ${n}`)),
    ),
  );
  session.notePage({ ...content, url });
  expect(session.hasSecretIn(`${SITE}/part1?s=${KEY}`)).toBe(false);
});

test('a visitor with no account follows a repeated value, but no token against forgery', () => {
  const tracked = rows((n) => link(`/watch?v=${n}&list=${COMMIT}`, `Film ${n}`));
  const body = `<meta name=csrf-token content=${KEY}>${tracked}${link(`/like/7?t=${KEY}`, 'Gefällt mir')}`;
  expect(refusedOn(body, visitor())).toEqual([`/like/7?t=${KEY}`]);
});

test('a crawl with cookies is signed in once a page offers to sign out', () => {
  const body = link('/bye', 'Sign out') + rows((n) => link(`/pin?row=${n}&h=${KEY}`, 'pin'));
  expect(refusedOn(body, visitor())).toHaveLength(4);
  expect(refusedOn(body, new CrawlSession())).toEqual([]);
});

test('a member follows no link that asks to be confirmed', () => {
  const body =
    link('/a?n=1', '归档', `onclick="return confirm('?')"`) + link('/b', 'Archivieren', 'data-confirm=Sicher?');
  expect([refusedOn(body), refusedOn(body, visitor())]).toEqual([['/a?n=1', '/b'], []]);
});

test('tells machine-made values from words', () => {
  const made = [KEY, '550e8400-e29b-41d4-a716-446655440000', 'aB3dE9xQ', 'qwhzkdmxnvbtrpslcjfgya'];
  const written = [
    'Special:RecentChanges',
    'release-2024-notes',
    '2024-01-05T10:00',
    'internationalisation'.slice(1),
    'a1b2',
  ];
  expect([...made, ...written].filter(isOpaque)).toEqual(made);
});

test.for([
  [{ method: 'PATCH' }, 'PATCH'],
  [{ headers: { 'X-HTTP-Method-Override': 'put' } }, 'PUT'],
  [{ method: 'GET', url: `${SITE}/a?x=1&_method=DELETE` }, 'DELETE'],
  [{ postData: 'a=1&_method=delete' }, 'DELETE'],
  [{ postData: 'Content-Disposition: form-data; name="_method"\r\n\r\nPUT\r\n' }, 'PUT'],
  [{ postData: '{"_method": "PATCH"}' }, 'PATCH'],
  [{ headers: { 'X-HTTP-Method-Override': 'GET' } }, undefined],
  [{ postData: 'q=delete&payment_method=put' }, undefined],
] as const)('the request %j calls itself a write: %s', ([request, method]) => {
  expect(declaredWrite({ method: 'POST', url: `${SITE}/a`, headers: {}, ...request })).toBe(method);
});
