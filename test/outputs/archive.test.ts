import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import Zip from 'adm-zip';
import iconv from 'iconv-lite';
import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { CDXIndexer, WARCParser } from 'warcio';
import type { StoredCrawl } from '../../dist/index.js';
import { scratch } from '../rig/dowser.js';
import { anchors, doc, js, movedTo, prose, text } from '../rig/site.js';
import { browserPage } from './browser.js';
import { crawled } from './stored.js';

const sha256 = (bytes: Uint8Array) => `sha256:${createHash('sha256').update(bytes).digest('hex')}`;

/** As warcio reads them. The product writes its records without it. */
async function recordsOf(warc: Uint8Array) {
  const records = [];
  for await (const record of new WARCParser([warc])) {
    const body = Buffer.from(await record.readFully(true));
    if (record.warcPayloadDigest) expect(record.warcPayloadDigest).toBe(sha256(body));
    const headers = Object.fromEntries(record.httpHeaders?.headers ?? []);
    records.push({
      type: record.warcType,
      url: record.warcTargetURI,
      status: Number(record.httpHeaders?.statusCode),
      headers,
      body,
    });
  }
  return records;
}

async function exported(stored: StoredCrawl, format: 'warc' | 'wacz', name: string) {
  const path = join(scratch(), name);
  await stored.export(format, path);
  return readFileSync(path);
}

const LOGO = PNG.sync.write(new PNG({ width: 2, height: 2 }));
const GBK = iconv.encode(doc('中文标题', '<script src=/app.js></script>', '<meta charset=gbk>'), 'gbk');
const APP = `for (const init of [{}, { method: 'POST', body: '{"q":1}', headers: { 'content-type': 'application/json' } }])
  fetch('/api', init).then((r) => r.text()).then((text) => document.body.append(text))`;

const archived = () =>
  crawled(
    {
      '/': {
        body: doc(
          'Home',
          `${anchors('/old', '/notes.txt')}<script src=/app.js></script><img src=/moved.png><img src=/broken.png>`,
        ),
        headers: { 'set-cookie': 'id=SECRET' },
      },
      '/old': movedTo('/zh'),
      '/zh': { type: 'text/html', body: GBK },
      '/app.js': {
        type: 'text/javascript',
        body: gzipSync(APP),
        headers: { 'content-encoding': 'gzip', 'cache-control': 'max-age=600' },
      },
      '/api': ({ request }) => text(`answer to ${request.method};`),
      '/moved.png': movedTo('/logo.png'),
      '/logo.png': { type: 'image/png', body: LOGO },
      '/broken.png': { type: 'image/png', body: 'no image' },
      '/notes.txt': text('plain notes'),
    },
    { render: 'auto', archive: true, headers: { 'x-key': 'SECRET' } },
  );

test('with --archive, a WARC holds the original responses, from which the site replays', async () => {
  const { stored, site } = await archived();
  expect((await exported(stored, 'warc', 'site.warc')).includes('SECRET')).toBe(false);
  const records = await recordsOf(await exported(stored, 'warc', 'site.warc.gz'));
  const at = (path: string) => records.filter(({ url, type }) => url === site.url(path) && type === 'response');
  expect(at('/zh')).toMatchObject([{ status: 200, body: GBK }]);
  expect(at('/app.js')).toMatchObject([{ body: Buffer.from(APP) }]);
  expect(at('/old')).toMatchObject([{ status: 302, headers: { location: site.url('/zh') } }]);
  expect(at('/moved.png')).toMatchObject([{ status: 302 }]);
  expect(at('/logo.png')).toMatchObject([{ body: LOGO }]);
  expect(at('/broken.png')).toEqual([]);
  expect(at('/notes.txt')).toMatchObject([{ body: Buffer.from('plain notes') }]);

  site.server.close().closeAllConnections();
  const page = await browserPage();
  await page.route('**', (route) => {
    const isPost = route.request().method() === 'POST';
    // A request record follows the response to a POST.
    const found = records.find(
      ({ url, type }, index) =>
        url === route.request().url() && type === 'response' && (records[index + 1]?.type === 'request') === isPost,
    );
    return found ? route.fulfill(found) : route.abort();
  });
  await page.goto(site.url('/zh'));
  await expect.poll(() => page.innerText('body')).toMatch(/^中文标题(?=.*answer to GET)(?=.*answer to POST)/s);
});

