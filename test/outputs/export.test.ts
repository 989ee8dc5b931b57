import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { parse } from 'csv-parse/sync';
import { findAll, textContent } from 'domutils';
import { parseDocument } from 'htmlparser2';
import { expect, test } from 'vitest';
import { BIN, command, scratch } from '../rig/dowser.js';
import { anchors, anyPage, doc, movedTo, numbered, prose } from '../rig/site.js';
import { crawled } from './stored.js';

const linesOf = (jsonl: string) => jsonl.split('\n').flatMap((line) => (line ? JSON.parse(line) : []));

test('exports saved pages, or the URLs that pass the filters', async () => {
  const { dir, pathsOf } = await crawled({
    '/docs/a': anyPage,
    '/docs/中文': anyPage,
    rest: anyPage,
    '/gone': { status: 404 },
  });
  const exported = async (...flags: string[]) =>
    pathsOf(linesOf((await command('export', dir, ...flags)).stdout)).map(decodeURI);
  expect(await exported()).toEqual(['/', '/docs/a', '/docs/中文']);
  expect(await exported('--all')).toEqual(['/', '/docs/a', '/docs/中文', '/gone']);
  expect(await exported('--state', 'failed,discarded')).toEqual(['/gone']);
  expect(await exported('--include', '/docs/', '--exclude', '中文')).toEqual(['/docs/a']);
});

test('a record has the extracted fields, JSON-LD and Open Graph', async () => {
  const head = `<meta property="og:type" content="product"><script type="application/ld+json">{"sku":7}</script>`;
  const { at, site } = await crawled(
    { '/': doc('Shop', '<b class=price>9 €</b><img src=a.png><img src=b.png>', head) },
    { extract: { price: '.price', pictures: 'img@src', absent: 'video' } },
  );
  expect(at('/')).toMatchObject({
    fields: { price: '9 €', pictures: [site.url('/a.png'), site.url('/b.png')], absent: null },
    jsonLd: [{ sku: 7 }],
    openGraph: { type: 'product' },
  });
});

