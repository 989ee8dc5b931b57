import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { startCrawl } from '../dist/crawl/start.js';
import type { CrawlOptions } from '../dist/index.js';
import type { Resolver } from '../dist/net/address-guard.js';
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
    '/': doc(
      'home',
      anchors('/redirect', `http://rebinding.test:${inner.port}/`) + reaching(named) + reaching(literal),
    ),
    '/redirect': movedTo(`${named}/landing`),
  });
  let lookups = 0;
  const resolver: Resolver = async (hostname) => {
    // This name is public the first time that it is asked for, and private ever after.
    const isPublic = hostname === 'outer.test' || (hostname === 'rebinding.test' && lookups++ === 0);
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
    for (const url of [`${named}/link`, `${literal}/link`, '/redirect']) expect(at(url).reason).toBe('private-address');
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

test("a page can neither read a local file nor write outside the crawl's folder", async () => {
  const secret = join(scratch(), 'secret.html');
  writeFileSync(secret, doc('private papers'));
  const file = pathToFileURL(secret).href;
  const site = await serve({
    '/': doc(
      'home',
      `${anchors(file, '/redirect', '/script', '/..%2F..%2Fescaped', '/download')}<iframe src="${file}"></iframe><object data="${file}"></object>`,
    ),
    '/redirect': movedTo(file),
    '/script': doc(
      'script',
      js(
        `fetch('${file}').then((answer) => answer.text()).then((text) => document.body.append(text)); location = '${file}'`,
      ),
    ),
    '/download': {
      type: 'text/plain',
      headers: { 'content-disposition': 'attachment; filename="../../../download.txt"' },
      body: 'a download',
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
  const controls = 'otter\x1b]0;owned\x07\x1b[2J\x9b31m\u202e';
  const site = await serve({
    '/': doc(controls, `<p>${controls}</p>${anchors('/blank')}`),
    '/blank': js(`console.log(${JSON.stringify(controls)}); throw new Error(${JSON.stringify(controls)})`),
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
