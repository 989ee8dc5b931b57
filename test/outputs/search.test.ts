import { PassThrough } from 'node:stream';
import { text as readAll } from 'node:stream/consumers';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { crawl } from '../../dist/index.js';
import { command, scratch } from '../rig/dowser.js';
import { anchors, doc, prose, serve, text } from '../rig/site.js';
import { pdfFile } from './pdf-file.js';
import { crawled, opened } from './stored.js';

const CHINESE = '多线程主题网络爬虫使用向量空间模型计算网页与主题的相关度';
const RUNS = { seed: 6, numRuns: 400 };

const library = () =>
  crawled({
    '/birds': doc('Birds', '<p>Swallows were migrating past the Café Größe, over a red river delta.</p>'),
    '/delta': doc('River delta', '<p>Mud, and a sky that is red.</p>'),
    '/code': doc('Languages', '<p>Build node.js addons in C++ with -fPIC. NOT and NEAR are keywords.</p>'),
    '/sharp': doc('Another language', '<p>C# runs on a node of its own, without js.</p>'),
    '/zh': doc('论文', `<p>${CHINESE}。它用Redis排队。</p>`),
    '/ja': doc('案内', '<p>東京タワーへの行き方</p>'),
    '/menu': doc('Plain', '<nav>swallows</nav><footer>copyright</footer>'),
    '/notes.txt': text('a heron stood still'),
  });

test('finds words whatever their form, case, accents or script', async () => {
  const { stored, pathsOf } = await library();
  const expected = {
    'swallow migrates': ['/birds'],
    'CAFE grosse': ['/birds'],
    ｃａｆé: ['/birds'],
    'migr*': ['/birds'],
    '"red river"': ['/birds'],
    '"river red"': [],
    'C++': ['/code'],
    'c#': ['/sharp'],
    'node.js': ['/code'],
    'NOT "NEAR': ['/code'],
    'where do the swallows migrate?': ['/birds'],
    網絡爬蟲: ['/zh'],
    如何计算相关度: ['/zh'],
    redis排队: ['/zh'],
    タワー: ['/ja'],
    heron: ['/notes.txt'],
    copyright: [],
    'swallow zeppelin': [],
    '': [],
  };
  const found = Object.keys(expected).map((query) => [query, pathsOf(stored.search(query))]);
  expect(Object.fromEntries(found)).toEqual(expected);
});

test('a match in the title outranks one in the text, and hits come in pages', async () => {
  const { stored, pathsOf } = await library();
  expect(pathsOf(stored.search('river delta'))).toEqual(['/delta', '/birds']);
  expect(pathsOf(stored.search('river delta', { limit: 1, offset: 1 }))).toEqual(['/birds']);
  expect(() => stored.search('river', { limit: -1 })).toThrow(/limit.*-1/);
});

test('finds and highlights any stretch of Chinese text', async () => {
  const { stored, site } = await library();
  fc.assert(
    fc.property(fc.nat(CHINESE.length - 1), fc.integer({ min: 1, max: 12 }), (start, length) => {
      const query = CHINESE.slice(start, start + length);
      const hit = stored.search(query).find(({ url }) => url === site.url('/zh'));
      expect(hit?.highlights.map(([from, to]) => hit.snippet.slice(from, to))).toContain(query);
    }),
    RUNS,
  );
});

test('any text is a valid query', async () => {
  const { stored } = await library();
  const syntax = fc.constantFrom(
    ...'" * ( ) : ^ - + , { } \\ \' \0 AND OR NOT NEAR title: river 爬 虫 \u0301 \ud800 ﷺ'.split(' '),
  );
  const query = fc.array(fc.oneof(syntax, fc.constant(' '), fc.string({ unit: 'binary', maxLength: 3 })));
  fc.assert(
    fc.property(query, (parts) => {
      for (const { snippet, highlights, score } of stored.search(parts.join(''))) {
        expect(score).toBeGreaterThan(0);
        for (const [from, to] of highlights) expect(from < to && to <= snippet.length).toBe(true);
      }
    }),
    { ...RUNS, numRuns: 2000 },
  );
});

