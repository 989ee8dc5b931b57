import { webcrypto } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync, writeFileSync } from 'node:fs';
import { createSecureServer } from 'node:http2';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import * as x509 from '@peculiar/x509';
import { expect, test } from 'vitest';
import { requireBrowser } from '../../dist/fetch/browser/find.js';
import { openCrawl, recrawl } from '../../dist/index.js';
import { certify } from '../rig/certificates.js';
import { onTestFinished } from '../rig/cleanup.js';
import { crawlSite, scratch, startCommand } from '../rig/dowser.js';
import { anchors, doc, js, numbered, serve } from '../rig/site.js';

/** A Zstandard frame of one stored block, by RFC 8878. */
function zstd(text: string) {
  const body = Buffer.from(text);
  const head = Buffer.from('28b52ffda000000000000000', 'hex');
  head.writeUInt32LE(body.length, 5);
  head.writeUIntLE((body.length << 3) | 1, 9, 3);
  return Buffer.concat([head, body]);
}

/** Speaks HTTP/2, and sends Zstandard to whoever takes it. Gives how each page was asked for. */
async function modernSite() {
  const { certificate, keys } = await certify('site', { hosts: ['127.0.0.1'] });
  const key = x509.PemConverter.encode(await webcrypto.subtle.exportKey('pkcs8', keys.privateKey), 'PRIVATE KEY');
  const ways = new Set<string>();
  const server = createSecureServer({ key, cert: String(certificate), allowHTTP1: true }, (request, response) => {
    const { url, headers, httpVersion } = request;
    if (/\.(txt|xml|ico)$/.test(url)) return void response.writeHead(404).end();
    if (url === '/old') return void response.writeHead(301, { location: '/new' }).end();
    const isZstd = String(headers['accept-encoding']).includes('zstd');
    ways.add(`${httpVersion} ${isZstd}`);
    const draw = js(
      `fetch('/api' + location.pathname).then((answer) => answer.text()).then((text) => document.body.append(text))`,
    );
    const body = url.startsWith('/api')
      ? `水獭 of ${url}`
      : `${doc(url, anchors('/old', numbered('/p', 3)) + draw)}</html>`;
    response.writeHead(200, {
      'content-type': 'text/html; charset=utf-8',
      ...(isZstd && { 'content-encoding': 'zstd' }),
    });
    response.end(isZstd ? zstd(body) : body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return { ways, url: (path = '/') => `https://127.0.0.1:${(server.address() as AddressInfo).port}${path}` };
}

test('the browser reads pages and data over HTTP/2 and in Zstandard', async () => {
  const site = await modernSite();
  const { at, saved } = await crawlSite(site, { render: 'always', insecure: true, archive: true });
  expect(saved).toEqual(['/', '/old', '/p0', '/p1', '/p2']);
  expect(at('/p1').text).toContain('水獭 of /api/p1');
  expect(at('/old').text).toContain('水獭 of /api/new');
  expect([...site.ways]).toEqual(['2.0 true']);
});

test('a cookie in Chinese, a pasted Host and a repeated Last-Modified do no harm', async () => {
  const modified = 'Mon, 01 Jan 2024 00:00:00 GMT';
  const site = await serve({
    '/': ({ request, response }) => {
      response.setHeader('last-modified', [modified, modified]);
      if (request.headers['if-modified-since'] === modified) return { status: 304 };
      return doc('home', String(Buffer.from(request.headers.cookie ?? '', 'latin1')));
    },
  });
  const session = join(scratch(), 'cookies.txt');
  writeFileSync(session, '# Netscape HTTP Cookie File\n127.0.0.1\tFALSE\t/\tFALSE\t0\tcity\t北京\n');
  for (const render of ['always', 'never'] as const) {
    const { at, dir } = await crawlSite(site, { render, session, headers: { Host: `127.0.0.1:${site.port}` } });
    expect(at('/').text).toContain('city=北京');
    if (render === 'never') expect((await recrawl(dir).finished).unchecked).toEqual([]);
  }
  await expect(crawlSite(site, { headers: { Host: 'other.test' } })).rejects.toThrow('Host: other.test');
});

test('an audit names broken sizes, previews and recordings, and the cause of a failed request', async () => {
  const closed = await serve({}, '127.0.0.2');
  closed.server.close();
  const head = `<meta property="og:image" content="/preview.png"><script src="${closed.url('/app.js')}"></script>`;
  const site = await serve({
    '/': doc(
      'home',
      '<img src="/a.svg" srcset="/a.svg 1x, /b.svg 2x"><video preload="none" src="/c.webm"></video>',
      head,
    ),
    '/a.svg': { type: 'image/svg+xml', body: '<svg xmlns="http://www.w3.org/2000/svg"/>' },
  });
  const stored = openCrawl((await crawlSite(site, { audit: true })).dir);
  const found = (await stored.problems()).problems.map(
    ({ url, message }) => `${new URL(String(url)).pathname} ${message}`,
  );
  stored.close();
  expect(found.sort()).toEqual([
    expect.stringMatching(/^\/app.js .*refused/i),
    '/b.svg HTTP 404',
    '/c.webm HTTP 404',
    '/preview.png HTTP 404',
  ]);
});

test('a browser that cannot start hides no other', async () => {
  const bin = scratch();
  const scripts = {
    'chromium-headless-shell': 'exit 1',
    'microsoft-edge': `PATH=/usr/bin:/bin exec "${await requireBrowser()}" "$@"`,
  };
  for (const [name, script] of Object.entries(scripts)) {
    writeFileSync(join(bin, name), `#!/bin/sh\n${script}\n`);
    chmodSync(join(bin, name), 0o755);
  }
  const { stderr } = await startCommand(['setup'], { env: { PATH: bin, DOWSER_BROWSER: '' } }).ended;
  expect(stderr).toContain(`The browser is ${join(bin, 'microsoft-edge')}`);
});
