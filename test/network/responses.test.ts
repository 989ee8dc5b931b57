import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { crawlSite } from '../rig/dowser.js';
import { rawServer } from '../rig/proxies.js';
import { anchors, anyPage, doc, js, prose, type Route, serve, text } from '../rig/site.js';

const long = (name: string) => Buffer.from(doc(name, `<p>${prose(name, 4000)}</p><p>The end.</p>`));
const half = (body: Buffer) => body.subarray(0, body.length / 2);

/** The first answer breaks off half way. */
const dropsOnce =
  (body: Buffer, headers: Record<string, string | number>): Route =>
  ({ nth, response }) => {
    response.writeHead(200, headers);
    if (nth > 1) response.end(body);
    else response.write(half(body), () => setTimeout(() => response.socket?.end(), 50));
    return undefined;
  };

/** The first `times` answers are half a compressed stream, in a response that is itself whole and may be cached. */
const halved =
  (coding: string, packed: Buffer, times: number, type?: string): Route =>
  ({ nth }) => ({
    type,
    headers: { 'content-encoding': coding, 'cache-control': 'max-age=600' },
    body: nth > times ? packed : half(packed),
  });

test.each(['always', 'never'] as const)(
  'a download that breaks off is fetched again, or fails, and is never saved (render %s)',
  async (render) => {
    const html = { 'content-type': 'text/html' };
    const notes = Buffer.from(`${prose('notes', 4000)} The end.`);
    const recovering = {
      '/counted': dropsOnce(long('counted'), { ...html, 'content-length': long('counted').length }),
      '/chunked': dropsOnce(long('chunked'), html),
      '/closing': dropsOnce(long('closing'), { ...html, connection: 'close' }),
      '/gzip': halved('gzip', gzipSync(long('gzip')), 1),
      '/counted.txt': dropsOnce(notes, { 'content-type': 'text/plain', 'content-length': notes.length }),
      '/chunked.txt': dropsOnce(Buffer.from(`${prose('more', 4000)} The end.`), { 'content-type': 'text/plain' }),
    };
    const broken = {
      '/brotli': halved('br', brotliCompressSync(long('brotli')), 99),
      '/gzip.txt': halved('gzip', gzipSync(notes), 99, 'text/plain'),
    };
    const routes = { ...recovering, ...broken };
    const site = await serve({ '/': doc('home', anchors(Object.keys(routes))), ...routes });
    const { at } = await crawlSite(site, { render, retries: 1 });
    for (const path of Object.keys(recovering)) expect(at(path).text?.slice(-8), path).toBe('The end.');
    for (const path of Object.keys(broken))
      expect(at(path), path).toMatchObject({ state: 'failed', reason: 'network' });
  },
);

test('whole downloads are asked for once, but for the first compressed page that leaves out </html>', async () => {
  const packed = (name: string, end: string) => ({
    headers: { 'content-encoding': 'gzip' },
    body: gzipSync(doc(name) + end),
  });
  const routes = {
    '/closed': packed('closed', '</html><!-- cached -->'),
    '/minified': packed('minified', ''),
    '/minified-too': packed('minified too', ''),
    '/counted.txt': { type: 'text/plain', headers: { 'content-length': '5' }, body: 'whole' },
    '/empty.zip': { type: 'application/zip', body: Buffer.concat([Buffer.from('PK\x05\x06'), Buffer.alloc(18)]) },
  };
  const site = await serve({ '/': doc('home', anchors(Object.keys(routes))), ...routes });
  const { saved } = await crawlSite(site, { render: 'always', concurrency: 1 });
  expect(saved).toHaveLength(6);
  expect(Object.keys(routes).map(site.count)).toEqual([1, 2, 1, 1, 1]);
});

test('plain HTTP reads every coding that a server may use unasked', async () => {
  const coded = (coding: string, body: Buffer) => ({ headers: { 'content-encoding': coding }, body });
  const routes = {
    '/raw': coded('deflate', deflateRawSync(long('raw'))),
    '/zlib': coded('deflate', deflateSync(long('zlib'))),
    '/twice': coded('gzip, br', brotliCompressSync(gzipSync(long('twice')))),
    '/mislabelled': coded('UTF-8', long('mislabelled')),
  };
  const empty = { ...text(''), headers: { 'content-encoding': 'gzip' } };
  const site = await serve({ '/robots.txt': empty, '/': doc('home', anchors(Object.keys(routes))), ...routes });
  const { at } = await crawlSite(site, { render: 'never', retries: 0 });
  for (const path of Object.keys(routes)) expect(at(path).text?.slice(-8), path).toBe('The end.');
});

