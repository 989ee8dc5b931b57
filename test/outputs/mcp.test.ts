import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { PNG } from 'pngjs';
import { expect, onTestFinished, test } from 'vitest';
import { Workspace } from '../../dist/workspace/workspace.js';
import { BIN, crawlSite, scratch } from '../rig/dowser.js';
import { httpProxy } from '../rig/proxies.js';
import { anchors, anyPage, doc, js, numbered, prose, serve } from '../rig/site.js';

async function connect(...flags: string[]) {
  const storage = join(scratch(), 'storage');
  const client = new Client({ name: 'test', version: '1' });
  const errors: Error[] = [];
  client.onerror = (error) => errors.push(error);
  const args = [BIN, 'mcp', '--storage', storage, ...flags];
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args, env: process.env as Record<string, string> }),
  );
  onTestFinished(async () => {
    await client.close();
    expect(errors).toEqual([]);
  });
  async function call(name: string, input: Record<string, unknown>) {
    const { content, isError, structuredContent } = await client.callTool({ name, arguments: input });
    const texts = content.flatMap((item) => (item.type === 'text' ? item.text : []));
    const image = content.find((item) => item.type === 'image');
    // biome-ignore lint/suspicious/noExplicitAny: its shape is what the tests check
    return { isError, texts, text: texts.join('\n'), image, data: structuredContent as any };
  }
  return { call, storage, client };
}

test('an agent starts a crawl on a topic, waits, searches and reads the best hit, beside an open dashboard', async () => {
  const site = await serve({
    '/': doc('home', anchors(numbered('/other', 6), '/otter-diet')),
    '/otter-diet': doc('Otter diet', `<h2>Prey</h2>${js(`document.body.append('An otter eats eels and crayfish.')`)}`),
    rest: anyPage,
  });
  const { call, storage } = await connect('--allow-private');
  const dashboard = new Workspace({ storage, maxRunning: 1, warn() {} });
  onTestFinished(() => dashboard.close());
  const { id } = (await call('start_crawl', { seeds: [site.url()], topic: 'otter diet', maxPages: 3, delay: 0 })).data;
  expect((await call('crawl_status', { id, waitSeconds: 50 })).data).toMatchObject({
    hasEnded: true,
    phase: 'max-pages',
    states: { done: 3 },
  });
  const [best] = (await call('search', { id, query: 'crayfish' })).data.hits;
  expect(best).toMatchObject({ url: site.url('/otter-diet'), title: 'Otter diet' });
  expect((await call('read_page', { id, url: best.url })).text).toContain(
    '## Prey\n\nAn otter eats eels and crayfish.',
  );
  expect(dashboard.list()).toMatchObject([{ id, topic: 'otter diet' }]);
  expect((await call('list_crawls', {})).data).toMatchObject({ total: 1, crawls: [{ id, pages: 3 }] });
});

test('an agent stops a crawl', async () => {
  const site = await serve({ '/': doc('home', anchors('/slow')), '/slow': () => undefined });
  const { call } = await connect('--allow-private');
  const { id } = (await call('start_crawl', { seeds: [site.url()], render: 'never' })).data;
  await expect.poll(() => site.count('/slow'), { timeout: 30_000 }).toBe(1);
  expect((await call('stop_crawl', { id })).data).toMatchObject({ phase: 'interrupted', states: { done: 1 } });
});

test('one browser reads pages, in parts of a size that the agent sets, and shows why one is blank', async () => {
  const paragraphs = numbered('part', 12).map((seed) => prose(seed, 20));
  const site = await serve({
    '/long': doc('Long', paragraphs.map((each) => `<p>${each}`).join('') + js(`document.cookie = 'warm=yes'`)),
    '/blank': `<title>App</title><script src=/lost.js></script>${js('launch()')}`,
    '/gone': { status: 404 },
  });
  const { call } = await connect('--allow-private');
  let whole = '';
  for (let offset: number | undefined = 0; offset !== undefined; ) {
    const { texts, text } = await call('get_page', { url: site.url('/long'), maxChars: 500, offset });
    expect(texts[0]?.length).toBeLessThanOrEqual(500);
    whole += texts[0];
    offset = Number(/with offset (\d+)/.exec(text)?.[1]) || undefined;
  }
  expect(whole).toBe(['# Long', prose('Long'), ...paragraphs].join('\n\n'));
  expect(site.count('/long')).toBe(1);

  const [blank, gone, debugged] = await Promise.all([
    call('get_page', { url: site.url('/blank') }),
    call('get_page', { url: site.url('/gone') }),
    call('debug_page', { url: site.url('/blank') }),
  ]);
  expect(blank).toMatchObject({ isError: true, text: expect.stringContaining('Call debug_page') });
  expect(gone).toMatchObject({ isError: true, text: expect.stringContaining('HTTP 404') });
  expect(debugged.text).toMatch(/launch is not defined.*lost\.js/s);
  expect(PNG.sync.read(Buffer.from(debugged.image?.data ?? '', 'base64')).width).toBe(1280);
  expect(site.seen.find(({ path }) => path === '/gone')?.headers.cookie).toBe('warm=yes');
});