test('the snippet is the passage where the words stand together', async () => {
  const body = `<p>An otter. ${prose('a', 300)}</p><p>Otters eat urchins daily.</p><p>${prose('b', 300)}</p>`;
  const [hit] = (await crawled({ '/long': doc('Long', body) })).stored.search('otter urchin');
  expect(hit?.highlights.map(([from, to]) => hit.snippet.slice(from, to))).toEqual(['Otters', 'urchins']);
  expect(hit?.snippet).toMatch(/^….{150,250}…$/);
});

test('a page can be found as soon as it is saved, while the crawl runs', async () => {
  const site = await serve({ '/': doc('Kingfishers', anchors('/slow')), '/slow': () => undefined });
  const running = crawl({ seeds: [site.url()], out: `${scratch()}/crawl`, render: 'never', delay: 0 });
  await expect.poll(() => site.count('/slow'), { timeout: 10_000 }).toBe(1);
  const hits = opened(running.dir).search('kingfisher');
  await running.stop();
  expect(hits).toMatchObject([{ url: site.url(), title: 'Kingfishers' }]);
});

test('the command prints hits for people or as JSON, and no page can act on the terminal', async () => {
  const { dir, site } = await crawled({ '/a': doc('Flags\x1b[2J', '<p>\x9b31m Use -fPIC here.</p>') });
  const plain = await command('search', dir, '-fPIC');
  expect(plain.stdout).toContain('Use -«fPIC» here.');
  expect(plain.stdout).not.toMatch(/[^\P{Cc}\n]/u);
  const json = await command('search', dir, 'fpic', '--json');
  expect(JSON.parse(json.stdout)).toMatchObject({ url: site.url('/a'), score: expect.any(Number) });
  expect(await command('search', dir, 'zeppelin')).toEqual({ code: 0, stdout: '', stderr: 'No page matches.\n' });
});

test('finds the text and title of PDFs, and keeps one that cannot be read', async () => {
  const { stored, pathsOf, at } = await crawled({
    '/census.pdf': { type: 'application/pdf', body: pdfFile(['first page', 'otter popu-\nlation'], 'Census') },
    '/paper': { type: 'application/octet-stream', body: pdfFile([CHINESE]) },
    '/broken.pdf': { type: 'application/pdf', body: '%PDF-1.7 and no more' },
  });
  expect(stored.search('otter population')).toMatchObject([{ title: 'Census' }]);
  expect(pathsOf(stored.search('向量空间'))).toEqual(['/paper']);
  expect(at('/broken.pdf')).toMatchObject({ state: 'done', cutShort: expect.stringContaining('could not be read') });
});

test('a menu that no markup names is left out of the index and of Markdown, and other shared text is not', async () => {
  const names = ['otters', 'herons', 'voles', 'newts', 'pike'];
  const menu = `<div>${names.map((name) => `<a href="/${name}">${name}</a>`).join(' | ')}</div>`;
  const page = (name: string) => `<title>Fauna</title>${menu}<p>On ${name}: ${prose(name)}<p>Seen at dawn`;
  const routes = Object.fromEntries([['/', page('home')], ...names.map((name) => [`/${name}`, page(name)])]);
  const { stored, pathsOf } = await crawled(routes);
  expect(pathsOf(stored.search('herons'))).toEqual(['/herons']);
  expect(stored.search('dawn')).toHaveLength(6);
  const stream = new PassThrough();
  const [markdown] = await Promise.all([readAll(stream), stored.export('markdown', stream)]);
  expect([markdown.match(/herons\]/g), markdown.match(/Seen at dawn/g)?.length]).toEqual([null, 6]);
});

