// --sign-in.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { text as bodyOf } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';
import Zip from 'adm-zip';
import { expect, test } from 'vitest';
import { get, resume } from '../../dist/index.js';
import { startRedis, startWorker } from '../cluster/rig.js';
import { crawlSite, resultsOf, scratch, startCommand } from '../rig/dowser.js';
import { anchors, doc, js, movedTo, numbered, serve, text } from '../rig/site.js';
import { CREDENTIALS, FORM, PASSWORD, PATHS, serveMembers, signInPage } from './members.js';

const titles = ({ at }) => PATHS.map((path) => at(path).title);
const ALL = PATHS.map((path) => `members ${path}`);

test('signs in again when the session ends, and repeats the pages that met the form', async () => {
  const site = await serveMembers({ pagesPerSession: 5, wall: () => signInPage(FORM) });
  expect(titles(await crawlSite(site, site.account))).toEqual(ALL);
  expect(site.passwords.length).toBeGreaterThan(1);
  expect(site.paths(/logout|search/)).toEqual([]);
});

test('a form in two steps, behind a tab, signs in once for all workers of a cluster', async () => {
  const first = `<form method=post action=/in hidden id=f><input name=user placeholder=邮箱><button>下一步</button></form>`;
  const site = await serveMembers({ form: `<p>扫码登录</p><span onclick="f.hidden = false">账号登录</span>${first}` });
  const redis = await startRedis();
  await Promise.all(['one', 'two'].map((name) => startWorker(redis.url, { name, concurrency: 1 })));
  const crawled = await crawlSite(site, { ...site.account, redis: redis.url, render: 'always' });
  expect(titles(crawled)).toEqual(ALL);
  expect(site.passwords).toEqual([PASSWORD]);
});

test('an app that keeps its token in sessionStorage is crawled from its form alone', async () => {
  const tokens = new Map<string, number>();
  const app = `<title>app</title><div id=root></div>${js(`async function draw() {
      const answer = await fetch('/api' + location.pathname, { headers: { token: sessionStorage.token } });
      if (answer.ok) return (root.innerHTML = await answer.text());
      history.replaceState(0, '', '/login');
      root.innerHTML = '<input id=a type=email><input id=b type=password><div role=button id=go>Log in</div>';
      go.onclick = async () => {
        sessionStorage.token = await (await fetch('/token', { method: 'POST', body: b.value })).text();
        history.replaceState(0, '', '/');
        draw();
      };
    } draw()`)}`;
  const site = await serve({
    '/token': async ({ request, nth }) => {
      if ((await bodyOf(request)) === PASSWORD) tokens.set(`t${nth}`, 6);
      return text(`t${nth}`);
    },
    rest({ url: { pathname }, request }) {
      if (!pathname.startsWith('/api')) return app;
      const left = tokens.get(String(request.headers.token));
      if (!left || pathname === '/api/login') return { status: 401 };
      tokens.set(String(request.headers.token), left - 1);
      return doc(`members ${pathname.slice(4)}`, anchors(PATHS));
    },
  });
  const { at } = await crawlSite(site, { seeds: [], signIn: site.url('/login'), credentials: CREDENTIALS });
  expect(PATHS.map((path) => at(path).headings?.[0])).toEqual(ALL);
});

test('pages that are closed to the account cost few sign-ins, also with --render never', async () => {
  const site = await serveMembers({ links: numbered('/staff', 6) });
  const crawled = await crawlSite(site, { ...site.account, render: 'never' });
  expect(titles(crawled)).toEqual(ALL);
  expect(crawled.saved).toEqual(PATHS);
  expect(site.passwords.length).toBeLessThanOrEqual(3);
});

test('a password that stops working is tried once, and the pages wait for resume', async () => {
  const site = await serveMembers({ pagesPerSession: 5, sessions: 1 });
  const out = join(scratch(), 'crawl');
  const options = { ...site.account, out, render: 'never', retries: 0 } as const;
  await expect(crawlSite(site, options)).rejects.toThrow(/cannot sign in again.*incorrect.*dowser resume/);
  expect(site.passwords).toHaveLength(2);
  expect(resultsOf(out, site).records.filter(({ state }) => state === 'failed')).toEqual([]);
});

test.each([
  ['the form comes back', undefined, /not accepted; the site says "That password is incorrect."/],
  ['the site sends it to a public page', movedTo('/public'), /not accepted; the site says "用户名或密码错误"/],
  ['the site answers 401', { status: 401, body: 'no' }, /HTTP 401/],
  ['the site asks for a code', '<form><input name=otp><button>Go</button></form>', /asks for a code.*dowser login/],
])('a wrong password is sent once, and named, when %s', async (_how, refusal, message) => {
  const site = await serveMembers({ refusal, routes: { '/public': doc('public', '<p>用户名或密码错误</p>') } });
  await expect(crawlSite(site, { ...site.account, credentials: 'wren:guess' })).rejects.toThrow(message);
  expect(site.passwords).toEqual(['guess']);
});

test("another site's form in a frame is not given the credentials", async () => {
  const other = await serveMembers();
  const site = await serve({ rest: doc('home', `<iframe src="${other.url('/in')}"></iframe>`) });
  await expect(crawlSite(site, { signIn: site.url(), credentials: CREDENTIALS })).rejects.toThrow(/no sign-in form/);
  expect([other.count('/in'), other.passwords]).toEqual([1, []]);
});

function contentsOf(path: string): Buffer[] {
  const bytes = readFileSync(path);
  if (path.endsWith('.zip')) return new Zip(bytes).getEntries().map((entry) => entry.getData());
  return [bytes[0] === 0x1f && bytes[1] === 0x8b ? gunzipSync(bytes) : bytes];
}

test('the password reaches no file, archive, trace or terminal, and resume signs in anew', async () => {
  const site = await serveMembers({ pagesPerSession: 2 });
  const out = join(scratch(), 'crawl');
  const flags = ['--sign-in', site.url('/in'), '--archive', '--trace', '--max-pages', 2, '--delay', 0, '--out', out];
  const ended = await startCommand(['crawl', site.url(), ...flags], { env: { DOWSER_CREDENTIALS: CREDENTIALS } }).ended;
  expect(ended.code).toBe(0);
  await expect(resume(out).finished).rejects.toThrow(/needs USER:PASSWORD/);
  await resume(out, { credentials: CREDENTIALS, maxPages: 3 }).finished;
  expect(resultsOf(out, site).saved).toHaveLength(3);
  const files = readdirSync(out, { recursive: true }).map((name) => join(out, String(name)));
  expect(files.filter((path) => path.endsWith('.zip'))).toHaveLength(3);
  const holdsPassword = (path: string) =>
    statSync(path).isFile() && contentsOf(path).some((each) => each.includes('w0rd'));
  expect(files.filter(holdsPassword)).toEqual([]);
  expect(ended.stdout + ended.stderr).not.toContain('w0rd');
});

test('get signs in too', async () => {
  const site = await serveMembers();
  expect((await get(site.url('/p1'), { ...site.account })).title).toBe('members /p1');
});
