import { networkInterfaces } from 'node:os';
import { expect, onTestFinished, test } from 'vitest';
import { startDashboard } from '../../dist/dashboard/server.js';
import { requireBrowser } from '../../dist/fetch/browser/find.js';
import { startBrowser } from '../../dist/fetch/browser/start.js';
import { scratch, startCommand } from '../rig/dowser.js';
import { anyPage, serve } from '../rig/site.js';
import { hideSocketTables, isLinux, send, sendAsOtherUser } from './other-user.js';

const hasIPv6 = Object.values(networkInterfaces()).some((all) => all?.some(({ address }) => address === '::1'));

async function listening(flags = {}) {
  const defaults = { storage: scratch(), host: '127.0.0.1', port: '0', maxRunning: '1' };
  const dashboard = await startDashboard({ ...defaults, ...flags }, () => {});
  onTestFinished(() => dashboard.close());
  const { origin, port, hash } = new URL(dashboard.urlWithToken ?? dashboard.url);
  return { ...dashboard, origin, port, token: hash.replace('#token=', '') };
}

const asking = (line: string, headers = '', body = '') =>
  `${line} HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\nContent-Length: ${body.length}\r\n${headers}\r\n${body}`;
const LIST = asking('GET /api/crawls');

test.runIf(isLinux).for([
  ['127.0.0.1', '127.0.0.1'],
  ['127.0.0.1', '::ffff:127.0.0.1'],
  ['::1', '::1'],
])('on %s, reached as %s, the owner needs no token and another user does', async ([host, reached], { skip }) => {
  skip(reached.includes(':') && !hasIPv6);
  const { url, port, token } = await listening({ host });
  expect(url).not.toContain(token);
  const start = asking('POST /api/crawls', '', JSON.stringify({ seeds: [(await serve({})).url()] }));
  for (const request of [LIST, start]) expect(await sendAsOtherUser(reached, port, request)).toMatch(/^HTTP\S+ 401/);
  expect(await send(reached, port, LIST)).toMatch(/^HTTP\S+ 200.*"crawls":\[\]/s);
  const withToken = asking('GET /api/crawls', `Authorization: Bearer ${token}\r\n`);
  expect(await sendAsOtherUser(reached, port, withToken)).toMatch(/^HTTP\S+ 200/);
});

test('where the system cannot tell who connects, the address carries a token, which lets a browser in', async () => {
  hideSocketTables();
  const { url, origin, token } = await listening();
  expect(url).toMatch(/\/#token=\w{32,}$/);
  expect((await fetch(`${origin}/api/crawls`)).status).toBe(401);
  const { context, close } = await startBrowser(await requireBrowser(), {});
  onTestFinished(close);
  const [first, second] = [await context.newPage(), await context.newPage()];
  await first.goto(origin);
  await first.getByLabel('Token').waitFor();
  for (const page of [first, second]) {
    await page.goto(url);
    await page.getByText('No crawls yet').waitFor();
    expect(page.url()).not.toContain(token);
  }
  // An image or a download has only the cookie.
  expect(await second.evaluate(async () => (await fetch('/api/crawls')).status)).toBe(200);
});

test('the cookie, which a browser also sends to other ports, can read but cannot steer', async () => {
  const token = 'a-token-of-some-length';
  const { url, urlWithToken, origin } = await listening({ token });
  expect([url, urlWithToken]).toEqual([`${origin}/`, undefined]);
  const signedIn = await fetch(`${origin}/api/session`, {
    method: 'POST',
    headers: { authorization: `Bearer ${token}` },
  });
  const headers = { cookie: signedIn.headers.getSetCookie()[0].split(';')[0] };
  const body = JSON.stringify({ seeds: [(await serve({ rest: anyPage })).url()] });
  expect((await fetch(`${origin}/api/crawls`, { method: 'POST', headers, body })).status).toBe(401);
  expect(await (await fetch(`${origin}/api/crawls`, { headers })).json()).toMatchObject({ crawls: [] });
});

test('the command prints a token that works, and a new one at each start', async () => {
  const tokens = [];
  for (const { output } of [1, 2].map(() => startCommand(['ui', '--port', 0]))) {
    await expect.poll(() => output.stderr, { timeout: 30_000 }).toMatch(/#token=\w+\n/);
    const [, url, token] = /(http:\S+)#token=(\w+)/.exec(output.stderr) ?? [];
    const { headers } = await fetch(`${url}api/crawls`, { headers: { authorization: `Bearer ${token}` } });
    expect(headers.getSetCookie()).toHaveLength(1);
    tokens.push(token);
  }
  expect(tokens[0]).not.toBe(tokens[1]);
});