test('finds the pages most like one, in English and in Chinese', async () => {
  const about = (title: string, words: string) => `<title>${title}</title><p>${words}</p>`;
  const { stored, pathsOf } = await crawled({
    '/otters': about('Otters', 'Otters swim in rivers, hunting fishes and building holts on muddy banks.'),
    '/mink': about('Mink', 'A mink swims along the river bank and hunts a fish.'),
    '/bank': about('Money', 'The bank lends money at interest to borrowers.'),
    '/stars': about('Stars', 'Telescopes gather light from distant galaxies.'),
    '/zh': about('论文', CHINESE),
    '/zh2': about('笔记', '网络爬虫按照主题抓取网页。'),
  });
  expect(pathsOf(stored.similar('/otters'))).toEqual(['/mink', '/bank']);
  expect(pathsOf(stored.similar('/zh'))).toEqual(['/zh2']);
});

test('a listing comes after the page that it quotes, and a raw file after the page that shows it', async () => {
  const [opening, code] = [prose('opening', 12), prose('code', 40)];
  const { stored, pathsOf } = await crawled({
    '/tag': `<title>Mills</title><h1>Mills</h1><h2><a href="/post">The wheel turns</a></h2><p>${opening} …</p>`,
    '/post': doc('The wheel turns', `<p>${opening} ${prose('rest', 300)}</p>`),
    '/raw.txt': text(code),
    '/source': `<title>Source</title><h1>Source</h1><p>One line, changed by Wren</p><pre>${code}</pre>`,
    '/herons.txt': text('heron heron heron nests'),
    '/walk': doc('A walk', '<p>We saw one heron.</p>'),
  });
  expect(pathsOf(stored.search(`"${opening}"`))).toEqual(['/post', '/tag']);
  expect(pathsOf(stored.search(`"${opening}"`, { offset: 1 }))).toEqual(['/tag']);
  expect(pathsOf(stored.search('mills'))).toEqual(['/tag']);
  expect(pathsOf(stored.search(`"${code}"`))).toEqual(['/source', '/raw.txt']);
  expect(pathsOf(stored.search('heron'))).toEqual(['/herons.txt', '/walk']);
});

test('a diff comes after the page whose lines it adds', async () => {
  const lines = [prose('first', 20), prose('second', 20)];
  const { stored, pathsOf } = await crawled({
    '/guide': doc('Guide', `<p>${lines.join('<p>')}<p>${prose('added later', 300)}`),
    '/changes/1.diff': text(`--- a/guide\n+++ b/guide\n+${lines.join('\n+')}`),
  });
  expect(pathsOf(stored.search(`"${lines[0]}"`))).toEqual(['/guide', '/changes/1.diff']);
});

test('a version of a page comes after the page, unless the query is for what the version alone says', async () => {
  const [readme, other] = [`<p>${prose('opening', 20)}</p><p>${prose('rest', 200)}</p>`, prose('more', 30)];
  const { stored, pathsOf } = await crawled({
    '/barge': doc('Barge', `${readme}<p>${other}</p><p>It sails at dawn with the ebb, and with nobody aboard.</p>`),
    '/barge/v/1': doc('Barge', `${readme}<p>It sails at dusk with the flood, and with nobody aboard.</p>`),
  });
  expect(pathsOf(stored.search(`"${prose('opening', 20)}"`))).toEqual(['/barge', '/barge/v/1']);
  expect(pathsOf(stored.search('nobody aboard'))).toEqual(['/barge/v/1', '/barge']);
});

test('a page that shows others whole and links to them by their titles stays after them', async () => {
  const notes = `<p>${prose('notes', 40)}</p>`;
  const { stored, pathsOf } = await crawled({
    '/news': doc('News', `<a href="/news/2">Second release</a>${notes}<p>${prose('older', 30)}</p>`),
    '/news/2': doc('Second release', notes),
  });
  expect(pathsOf(stored.search(`"${prose('notes', 40)}"`))).toEqual(['/news/2', '/news']);
});
