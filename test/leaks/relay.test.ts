import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { HttpClient } from '../../dist/net/http-client.js';
import { Relay } from '../../dist/net/relay/relay.js';
import { crawlSite, scratch, startCommand } from '../rig/dowser.js';
import { descendantsOf } from '../rig/processes.js';
import { httpProxy } from '../rig/proxies.js';
import { anchors, anyPage, doc, js, numbered, serve, text } from '../rig/site.js';
import { hideSocketTables, isLinux, send, sendAsOtherUser } from './other-user.js';

const HOST = '127.0.0.1';
const GET = 'GET / HTTP/1.1\r\nHost: site\r\nConnection: close\r\n\r\n';

const bySocks = (port: number) =>
  Buffer.concat([
    Buffer.of(5, 1, 0, 5, 1, 0, 3, HOST.length),
    Buffer.from(HOST),
    Buffer.of(port >> 8, port & 255),
    Buffer.from(GET),
  ]);

const byHttp = (port: number, header = '') => [
  `GET http://${HOST}:${port}/ HTTP/1.1\r\nHost: site\r\n${header}\r\n`,
  `CONNECT ${HOST}:${port} HTTP/1.1\r\nHost: site\r\n${header}\r\n`,
];

function newRelay() {
  const client = new HttpClient({ userAgent: 'test', locale: 'en', headersByOrigin: {}, addressKinds: ['loopback'] });
  const relay = new Relay(client.connector);
  onTestFinished(() => {
    relay.close();
    return client.close();
  });
  return relay;
}

/** The TCP ports on which a process or its descendants listen. */
function portsOf(pid = 0) {
  const held = [pid, ...descendantsOf(pid)].flatMap((each) =>
    readdirSync(`/proc/${each}/fd`).flatMap((fd) => {
      try {
        return readlinkSync(`/proc/${each}/fd/${fd}`);
      } catch {
        return [];
      }
    }),
  );
  return readdirSync('/proc/net')
    .filter((table) => /^tcp6?$/.test(table))
    .flatMap((table) => readFileSync(`/proc/net/${table}`, 'utf8').split('\n'))
    .map((line) => line.trim().split(/ +/))
    .filter((row) => row[3] === '0A' && held.includes(`socket:[${row[9]}]`))
    .map((row) => Number.parseInt(row[1].split(':')[1], 16));
}

test.runIf(isLinux)('by SOCKS, the relay serves its own user and no other', async () => {
  const site = await serve({ '/': text('reached') });
  const { port } = new URL((await newRelay().openSocks()) ?? '');
  expect(await sendAsOtherUser(HOST, port, bySocks(site.port))).toBe('');
  expect(site.seen).toEqual([]);
  expect(await send(HOST, port, bySocks(site.port))).toContain('reached');
});

test('by HTTP, the relay serves only a client with its password, and does not pass that on', async () => {
  const site = await serve({ '/': text('reached') });
  const relay = newRelay();
  const { port } = new URL(await relay.openHttp());
  const giving = (password: string) =>
    `Proxy-Authorization: Basic ${btoa(`${relay.account.username}:${password}`)}\r\n`;
  for (const request of [...byHttp(site.port), ...byHttp(site.port, giving(newRelay().account.password))])
    expect(await send(HOST, port, request)).toBe('');
  expect(site.seen).toEqual([]);
  expect(await send(HOST, port, byHttp(site.port, giving(relay.account.password))[0])).toContain('reached');
  expect(Object.keys(site.seen[0].headers).sort()).toEqual(['connection', 'host']);
});

test.runIf(isLinux)("a crawl opens one port, through which nobody else reaches the crawl's proxy", async () => {
  const [site, other, proxy] = [await serve({ '/': () => undefined }), await serve({}), await httpProxy('me:hush')];
  const flags = ['--render', 'always', '--proxy', `http://me:hush@${HOST}:${proxy.port}`];
  const { child, ended } = startCommand(['crawl', site.url(), '--out', join(scratch(), 'crawl'), ...flags]);
  await expect.poll(() => site.count('/'), { timeout: 60_000 }).toBe(1);
  const ports = portsOf(child.pid);
  expect(ports).toHaveLength(1);
  for (const request of byHttp(other.port)) expect(await sendAsOtherUser(HOST, ports[0], request)).toBe('');
  expect(await sendAsOtherUser(HOST, ports[0], bySocks(other.port))).toMatch(/^HTTP\S+ 400/);
  expect(proxy.seen.join()).not.toContain(`:${other.port}`);
  child.kill();
  await ended;
});

/** The browser goes round the relay for `localhost` and loopback addresses, but not for this name. */
const throughRelay = ({ port }: { port: number }) => ({ url: (path = '/') => `http://site.localhost:${port}${path}` });

test('where the system cannot tell who connects, pages, workers and WebSockets get through by the password', async () => {
  hideSocketTables();
  expect(await newRelay().openSocks()).toBeUndefined();
  const script = `new Worker('/worker.js'); new WebSocket('ws://' + location.host + '/socket');
    fetch('/anonymous', { credentials: 'omit' }); fetch('/slow')`;
  const wanted = ['/anonymous', '/from-worker', '/socket'];
  const site = await serve({
    '/': doc('home', js(script)),
    '/worker.js': { type: 'text/javascript', body: `fetch('/from-worker')` },
    '/slow': async () => {
      await expect.poll(() => wanted.filter(site.count), { timeout: 20_000 }).toEqual(wanted);
      return text('done');
    },
  });
  const { saved } = await crawlSite(throughRelay(site), { render: 'always', retries: 0 });
  expect([saved, wanted.filter(site.count)]).toEqual([['/'], wanted]);
  expect(site.seen.find(({ path }) => path === '/worker.js')?.headers.connection).toBe('close');
  expect(JSON.stringify(site.seen)).not.toContain('proxy-');
});

test("a page that makes the browser forget the relay's password costs no other page", async () => {
  hideSocketTables();
  const pages = numbered('/p', 3);
  const site = await serve({
    '/': doc('home', anchors(pages) + js(`fetch('/plain').catch(() => {}); fetch('/disguised').catch(() => {})`)),
    '/plain': { status: 407, headers: { 'proxy-authenticate': 'Basic realm="relay"' } },
    // The relay reads only the first status line of a response.
    '/disguised': ({ request }) =>
      void request.socket.end(
        'HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 407 No\r\nProxy-Authenticate: Basic realm="relay"\r\nContent-Length: 0\r\n\r\n',
      ),
    rest: anyPage,
  });
  const { saved } = await crawlSite(throughRelay(site), { render: 'always' });
  expect([saved, site.count('/disguised') > 0]).toEqual([['/', ...pages], true]);
});
