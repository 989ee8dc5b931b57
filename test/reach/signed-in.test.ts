import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { findBrowser } from '../../dist/fetch/browser/find.js';
import { command, crawlSite, scratch, startCommand } from '../rig/dowser.js';
import { anchors, anyPage, doc, js, movedTo, serve, text } from '../rig/site.js';

const everythingIn = (dir: string) =>
  readdirSync(dir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'latin1'))
    .join('');

test('login saves a private session, with which a crawl gets in', async () => {
  const site = await serve({
    '/enter': {
      headers: { 'set-cookie': 'ticket=opensesame; HttpOnly' },
      body: js(`localStorage.name = 'Number ' + 7; fetch('/entered')`),
    },
    '/entered': text(''),
    '/': ({ request }) =>
      request.headers.cookie === 'ticket=opensesame'
        ? doc('home', js('document.body.append(localStorage.name)'))
        : { status: 401, body: 'no' },
  });
  const session = join(scratch(), 'new', 'session.json');
  const login = startCommand(
    ['login', site.url('/enter'), '--session', session, '--browser', String(await findBrowser())],
    { input: null },
  );
  await vi.waitUntil(() => site.count('/entered'), 30_000);
  login.child.stdin.write('\n');
  expect(await login.ended).toMatchObject({ code: 0 });
  expect(statSync(session).mode & 0o077).toBe(0);

  const { at, dir } = await crawlSite(site, { session });
  expect(at('/').text).toContain('Number 7');
  expect(everythingIn(dir)).not.toContain('opensesame');
});

test('login wants a file to save to', async () => {
  const { code, stderr } = await command('login', 'http://127.0.0.1:1/');
  expect(code).toBe(2);
  expect(stderr).toContain('--session');
});

test.each(['always', 'never'] as const)(
  'headers and passwords go only to their origin, and into no file (render %s)',
  async (render) => {
    const other = await serve({ '/lib.js': { type: 'text/javascript', body: '' }, rest: anyPage }, '127.0.0.2');
    const site = await serve({
      '/': doc(
        'home',
        `${anchors('/away', '/inner')}<script src="${other.url('/lib.js')}"></script><script src="/bounce.js"></script>`,
      ),
      '/away': movedTo(other.url('/landing')),
      '/bounce.js': movedTo(other.url('/lib.js')),
      rest: anyPage,
    });
    const { saved, dir } = await crawlSite(site, {
      render,
      scope: 'any',
      headers: ['X-Key: hushhush'],
      auth: 'me:swordfish',
    });
    const basic = Buffer.from('me:swordfish').toString('base64');
    expect(saved).toEqual(['/', '/away', '/inner']);
    for (const { headers } of site.seen)
      expect(headers).toMatchObject({ 'x-key': 'hushhush', authorization: `Basic ${basic}` });
    expect(JSON.stringify(other.seen)).not.toMatch(/hushhush|authorization/);
    for (const secret of ['hushhush', 'swordfish', basic]) expect(everythingIn(dir)).not.toContain(secret);
  },
);

test.each(['always', 'never'] as const)(
  'all traffic goes through --proxy, with its password (render %s)',
  async (render) => {
    const origin = await serve({});
    const proxy = await serve({
      rest: ({ request, url }) => {
        if (request.headers['proxy-authorization'] !== `Basic ${btoa('me:p@ss')}`)
          return { status: 407, headers: { 'proxy-authenticate': 'Basic realm="p"' } };
        return /robots|sitemap/.test(url.pathname) ? { status: 404 } : doc(`proxied ${url.pathname}`, anchors('/next'));
      },
    });
    const { saved, dir } = await crawlSite(origin, { render, proxy: `http://me:p%40ss@127.0.0.1:${proxy.port}` });
    expect(saved).toEqual(['/', '/next']);
    expect(origin.seen).toEqual([]);
    expect(everythingIn(dir)).not.toMatch(/p(@|%40)ss/);
  },
);
