import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { seedUrl } from '../dist/config/seeds.js';
import { startCrawl } from '../dist/crawl/start.js';
import type { CrawlOptions } from '../dist/index.js';
import { kindOf, kindsOfSeeds, type Resolver } from '../dist/net/address-guard.js';
import { fileStem } from '../dist/urls/file-names.js';
import { command, crawlSite, resultsOf, scratch } from './rig/dowser.js';
import { anchors, anyPage, doc, js, movedTo, serve, text } from './rig/site.js';

/** Two loopback servers stand for a public site and for a private one. */
async function publicAndPrivate() {
  const inner = await serve({ rest: anyPage }, '127.0.0.2');
  const connections = { count: 0 };
  inner.server.on('connection', () => connections.count++);
  const [named, literal] = [`http://inner.test:${inner.port}`, inner.url('')];
  const reaching = (
    to: string,
  ) => `${anchors(`${to}/link`)}<script src="${to}/script"></script><iframe src="${to}/frame"></iframe>
    ${js(`fetch('${to}/fetch').catch(() => {}); new WebSocket('${to.replace('http', 'ws')}/socket');
      new Worker(URL.createObjectURL(new Blob(["fetch('${to}/worker').catch(() => {}).then(() => postMessage(0))"])))`)}`;
  const outer = await serve({
    '/robots.txt': text(`Sitemap: ${named}/map.xml\nSitemap: ${literal}/map.xml`),
    '/': doc('home', anchors('/hop', `http://turncoat.test:${inner.port}/`) + reaching(named) + reaching(literal)),
    '/hop': movedTo(`${named}/landing`),
  });
  let turns = 0;
  const resolver: Resolver = async (hostname) => {
    // This name is public the first time that it is asked for, and private ever after.
    const isPublic = hostname === 'outer.test' || (hostname === 'turncoat.test' && turns++ === 0);
    if (!/\.test$|^127\./.test(hostname)) throw new Error(`${hostname} is not one of the test's hosts`);
    return [
      isPublic
        ? { address: '127.0.0.1', family: 4, kind: 'public' }
        : { address: '127.0.0.2', family: 4, kind: 'loopback' },
    ];
  };
  const seed = `http://outer.test:${outer.port}/`;
  const run = async (options: CrawlOptions) => {
    const running = startCrawl(
      { seeds: [seed], out: join(scratch(), 'crawl'), scope: 'any', delay: 0, retries: 0, ...options },
      { resolver },
    );
    await running.finished;
    return resultsOf(running.dir, { url: (path = '/') => new URL(seed).origin + path });
  };
  return { inner, connections, named, literal, run };
}

test.each(['always', 'never'] as const)(
  'a public crawl never connects to a private address (render %s)',
  async (render) => {
    const { connections, named, literal, run } = await publicAndPrivate();
    const { saved, at } = await run({ render });
    expect(saved).toEqual(['/']);
    for (const url of [`${named}/link`, `${literal}/link`, '/hop']) expect(at(url).reason).toBe('private-address');
    expect(connections.count).toBe(0);
  },
);

test('--allow-private lifts the guard', async () => {
  const { inner, run } = await publicAndPrivate();
  await run({ allowPrivate: true, render: 'always' });
  expect(inner.paths(/./)).toEqual(
    expect.arrayContaining(['/link', '/script', '/fetch', '/worker', '/landing', '/map.xml']),
  );
});

test('a private seed allows only its own kind of address', async () => {
  expect(await kindsOfSeeds(['http://192.168.1.9/'])).toEqual(['public', 'private']);
  const kinds = {
    '::ffff:10.0.0.1': 'private',
    '64:ff9b::7f00:1': 'loopback',
    '0.0.0.0': 'loopback',
    'fe80::1': 'link-local',
    '169.254.1.1': 'link-local',
    '100.64.0.1': 'private',
    'fd00::1': 'private',
  };
  for (const [address, kind] of Object.entries(kinds)) expect(kindOf(address), address).toBe(kind);
});

test("a page can neither read a local file nor write outside the crawl's folder", async () => {
  const secret = join(scratch(), 'secret.html');
  writeFileSync(secret, doc('private papers'));
  const file = pathToFileURL(secret).href;
  const site = await serve({
    '/': doc(
      'home',
      `${anchors(file, '/hop', '/script', '/..%2F..%2Fescaped', '/gift')}<iframe src="${file}"></iframe><object data="${file}"></object>`,
    ),
    '/hop': movedTo(file),
    '/script': doc(
      'script',
      js(
        `fetch('${file}').then((answer) => answer.text()).then((text) => document.body.append(text)); location = '${file}'`,
      ),
    ),
    '/gift': {
      type: 'text/plain',
      headers: { 'content-disposition': 'attachment; filename="../../../gift.txt"' },
      body: 'a gift',
    },
    rest: anyPage,
  });
  const { dir, records } = await crawlSite(site, { render: 'always' });
  expect(JSON.stringify(records)).not.toContain('private papers');
  expect(readdirSync(join(dir, '..'))).toEqual(['crawl']);
  for (const { file } of records.filter(({ state }) => state === 'done'))
    expect(file).toMatch(/^\w+\/[\w.-]+\/[\w-]+\.\w+\.\w+$/);
});

test('control characters from a page never reach the terminal', async () => {
  const nasty = 'otter\x1b]0;owned\x07\x1b[2J\x9b31m\u202e';
  const site = await serve({
    '/': doc(nasty, `<p>${nasty}</p>${anchors('/blank')}`),
    '/blank': js(`console.log(${JSON.stringify(nasty)}); throw new Error(${JSON.stringify(nasty)})`),
  });
  const out = join(scratch(), 'crawl');
  const runs = [await command('crawl', site.url(), '--out', out, '--delay', '0ms')];
  for (const args of [
    ['status', out],
    ['search', out, 'otter'],
    ['explain', out, site.url('/blank')],
    ['export', out, '--format', 'jsonl'],
  ])
    runs.push(await command(...args));
  const shown = runs.map(({ stdout, stderr }) => stdout + stderr).join('');
  expect(shown).toContain('owned');
  expect(shown).not.toMatch(/[^\P{Cc}\n\t]/u);
});

test('a file name is valid on Windows and macOS, whatever the URL', () => {
  const part = fc.oneof(
    fc.string({ unit: 'grapheme', maxLength: 120 }),
    fc.constantFrom('con', 'NUL.txt', '..', '%2e%2e%2f', 'a:b*c', '%00'),
  );
  fc.assert(
    fc.property(
      fc.array(part, { maxLength: 4 }),
      fc.constantFrom('aux', 'a.example:8080', '[::1]', 'con.example.'),
      (parts, host) => {
        const names = `${fileStem(new URL(`http://${host}/${parts.join('/')}`).href)}.html`.split('/');
        expect(names).toHaveLength(2);
        for (const name of names) {
          expect(name).not.toMatch(/[<>:"\\|?*\p{Cc}]|^\.|[. ]$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/iu);
          expect(Buffer.byteLength(name)).toBeLessThanOrEqual(255);
        }
      },
    ),
    { seed: 255, numRuns: 500 },
  );
});

test('a seed may be a bare or an international host name', () => {
  expect(['example.com', 'bücher.example/a', '例子.测试', 'localhost:3000'].map(seedUrl)).toEqual([
    'https://example.com/',
    'https://xn--bcher-kva.example/a',
    'https://xn--fsqu00a.xn--0zwm56d/',
    'http://localhost:3000/',
  ]);
});