test("an agent's word reaches no private address, and sets no option that is the user's", async () => {
  const site = await serve({ rest: anyPage });
  const { call } = await connect();
  const seeds = [site.url()];
  const refusals: [string, Record<string, unknown>, string][] = [
    ['get_page', { url: site.url() }, '--allow-private'],
    ['debug_page', { url: `http://localhost:${site.port}/` }, '--allow-private'],
    ['start_crawl', { seeds }, '--allow-private'],
    ['get_page', { url: 'file:///notes.txt' }, 'not an http or https URL'],
    ['get_page', { url: site.url().replace('//', '//me:secret@') }, 'user name'],
    ['crawl_status', { id: 'none' }, 'list_crawls'],
    ['search', { id: '..', query: 'a' }, 'list_crawls'],
    ...['allowPrivate', 'allowUnsafe', 'compare', 'seedFile', 'out', 'headers', 'session', 'proxy', 'browser'].map(
      (key): [string, Record<string, unknown>, string] => ['start_crawl', { seeds, [key]: true }, `cannot set ${key}`],
    ),
  ];
  for (const [tool, input, hint] of refusals)
    expect(await call(tool, input), hint).toMatchObject({ isError: true, text: expect.stringContaining(hint) });
  expect(site.seen).toEqual([]);
});

test('no control character of a page leaves through any tool, not even escaped in JSON', async () => {
  const controls = '\u009b31m\u001b[2J\u007f\u0007\u202e';
  const script = `console.error(${JSON.stringify(`logged ${controls}`)})`;
  const site = await serve({
    '/': doc(
      `title ${controls}`,
      `<p class=row>crayfish ${controls} eels</p>${anchors('/notes.txt')}<script src=/log.js></script>`,
    ),
    '/log.js': { type: 'text/javascript; charset=utf-8', body: script },
    '/notes.txt': { type: 'text/plain; charset=utf-8', body: 'first line\r\nsecond line' },
  });
  const { call } = await connect('--allow-private');
  const url = site.url();
  const { id } = (await call('start_crawl', { seeds: [url], render: 'never', delay: 0, item: '.row' })).data;
  await call('crawl_status', { id, waitSeconds: 50 });
  const answers = [
    await call('search', { id, query: 'crayfish' }),
    await call('get_page', { url, format: 'text' }),
    await call('debug_page', { url }),
    await call('read_page', { id, url: `${url}missing ${controls}` }),
  ];
  for (const format of ['markdown', 'text', 'html', 'items'])
    answers.push(await call('read_page', { id, url, format }));
  for (const { text, data } of answers) {
    expect(text).toContain('31m');
    expect(text + JSON.stringify(data)).not.toMatch(/[^\P{Cc}\n\t]|\u202e|\\u00[01]/u);
  }
  const notes = await call('read_page', { id, url: site.url('/notes.txt'), format: 'text' });
  expect(notes.texts[0]).toBe('first line\nsecond line');
});

test('an agent sees an edit to a page that may be cached, through the proxy that the user has named', async () => {
  let version = 'first';
  const headers = { 'cache-control': 'max-age=600' };
  const site = await serve({ '/': () => ({ headers, body: doc('home', `<p>${version} edition`) }) });
  const proxy = await httpProxy();
  const { call } = await connect('--allow-private', '--proxy', `127.0.0.1:${proxy.port}`);
  expect((await call('get_page', { url: site.url() })).text).toContain('first edition');
  version = 'second';
  expect((await call('get_page', { url: site.url() })).text).toContain('second edition');
  expect(proxy.seen.length).toBeGreaterThan(1);
});

test('a call that is cancelled gives up its tab', async () => {
  const cancelling = new AbortController();
  let isDropped = false;
  const site = await serve({
    '/': ({ response }) => {
      response.once('close', () => (isDropped = true));
      cancelling.abort();
    },
  });
  const { client } = await connect('--allow-private');
  const calling = client.callTool({ name: 'get_page', arguments: { url: site.url() } }, { signal: cancelling.signal });
  await expect(calling).rejects.toThrow();
  await expect.poll(() => isDropped, { timeout: 15_000 }).toBe(true);
});

test('an agent gets a table, reads from a fragment, lists pages and goes on with its own crawl', async () => {
  const table = (from: number) =>
    `<table><tr><th>Tea</th><th>Stock</th></tr>${[0, 1, 2].map((n) => `<tr><td>Tea ${from + n}</td><td>${from + n}</td></tr>`).join('')}</table>`;
  const site = await serve({
    '/': doc('Teas', `${table(0)}<h2 id="more">More</h2><a href="/?page=2">Next</a>`),
    '/?page=2': doc('Teas again', table(3)),
  });
  const { call, storage } = await connect('--allow-private');
  expect((await call('get_page', { url: site.url(), format: 'items' })).texts[0]).toContain(
    '{"Tea":"Tea 2","Stock":"2"}',
  );
  expect(
    (await call('get_page', { url: site.url(), format: 'items', item: 'tr:has(td)', extract: { n: 'td + td' } }))
      .texts[0],
  ).toBe('{"n":"0"}\n{"n":"1"}\n{"n":"2"}');
  expect((await call('get_page', { url: site.url('/#more') })).texts[0]).toMatch(/^## More/);

  const { id } = (
    await call('start_crawl', { seeds: [site.url()], item: 'auto', scope: 'listing', maxPages: 1, render: 'never' })
  ).data;
  await call('crawl_status', { id, waitSeconds: 50 });
  await call('resume_crawl', { id, maxPages: 5 });
  await call('crawl_status', { id, waitSeconds: 50 });
  expect((await call('list_pages', { id })).data).toMatchObject({
    total: 2,
    pages: [{ title: 'Teas' }, { title: 'Teas again' }],
  });
  expect((await call('read_items', { id, offset: 4, limit: 1 })).data).toMatchObject({
    total: 6,
    items: [{ Tea: 'Tea 4' }],
    nextOffset: 5,
  });

  await crawlSite(site, { out: join(storage, 'own'), maxPages: 1, render: 'never', auth: 'me:hush' });
  expect(await call('resume_crawl', { id: 'own', maxPages: 5 })).toMatchObject({
    isError: true,
    text: expect.stringContaining('only the user'),
  });
});