test('headers pasted from a browser do not change how a response is sent', async () => {
  const site = await serve({
    '/robots.txt': text('User-agent: *\nDisallow: /secret'),
    '/': doc('home', anchors('/secret')),
  });
  const headers = ['Accept-Encoding: gzip, deflate, br, zstd', 'TE: trailers', 'Connection: keep-alive', 'X-Key: k'];
  const { at } = await crawlSite(site, { render: 'never', headers });
  expect(at('/secret').reason).toBe('robots');
  for (const each of site.seen) expect(each.headers).toMatchObject({ 'accept-encoding': 'gzip, br', 'x-key': 'k' });
});

test.each(['always', 'never'] as const)(
  'an error page that sends its reader on stays an error (render %s)',
  async (render) => {
    const refresh = (to: string) => `<meta http-equiv="refresh" content="0;url=${to}">`;
    const routes = {
      '/refreshing': { status: 404, body: doc('Not here', '', refresh('/')) },
      '/by-header': { status: 410, headers: { refresh: '0;url=/' }, body: doc('Gone') },
      '/by-script': { status: 404, body: doc('Lost', js(`location = '/search?q=/by-script'`)) },
      '/app/orders': { status: 404, body: refresh('/app/?/orders') },
      '/moved': doc('Moved', '', refresh('/new')),
    };
    const site = await serve({ '/': doc('home', anchors(Object.keys(routes))), ...routes, rest: anyPage });
    const { at } = await crawlSite(site, { render });
    for (const path of ['/refreshing', '/by-header', '/by-script'] as const)
      expect(at(path), path).toMatchObject({ state: 'failed', status: routes[path].status });
    expect([at('/app/orders').title, at('/moved').title]).toEqual(['page /app/?/orders', 'page /new']);
  },
);

test('a refresh is relative to its <base>, and a Location keeps its bytes', async () => {
  const bytes = (hex: string) => ({
    status: 302,
    headers: { location: `/s?q=${Buffer.from(hex, 'hex').toString('latin1')}` },
  });
  const routes = {
    '/a/old': '<base href="/b/"><meta http-equiv="refresh" content="0;url=new">',
    '/gbk': bytes('cbaecca1'),
    '/utf8': bytes('e6b0b4'),
  };
  const site = await serve({ '/': doc('home', anchors(Object.keys(routes))), ...routes, rest: anyPage });
  const { at } = await crawlSite(site, { render: 'never' });
  expect(Object.keys(routes).map((path) => at(path).title)).toEqual([
    'page /b/new',
    'page /s?q=%CB%AE%CC%A1',
    'page /s?q=%E6%B0%B4',
  ]);
});

const SLOPPY_HEADS = [
  (type: string, length: number) => `Content-Type : ${type}\r\nContent-Length: ${length}\r\n\r\n`,
  (type: string, length: number) => `Content-Type: ${type}\nContent-Length: ${length}\n\n`,
  (type: string, length: number) => `Content-Type: ${type}\r\n${`Content-Length: ${length}\r\n`.repeat(2)}\r\n`,
];

function sloppySite(headOf: (typeof SLOPPY_HEADS)[number], name = '') {
  return rawServer((path, asked) => {
    const origin = `http://${/^host: (.*)\r/im.exec(asked)?.[1]}`;
    const key = /^x-key: (.*)\r/im.exec(asked)?.[1];
    if (path === '/moved') return `HTTP/1.1 302 Found\r\nLocation: /new\r\n${headOf('text/html', 0)}`;
    const [type, body] = {
      '/robots.txt': ['text/plain', 'User-agent: *\nDisallow: /secret\n'],
      '/sitemap.xml': ['application/xml', `<urlset><url><loc>${origin}/listed</loc></url></urlset>`],
    }[path] ?? ['text/html', doc(`${name}${path} ${key}`, path === '/' ? anchors('/secret', '/moved') : '')];
    return `HTTP/1.1 200 OK\r\nConnection: close\r\n${headOf(type, body.length + (path === '/half' ? 9 : 0))}${body}`;
  });
}

test.each(['auto', 'never'] as const)(
  'a server that only a browser can read is crawled, with its robots.txt and sitemap (render %s)',
  async (render) => {
    const sites = await Promise.all(SLOPPY_HEADS.map((head, name) => sloppySite(head, String(name))));
    const seeds = [...sites.map((site) => site.url()), sites[0].url('/half')];
    const { at } = await crawlSite(sites[0], { seeds, render, headers: ['X-Key: k'], retries: 0 });
    for (const [name, { url, paths }] of sites.entries()) {
      expect([at(url('/listed')).title, at(url('/moved')).title]).toEqual([`${name}/listed k`, `${name}/new k`]);
      expect(paths).not.toContain('/secret');
    }
    expect(at('/half')).toMatchObject({ state: 'failed', reason: 'network' });
  },
);

test('with no browser, such a server is named as one that needs it', async () => {
  const crawling = crawlSite(await sloppySite(SLOPPY_HEADS[2]), {
    render: 'never',
    browser: '/no/browser',
    retries: 0,
  });
  await expect(crawling).rejects.toThrow(/not valid HTTP.*in a browser: there is no browser at/);
});
