// Each rule that discards or fails a page, from both sides.
import { expect, test } from 'vitest';
import { differsOnlyByLoad } from '../../dist/dedup/duplicates.js';
import type { PageCapture } from '../../dist/model.js';
import { classify } from '../../dist/pipeline/classify.js';
import { divertedTo, isGone } from '../../dist/recrawl/absence.js';
import { impossibleUrlBeside, matchedNotFound } from '../../dist/verdicts/not-found.js';
import { pageAt, SITE } from '../rig/canned.js';
import { doc, prose } from '../rig/site.js';

const PASSWORD = '<form method="post"><input name="u"><input type="password"><button>Enter</button></form>';
const EMAIL = '<form method="post"><input type="email"><button>Continue</button></form>';
const entry = (heading: string, more = '') =>
  `<title>${heading}</title><main><h1>${heading}</h1><p>${prose(1, 40)}</p>${more}</main>`;
const failed = (url: string, status: number) => ({
  diagnostics: { console: [], waitedFor: [], failedRequests: [{ url, error: `HTTP ${status}`, status }] },
});

type Case = [name: string, verdict: string, html: string, more?: Partial<PageCapture> & { linked?: string }];

test.for<Case>([
  ['a challenge with a status', 'blocked', '<title>Just a moment...</title><p>Wait', { status: 403 }],
  [
    "a challenge with a vendor's mark",
    'blocked',
    '<title>Just a moment...</title><p>Wait<script>_cf_chl_opt={}</script>',
  ],
  ['a challenge and nothing else', 'blocked', '<p>Please verify you are human.'],
  ['a help entry on challenges', 'save', entry('Security check', '<p>Tick the box to confirm you are human.')],
  ["an ordinary page with a vendor's script", 'save', entry('Shop', '<script src="/_Incapsula_Resource"></script>')],
  ['HTTP 401', 'blocked', 'Who are you?', { status: 401 }],
  ['a redirect to a sign-in page', 'blocked', `<p>Hello${PASSWORD}`, { url: `${SITE}/login?next=/page` }],
  [
    'a redirect to a form that asks for the address first',
    'blocked',
    `<h1>Sign in</h1>${EMAIL}`,
    { url: `${SITE}/in` },
  ],
  [
    'a redirect to a form that asks for a phone number first',
    'blocked',
    '<h1>登录</h1><form><input name="mobile"><button>下一步</button></form>',
    { url: `${SITE}/passport?next=/page` },
  ],
  ['a page with a form for a call back', 'save', entry('联系我们', '<form><input type="tel"></form>')],
  ['a sign-in form in place of the page', 'blocked', `<h1>用户登录</h1>${PASSWORD}`],
  ['a demand to sign in and nothing else', 'blocked', `<h1>Report</h1><p>Log in to read this article.${PASSWORD}`],
  [
    'a sign-in page that was linked as such',
    'save',
    `<h1>Sign in</h1>${PASSWORD}`,
    { url: `${SITE}/login`, linked: '/login' },
  ],
  [
    'a sign-in page that a parameter of its link names',
    'save',
    `<h1>Sign in</h1>${PASSWORD}`,
    { url: `${SITE}/w?title=Special:UserLogin`, linked: '/w?title=Special:UserLogin' },
  ],
  [
    'a page with a sign-in box in its header',
    'save',
    `<header>${PASSWORD}</header>${entry('Photo', '<p>Please log in to continue the thread.')}`,
  ],
  ['a redirect to such a page', 'save', `<header>${PASSWORD}</header>${entry('Photo')}`, { url: `${SITE}/photo` }],
  ['a page with a newsletter form', 'save', entry('Welcome back', EMAIL)],
  [
    'a guest book whose form has a captcha',
    'save',
    '<h1>Guests</h1><form><label>Prove you are human <input></label><textarea></textarea></form>',
  ],
  ['a poll with a captcha', 'save', '<h1>Poll</h1><p>Otter or beaver?<p>Confirm you are not a robot <input>'],
  ['a challenge under the name of its site', 'blocked', '<h1>Weir Times</h1><p>Checking your browser.'],
  [
    'a brief page after a sign-in box',
    'save',
    `<title>Hours | Mill</title><h2>Log in</h2>${PASSWORD}<h1>Hours</h1><p>We open at nine.`,
  ],
  [
    'a redirect to a long guide to signing in, with a newsletter form',
    'save',
    entry('Trouble with your account', `<p>${prose(2, 150)}${EMAIL}`),
    { url: `${SITE}/help/sign-in` },
  ],
  [
    "a sign-in page in place of an author's page",
    'blocked',
    `<h1>Sign in</h1>${PASSWORD}`,
    { url: `${SITE}/login`, linked: '/authors/wren' },
  ],
  ['"not found" and nothing else', 'soft-404', '<h1>Page not found</h1><p><a href="/">Home</a>'],
  [
    '"not found" where its own data is missing',
    'soft-404',
    doc('Manual', '<h1>404 - Not Found</h1>'),
    { url: `${SITE}/#/Guides/Gone`, ...failed(`${SITE}/Guides/Gone.md`, 404) },
  ],
  ['a help entry named "File not found"', 'save', entry('File not found')],
  ['such an entry with a missing picture', 'save', entry('File not found'), failed(`${SITE}/logo.png`, 404)],
  ['an app that shows only its error', 'blank', '<p>Something went wrong.', failed('http://api.test/data', 500)],
  [
    'a help entry on that error, with a tracker that fails',
    'save',
    entry('Something went wrong'),
    failed('http://ads.test/t.js', 500),
  ],
  ['an empty page', 'blank', '<div id="root"></div>'],
  ['a page with only a picture', 'save', '<img src="otter.jpg">'],
  ['noindex', 'robots', entry('Private', '<meta name="robots" content="noindex">')],
  ['noindex for another crawler', 'save', entry('Public'), { headers: { 'x-robots-tag': 'otherbot: noindex' } }],
])('%s: %s', ([, verdict, html, { linked = '/page', ...more } = {}]) => {
  const outcome = classify(pageAt('/page', html, more), { ignoreRobots: false, linkedUrl: SITE + linked, now: 0 });
  expect('reason' in outcome ? outcome.reason : outcome.kind).toBe(verdict);
});