test("a WACZ file's index, page list and hashes agree with its WARC", async () => {
  const { stored, site } = await archived();
  const zip = new Zip(await exported(stored, 'wacz', 'site.wacz'));
  const read = (path: string) => zip.readFile(path) ?? Buffer.alloc(0);
  const linesOf = (path: string) => read(path).toString().trimEnd().split('\n');
  const { resources } = JSON.parse(zip.readAsText('datapackage.json'));
  expect(resources).toHaveLength(3);
  for (const { path, hash, bytes } of resources) expect([sha256(read(path)), read(path).length]).toEqual([hash, bytes]);
  expect(JSON.parse(zip.readAsText('datapackage-digest.json')).hash).toBe(sha256(read('datapackage.json')));
  expect(zip.getEntry('archive/data.warc.gz')?.header.method).toBe(0);

  const warc = read('archive/data.warc.gz');
  const expected = [];
  for await (const entry of new CDXIndexer().iterIndex([{ filename: 'data.warc.gz', reader: [warc] as never }]))
    expected.push(`${entry.urlkey} ${entry.timestamp.slice(0, 14)} ${entry.offset}`);
  const index = linesOf('indexes/index.cdx');
  expect(index).toEqual(index.toSorted());
  const entries = index.map((line) => ({
    key: line.split(' ', 2).join(' '),
    ...JSON.parse(line.slice(line.indexOf(' {'))),
  }));
  expect(entries.map(({ key, offset }) => `${key} ${offset}`).sort()).toEqual(expected.sort());
  for (const { url, offset, length } of entries)
    expect(await recordsOf(warc.subarray(Number(offset), Number(offset) + Number(length)))).toMatchObject([{ url }]);
  const pages = linesOf('pages/pages.jsonl').map((line) => JSON.parse(line));
  expect(pages).toContainEqual(expect.objectContaining({ url: site.url('/zh'), title: '中文标题' }));
});

test('without --archive, the rendered pages are resource records', async () => {
  const { stored, site } = await crawled(
    { '/': doc('Home', js(`document.body.append('ren' + 'dered 中')`)) },
    { render: 'always' },
  );
  const [info, page, ...rest] = await recordsOf(await exported(stored, 'warc', 'site.warc'));
  expect([info?.type, page?.type, page?.url, rest]).toEqual(['warcinfo', 'resource', site.url(), []]);
  expect(page?.body.toString()).toContain('rendered 中');
});

test.each([true, false])(
  'a player finds every page and every address that leads to one (archive: %s)',
  async (archive) => {
    const app = js(
      `(onhashchange = () => (view.innerHTML = location.hash ? '<p>${prose('pots')}' : '<a href="#/pots">pots</a>'))()`,
    );
    const { stored, site } = await crawled(
      {
        '/': doc('Home', `${anchors('/refreshes', '/script', '/pushes')}<main id=view></main>${app}`),
        '/refreshes': '<meta http-equiv=refresh content="0; url=/one">',
        '/script': js('location.replace("/two")'),
        '/pushes': doc('Three', js('history.replaceState(null, "", "/three")')),
        '/one': doc('One', '<img srcset="/1x.png 1x, /2x.png 2x">'),
        '/two': doc('Two'),
        rest: { type: 'image/png', body: LOGO },
      },
      { render: 'always', explore: false, archive },
    );
    const zip = new Zip(await exported(stored, 'wacz', 'site.wacz'));
    const records = await recordsOf(zip.readFile('archive/data.warc.gz') ?? Buffer.alloc(0));
    const bodies = Object.fromEntries(
      records.map(({ url, body }) => [url?.replace(site.url(''), ''), body.toString()]),
    );
    expect(Object.keys(bodies).filter((path) => path.includes('#'))).toEqual([]);
    expect(bodies['/refreshes']).toContain(`url=${site.url('/one')}`);
    expect(bodies['/script']).toContain(`url=${site.url('/two')}`);
    expect(bodies['/pushes']).toContain('/three');
    expect(bodies['/three']).toContain('<h1>Three</h1>');
    if (archive) expect(bodies['/2x.png']).toBe(LOGO.toString());
    else {
      expect(bodies['/']).toContain(`href="${site.url('/?_escaped_fragment_=%2Fpots')}"`);
      expect(bodies['/?_escaped_fragment_=%2Fpots']).toContain(prose('pots'));
      expect(bodies['/?_escaped_fragment_=%2Fpots']).not.toContain('<script');
    }
  },
);