test('CSV reads back whole, and no cell can run as a formula or overflow', async () => {
  const formulas = ['=1+1', '+1', '-1+2', '@SUM(A1)', '＝1+1', '\x01=1'];
  const titles = [...formulas, '说 "hi", a;=1'];
  const routes = Object.fromEntries(titles.map((title, index) => [`/${index}`, doc(title)]));
  const { stored } = await crawled(
    { ...routes, '/long': doc('Long', prose('long', 9000)) },
    { extract: { head: 'h1' } },
  );
  const path = join(scratch(), 'pages.csv');
  await stored.export('csv', path);
  expect([...readFileSync(path).subarray(0, 3)]).toEqual([0xef, 0xbb, 0xbf]);
  const rows = parse<Record<string, string>>(readFileSync(path), { bom: true, columns: true });
  expect(rows.map(({ title }) => title?.replace(/^'/, '')).slice(1, -1)).toEqual(
    titles.map((title) => title.replace('\x01', '')),
  );
  expect(rows.at(-1)?.['fields.head']).toBe('Long');
  for (const cell of rows.flatMap(Object.values)) {
    expect(cell).not.toMatch(/^\s*[=+@＝-]/);
    expect(cell.length).toBeLessThan(32_767);
  }
});

test('the graph has a node a page and an edge a link, with text kept as text', async () => {
  const title = 'A "quoted" \\ &lt;b&gt; &amp;';
  const { stored, site } = await crawled({
    '/': doc('home', anchors('/a', '/b', '/gone')),
    '/a': doc(title, anchors('/', '/a', '/old')),
    '/b': doc('B'),
    '/old': movedTo('/b'),
  });
  const [xmlPath, dotPath] = [join(scratch(), 'links.graphml'), join(scratch(), 'links.dot')];
  await stored.export('graphml', xmlPath);
  const { children } = parseDocument(readFileSync(xmlPath, 'utf8'), { xmlMode: true });
  const named = (wanted: string) => findAll(({ name, attribs }) => name === wanted || attribs.key === wanted, children);
  const edges = ['/ /a', '/ /b', '/a /', '/a /b'].map((pair) => pair.split(' ').map((path) => site.url(path)));
  expect(named('label').map(textContent)).toEqual(['home', 'A "quoted" \\ <b> &', 'B']);
  expect(named('edge').map(({ attribs }) => [attribs.source, attribs.target])).toEqual(edges);
  await stored.export('graph', dotPath);
  const dot = readFileSync(dotPath, 'utf8');
  expect([...dot.matchAll(/"(.*)" -> "(.*)"/g)].map((match) => match.slice(1))).toEqual(edges);
  expect(dot).toContain(String.raw`label="A \"quoted\" \\ <b> &"`);
});

test("a file's name picks the format and the compression", async () => {
  const { dir } = await crawled({});
  const path = join(scratch(), 'new', 'pages.csv.gz');
  expect(await command('export', dir, '-o', path)).toMatchObject({ code: 0, stdout: '' });
  expect(gunzipSync(readFileSync(path)).toString()).toMatch(/^\uFEFFurl,finalUrl,/);
  expect(existsSync(`${path}.partial`)).toBe(false);
});

test('a closed pipe ends an export quietly', async () => {
  const routes = Object.fromEntries(numbered('/', 8).map((path) => [path, doc(path, prose(path, 20_000))]));
  const { dir } = await crawled(routes);
  const said = {
    jsonl: '',
    wacz: 'The pages replay as rendered, without scripts. Crawl with --archive to keep all that they load.\n',
  };
  for (const [format, only] of Object.entries(said)) {
    const line = `set -o pipefail; { "$0" "$1" export "$2" --format ${format} 2>&3 | head -c 1 >/dev/null; } 3>&1`;
    expect(execFileSync('bash', ['-c', line, process.execPath, BIN, dir]).toString()).toBe(only);
  }
});

test('wrong input gets one line that names it', async () => {
  const { dir, site } = await crawled({});
  const empty = scratch();
  const damaged = scratch();
  writeFileSync(join(damaged, 'crawl.sqlite'), prose('not a database'));
  const cases: [string[], number, string][] = [
    [['export', empty], 2, 'is not a crawl'],
    [['recrawl', empty], 2, 'is not a crawl'],
    [['status', damaged], 1, 'not a database'],
    [['export', dir, '--include', '('], 2, "'('"],
    [['export', dir, '--format', 'csv', '-o', empty], 2, 'is a folder'],
    [['export', dir, '-o', join(damaged, 'crawl.sqlite', 'a.csv')], 1, 'cannot write'],
    [['export', dir, '-o', join(dir, 'crawl.sqlite')], 2, "the crawl's own"],
    [['search', dir], 2, 'words'],
    [['search', dir, '--similar', site.url('/unknown')], 2, 'does not know'],
    [['changes', dir, '--recrawl', '3'], 2, 'no finished recrawl 3'],
  ];
  for (const [args, code, message] of cases) {
    const ended = await command(...args);
    expect(ended, args.join(' ')).toMatchObject({ code, stdout: '', stderr: expect.stringContaining(message) });
    expect(ended.stderr).not.toMatch(/^\s+at /m);
  }
});

test('the dataset gives the pages, then what was pushed to it', async () => {
  const { stored, site } = await crawled({ '/a': anyPage, '/gone': { status: 404 } });
  const dataset = stored.dataset();
  await dataset.pushData({ url: 'mine', state: 'done', depth: 0, score: 0 });
  expect(await dataset.map(({ url }) => url)).toEqual([site.url(), site.url('/a'), 'mine']);
  expect(await dataset.getData({ desc: true, offset: 1, limit: 1 })).toMatchObject({
    total: 3,
    items: [{ title: 'page /a' }],
  });
});

test('records say their kind, author and dates, and an export can choose by kind', async () => {
  const head = '<meta name="author" content="Wren"><meta property="article:published_time" content="2031-03-14">';
  const { dir, stored, at, pathsOf } = await crawled({
    '/': `<h1>All</h1><p><a href="/post">The wheel turns again</a><p><a href="/notes.txt">Notes on the wheel</a>`,
    '/post': head + doc('The wheel turns again'),
    '/notes.txt': { type: 'text/plain', body: 'oak' },
  });
  expect(['/', '/post', '/notes.txt'].map((path) => at(path).kind)).toEqual(['listing', 'content', 'file']);
  expect(at('/post')).toMatchObject({ author: 'Wren', publishedAt: expect.stringMatching(/^2031-03-14/) });
  const { stdout } = await command('export', dir, '--kind', 'content', '--kind', 'file');
  const lines = stdout.trim().split('\n');
  expect(pathsOf(lines.map((line) => JSON.parse(line)))).toEqual(['/post', '/notes.txt']);
  expect(await command('export', dir, '--kind', 'post')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('listing'),
  });
  expect(() => [...stored.pages({ kinds: ['post' as never] })]).toThrow(/kinds: expected a list of content/);
});