test.for([
  ['/help/e13', '/help/X'],
  ['/help/e13.html', '/help/X.html'],
  ['/help/e13/', '/help/X/'],
  ['/item?kind=a&id=5', '/item?kind=a&id=X'],
  ['/#/Guides/Gone', '/#/Guides/X'],
  ['/', '/X'],
])('beside %s, %s cannot exist', ([path, impossible]) => {
  expect(impossibleUrlBeside(SITE + path).replace(/dowser-no-such[\w-]*/, 'X')).toBe(SITE + impossible);
});

test('a page that was sent to where unknown addresses are sent is not found', () => {
  const page = pageAt('/oops', entry('Page not found'));
  const sentTo = (to: string) =>
    ({ kind: 'redirect', fetchedBy: 'http', url: '', status: 302, headers: {}, to: SITE + to }) as const;
  expect(matchedNotFound(page, `${SITE}/lost`, sentTo('/oops?from=x'))?.reason).toBe('soft-404');
  expect(matchedNotFound(page, `${SITE}/lost`, sentTo('/'))).toBeUndefined();
});

test.for([
  ['a clock', 'Open. Made at 09:00:07 today', 'Open. Made at 10:15:01 today', 'Open. Made at 10:15:02 today', true],
  ['a counter in Chinese', '水獭。阅读12次', '水獭。阅读40次', '水獭。阅读41次', true],
  ['a clock and a town', 'Saltby. Made at 09:00:07', 'Eastwick. Made at 10:15:01', 'Eastwick. Made at 10:15:02', false],
  ['a counter and a name in Chinese', '河狸。阅读12次', '水獭。阅读40次', '水獭。阅读41次', false],
  ['a clock and a missing line', 'A. B. C. At 09:00:07', 'A. C. At 10:15:01', 'A. C. At 10:15:02', false],
  ['a stamp that stays', 'Printed at 09:00', 'Printed at 09:01', 'Printed at 09:01', false],
] as const)('pages that differ in %s', ([, original, first, second, isDuplicate]) => {
  const page = (mainText: string) => ({ title: 'Story', mainText });
  expect(differsOnlyByLoad(page(original), page(first), page(second))).toBe(isDuplicate);
});

test('a page is gone if it says so, and not if it could not be checked', () => {
  const failing = (reason: 'http-error' | 'blocked' | 'network', status: number | null) =>
    isGone({ state: 'failed', reason, status });
  expect([failing('http-error', 404), failing('http-error', 410)]).toEqual([true, true]);
  expect([failing('http-error', 500), failing('blocked', 200), failing('network', null)]).toEqual([
    false,
    false,
    false,
  ]);
  const sent = (status: number) =>
    divertedTo({ state: 'discarded', status, finalUrl: 'http://sso.test/in?next=a' }, { finalUrl: `${SITE}/a` });
  expect([sent(302), sent(301)]).toEqual(['http://sso.test/in', undefined]);
});
