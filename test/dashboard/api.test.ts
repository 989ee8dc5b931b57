import { mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { OPTION_LIST } from '../../dist/config/options.js';
import { dashboardApp } from '../../dist/dashboard/app.js';
import { startDashboard } from '../../dist/dashboard/server.js';
import { Workspace } from '../../dist/workspace/workspace.js';
import { command, crawlSite, scratch } from '../rig/dowser.js';
import { anchors, anyPage, doc, numbered, serve } from '../rig/site.js';

const TOKEN = 'a-token-of-some-length';

async function listening(storage = scratch(), token?: string) {
  const dashboard = await startDashboard({ storage, token, host: '127.0.0.1', port: '0', maxRunning: '1' }, () => {});
  onTestFinished(() => dashboard.close());
  const { host, port } = new URL(dashboard.url);
  /** Sends the path and the headers exactly as they are given, which `fetch` would not. */
  const ask = (path: string, headers = {}) =>
    new Promise<{ status?: number; body: string; headers: object }>((resolve) =>
      get({ host: '127.0.0.1', port, path, headers }, async (response) =>
        resolve({ status: response.statusCode, headers: response.headers, body: await text(response) }),
      ),
    );
  const json = async (path: string) => JSON.parse((await ask(encodeURI(path))).body);
  return { url: dashboard.url, host, port, ask, json };
}

/** A finished crawl named `c`, and a dashboard on it. */
async function finished() {
  const storage = scratch();
  const site = await serve({
    '/': doc('home', anchors('/zh/水獭', '/100%25_off', '/gone', 'http://elsewhere.invalid/', numbered('/docs/p', 12))),
    [encodeURI('/zh/水獭')]: doc('水獭', '<p>水獭生活在河流和湖泊附近。</p>'),
    '/gone': { status: 404, body: 'gone' },
    rest: anyPage,
  });
  const { dir } = await crawlSite(site, { out: join(storage, 'c'), render: 'never', topic: '河流' });
  return { storage, site, dir, ...(await listening(storage)) };
}

test('answers only to its own host, and to its own page', async () => {
  const { ask, host, port } = await listening();
  const statusWith = async (headers: object) => (await ask('/api/crawls', headers)).status;
  for (const own of [{}, { host: `localhost:${port}` }, { origin: `http://${host}` }])
    expect(await statusWith(own)).toBe(200);
  for (const other of [
    { host: 'rebound.example' },
    { host: `127.0.0.1.example:${port}` },
    { origin: 'http://other.example' },
    { origin: 'http://127.0.0.1:1' },
    { origin: 'null' },
    { 'sec-fetch-site': 'cross-site' },
    { 'sec-fetch-site': 'same-site' },
  ])
    expect(await statusWith(other), JSON.stringify(other)).toBe(403);
});

test('with a token, gives data only to those who show it', async () => {
  const { ask } = await listening(scratch(), TOKEN);
  expect((await ask('/api/crawls')).status).toBe(401);
  expect((await ask('/api/crawls', { authorization: `Bearer ${TOKEN}x` })).status).toBe(401);
  expect((await ask('/api/crawls', { authorization: `Bearer ${TOKEN}`, host: 'crawler.example' })).status).toBe(200);
});

test('refuses to start on another address without a token, on a taken port, or on a folder in use', async () => {
  const storage = scratch();
  const { port } = await listening(storage);
  const refusals = await Promise.all([
    command('ui', '--host', 'dashboard.invalid'),
    command('ui', '--port', port),
    command('ui', '--port', 0, '--storage', storage),
  ]);
  expect(refusals).toMatchObject([
    { code: 2, stderr: expect.stringContaining('needs --token') },
    { code: 1, stderr: expect.stringContaining(`port ${port} is in use`) },
    { code: 1, stderr: expect.stringContaining('another dashboard is open') },
  ]);
});

test('takes no option that runs code, names a file or reaches a queue, and names each field at fault', async () => {
  const storage = scratch();
  const workspace = new Workspace({ storage, maxRunning: 0, warn() {} });
  onTestFinished(() => workspace.close());
  const post = async (path: string, body: unknown) => {
    const init = { method: 'POST', headers: { host: 'localhost' }, body: JSON.stringify(body) };
    const response = await dashboardApp(workspace).request(`/api/crawls${path}`, init);
    return { status: response.status, ...(await response.json()) };
  };
  const seeds = ['http://127.0.0.1:1/'];
  const local = OPTION_LIST.filter((each) => each.local).map(({ key }) => key);
  expect(local).toEqual(expect.arrayContaining(['compare', 'browser', 'session', 'out', 'seedFile']));
  const barred = [...local, 'redis', 'onPage', 'scoreLink', 'filterLink', 'signal'];
  for (const key of barred)
    expect(await post('', { seeds, [key]: 'x' })).toMatchObject({ status: 400, fields: { [key]: expect.any(String) } });
  expect(Object.keys((await post('', { seeds: ['file:///x'], delay: '5', maxPages: 0 })).fields).sort()).toEqual([
    'delay',
    'maxPages',
    'seeds',
  ]);
  expect((await post('', { seeds, topic: 'of the' })).fields.topic).toContain('only stop words');
  const faults = { seeds: ['a b', 'c d'], topic: 'of the', delay: 'soon', browser: 'x' };
  expect((await post('', faults)).fields).toEqual({
    seeds: expect.stringContaining('"a b" and "c d"'),
    topic: expect.stringContaining('only stop words'),
    delay: expect.stringContaining('"soon"'),
    browser: 'can only be set on the command line',
  });
  expect(await post('', [])).toMatchObject({ status: 400, error: 'the body must be a JSON object' });
  expect(readdirSync(storage)).toEqual(['.dashboard']);

  const { id } = await post('', { seeds });
  await post(`/${id}/pause`, {});
  for (const key of [...barred, 'scope', 'auth'])
    expect(await post(`/${id}/resume`, { [key]: 'x' })).toMatchObject({
      status: 400,
      fields: { [key]: expect.any(String) },
    });
});

test("serves no path outside a crawl's folder, and a saved page only as a download", async () => {
  const { ask, json, storage, dir, site } = await finished();
  writeFileSync(join(storage, 'private.txt'), 'private words');
  symlinkSync(join(storage, 'private.txt'), join(dir, 'pages', 'link.txt'));
  for (const path of [
    '..%2Fprivate.txt',
    'pages/..%2F..%2Fprivate.txt',
    'pages/link.txt',
    'crawl.sqlite',
    'pages',
    'a%00/b',
  ])
    expect((await ask(`/api/crawls/c/files/${path}`)).status, path).toBe(404);
  expect((await ask('/api/crawls/c%2F..%2Fc/log')).status).toBe(404);
  expect((await ask('/assets/..%2F..%2Fapp.js')).status).toBe(404);

  const { record } = await json(`/api/crawls/c/page?url=${site.url('/zh/水獭')}`);
  const saved = await ask(`/api/crawls/c/files/${encodeURI(record.file)}`);
  expect(saved.body).toContain('河流');
  expect(saved.headers).toMatchObject({
    'content-type': 'application/octet-stream',
    'content-security-policy': expect.stringMatching(/^sandbox;/),
  });
});

test('filters, searches, sorts and maps the pages', async () => {
  const { json, site } = await finished();
  const paths = async (query: string) =>
    (await json(`/api/crawls/c/pages?${query}`)).pages.map(({ url }) => decodeURI(url.replace(site.url(''), '')));
  expect(await paths('state=failed')).toEqual(['/gone']);
  expect(await paths('reason=out-of-scope')).toEqual(['http://elsewhere.invalid/']);
  expect(await paths('urlContains=水獭')).toEqual(['/zh/水獭']);
  expect(await paths('urlContains=%_')).toEqual(['/100%_off']);
  expect(await paths('urlContains=/docs/&sort=url&offset=1&limit=2')).toEqual(['/docs/p1', '/docs/p10']);
  expect(await paths('q=河流')).toEqual(['/zh/水獭']);
  expect(await paths('q=河流&urlContains=docs')).toEqual([]);
  expect(await json('/api/crawls/c/pages?q=page&urlContains=docs&limit=5')).toMatchObject({
    total: 12,
    pages: { length: 5 },
  });
  expect((await json('/api/crawls/c/pages?limit=0&colour=red')).fields).toEqual({
    limit: expect.stringContaining('from 1 to 500'),
    colour: 'there is no such parameter',
  });
  const map = await json('/api/crawls/c/map');
  expect(map).toMatchObject({ url: site.url(), pages: 15 });
  expect(map.children[0]).toMatchObject({
    kind: 'folder',
    url: site.url('/docs/'),
    pages: 12,
    children: { length: 12 },
  });
  expect((await json('/api/crawls/c/harvest')).points.at(-1)).toEqual({ visits: 16, saved: 15, harvestRate: 1 / 15 });
  expect((await json('/api/crawls/c')).harvestRate).toBe(1 / 15);
  expect(await paths('minRelevance=0.15')).toEqual(['/zh/水獭']);
});

test('a download holds what the export command writes', async () => {
  const { url, dir } = await finished();
  const [response, { stdout }] = await Promise.all([
    fetch(`${url}api/crawls/c/export?format=jsonl&all=true`),
    command('export', dir, '--all'),
  ]);
  expect(response.headers.get('content-disposition')).toContain('c.jsonl');
  expect(stdout.trim().split('\n')).toHaveLength(17);
  expect(await response.text()).toBe(stdout);
});

test('a damaged crawl is listed with its error, and hides no other; it can be deleted', async () => {
  const { json, storage, url } = await finished();
  mkdirSync(join(storage, 'damaged'));
  writeFileSync(join(storage, 'damaged', 'crawl.sqlite'), 'not a database, though long enough to be taken for one');
  expect((await json('/api/crawls')).crawls).toMatchObject([
    { id: 'damaged', phase: 'error', error: expect.stringContaining('not a database') },
    { id: 'c', phase: 'complete' },
  ]);
  const remove = async (id: string) => (await fetch(`${url}api/crawls/${id}`, { method: 'DELETE' })).status;
  expect([await remove('damaged'), await remove('.dashboard'), await remove('c%2Fpages')]).toEqual([200, 404, 404]);
  expect(readdirSync(storage).sort()).toEqual(['.dashboard', 'c']);
});
