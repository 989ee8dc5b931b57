import { existsSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { dashboardApp } from '../../dist/dashboard/app.js';
import { Folders } from '../../dist/workspace/folders.js';
import { command, scratch, startCommand } from '../rig/dowser.js';
import { anchors, anyPage, doc, movedTo, numbered, prose, text } from '../rig/site.js';
import { excelFile } from './office-files.js';
import { pdfFile } from './pdf-file.js';
import { crawled } from './stored.js';

const linesOf = (jsonl: string) => jsonl.split('\n').flatMap((line) => (line ? JSON.parse(line) : []));
const filesIn = (dir: string) =>
  readdirSync(dir, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.md'))
    .map((name) => join(dir, name));
const fileOf = (dir: string, name: string) => filesIn(dir).find((path) => path.includes(name)) ?? '';
const read = (path: string) => readFileSync(path, 'utf8');
const frontMatter = (path: string) => parse(read(path).split('---\n')[1] ?? '');

test('follows the links in files, in llms.txt and to the translations in a sitemap', async () => {
  const { saved, site } = await crawled({
    '/': doc('home', anchors('/guide.md', '/report.pdf')),
    '/guide.md': text('# Guide\n\n[Next](from-markdown)'),
    '/report.pdf': { type: 'application/pdf', body: pdfFile(['Report'], '', ['/from-pdf']) },
    '/llms.txt': text('# Site\n\n## Docs\n\n- [Listed](/from-llms): a page'),
    '/sitemap.xml': ({ url }) =>
      text(
        `<urlset><url><loc>${url.origin}/</loc><xhtml:link rel="alternate" hreflang="zh" href="${url.origin}/zh"/></url></urlset>`,
      ),
    rest: anyPage,
  });
  expect(saved).toEqual(['/', '/from-llms', '/from-markdown', '/from-pdf', '/guide.md', '/report.pdf', '/zh']);
  expect(site.count('/llms.txt')).toBe(1);
});

test('where a site gives all pages one title, they go by their headings, and records keep the title', async () => {
  const chapter = (name: string) => `<title>Handbook</title><h1>Handbook</h1><h2>${name}</h2><p>${prose(name)}</p>`;
  const { stored, at, site } = await crawled({
    '/': chapter('Welcome') + anchors('/care/feeding', '/care/housing', '/own'),
    '/care/feeding': chapter('Feeding [cubs]'),
    '/care/housing': chapter('Housing'),
    '/own': `<title>A title of its own</title><h1>Another heading</h1>`,
  });
  expect(at('/care/housing').title).toBe('Handbook');
  expect(['housing', 'another'].map((word) => stored.search(word).map(({ title }) => title))).toEqual([
    expect.arrayContaining(['Housing']),
    ['A title of its own'],
  ]);
  const dashboard = dashboardApp({ folders: new Folders(dirname(stored.dir)) } as never);
  const map = await dashboard.request(`/api/crawls/${basename(stored.dir)}/map`, { headers: { host: 'localhost' } });
  expect(await map.text()).toContain('"title":"Housing"');
  const dir = scratch();
  await stored.export('llms-txt', dir);
  expect(frontMatter(fileOf(dir, 'housing'))).toMatchObject({ url: site.url('/care/housing'), title: 'Housing' });
  const index = read(join(dir, 'llms.txt'));
  expect(index.replace(/\]\(.*|^> .*/gm, '').split(/\n+/)).toEqual([
    ...['# Handbook', '## Pages', '- [Welcome', '- [A title of its own'],
    ...['## care', '- [Feeding \\[cubs\\]', '- [Housing', ''],
  ]);
  const linked = [...index.matchAll(/^- .*?[^\\]\]\((.+?)\)/gm)].map(([, path = '']) => join(dir, decodeURI(path)));
  expect(linked.sort()).toEqual(filesIn(dir).sort());
  for (const path of linked) expect(read(join(dir, 'llms-full.txt'))).toContain(read(path));
});

test('front matter holds no character that YAML forbids', async () => {
  const odd = 'a\x01b\x7fc\u0085d\uffffe';
  const { stored } = await crawled(
    { '/': doc(odd, `<i title="x\u2028---\n${odd}">.</i>`, `<meta name=description content="${odd}">`) },
    { extract: { note: 'i@title' } },
  );
  const dir = scratch();
  await stored.export('markdown', dir);
  const [path = ''] = filesIn(dir);
  expect(read(path)).not.toMatch(/[^\P{Cc}\n]|[\uffff\u2028]|\\[xu0N]/u);
  expect(parse(read(path).split(/^---\n/m)[1] ?? '')).toMatchObject({
    title: 'abcde',
    description: 'abcde',
    fields: { note: 'x ---\nabcde' },
  });
});

test('--content and --drop choose what goes into Markdown, text and chunks', async () => {
  const body = `<nav class=keep>Locks <a href=/plain>Weirs</a> <a href=/counts.xlsx>Counts</a></nav><main><p>Rest<table><tr><th>A<th>B
    <tr class=keep><td>one<td>two <b class=ad>Buy</b></table><x-note><template shadowrootmode=open><p class=keep>Shadow</template></x-note>
    <iframe srcdoc="<p>Rest<p class=keep>Framed"></iframe></main>`;
  const { dir, site } = await crawled({
    '/': `<title>Canal</title>${body}`,
    '/plain': anyPage,
    '/counts.xlsx': {
      type: 'application/octet-stream',
      body: excelFile([
        ['Lock', 'Boats'],
        ['Upper', 12],
      ]),
    },
  });
  const exported = (format: string) =>
    command('export', dir, '--format', format, '--content', '.keep', '--drop', '.ad');
  const [markdown, jsonl, chunks] = await Promise.all([exported('markdown'), exported('jsonl'), exported('chunks')]);
  expect(linesOf(jsonl.stdout)[0].mainText).toMatch(/^Locks Weirs Counts\none\s+two\nShadow\nFramed$/);
  for (const output of [
    markdown.stdout,
    linesOf(chunks.stdout)
      .map((chunk) => chunk.text)
      .join('\n'),
  ]) {
    expect(output).toMatch(
      /Locks.*one.*two.*Shadow.*Framed.*\| Lock \| Boats \|\n\| --- \| --- \|\n\| Upper \| 12 \|/s,
    );
    expect(output).not.toMatch(/Rest|Buy/);
  }
  expect(markdown.stderr).toContain(`matches nothing in them: 1, such as ${site.url('/plain')}`);
  for (const flags of [
    ['--drop', 'a['],
    ['--format', 'warc', '--drop', 'a'],
    ['--local-links'],
    ['--chunk-tokens', '50'],
  ])
    expect(await command('export', dir, ...flags), flags.join(' ')).toMatchObject({ code: 2, stdout: '' });
});

test('with local links, a link to an exported page leads to its file, and code and other links stay', async () => {
  const { stored, site } = await crawled({
    '/': ({ url }) =>
      doc(
        'home',
        `<p>${anchors('/水獭(1)#diet', '/old', '/left-out')}</p><pre><code>[a](${url.origin}/old)</code></pre>`,
      ),
    '/old': movedTo('/new'),
    rest: anyPage,
  });
  const dir = scratch();
  await stored.export('markdown', dir, { localLinks: true, exclude: ['left-out'] });
  const home = fileOf(dir, 'index');
  const [first = '', second = '', ...others] = [...read(home).matchAll(/\]\((\S+)\)/g)].map(([, address]) => address);
  expect(others).toEqual([site.url('/left-out'), site.url('/old')]);
  expect(first).toMatch(/\.md#diet$/);
  const targets = [first, second].map(
    (address) => frontMatter(join(dirname(home), decodeURI(address.replace(/#.*/, '')))).url,
  );
  expect(targets).toEqual([site.url(encodeURI('/水獭(1)')), site.url('/new')]);
});

test('an export that is killed leaves every earlier file whole, even behind a link', async () => {
  const { dir, stored } = await crawled(
    Object.fromEntries(numbered('/', 12).map((path) => [path, doc(path, prose(path, 30_000))])),
  );
  const out = scratch();
  await stored.export('markdown', out);
  const before = filesIn(out).map((path) => ({ path, text: read(path), inode: statSync(path).ino }));
  for (const { path } of before) writeFileSync(path, 'outdated');
  await stored.export('markdown', out);
  // A file that is never written in place cannot be caught half written.
  for (const { path, text, inode } of before)
    expect([read(path) === text, statSync(path).ino === inode]).toEqual([true, false]);

  const [file, link] = [join(out, 'kept.jsonl'), join(out, 'link.jsonl')];
  writeFileSync(file, 'earlier');
  symlinkSync(file, link);
  const { child, ended } = startCommand(['export', dir, '--format', 'chunks', '-o', link]);
  await expect.poll(() => existsSync(`${file}.partial`), { interval: 5, timeout: 30_000 }).toBe(true);
  child.kill('SIGKILL');
  await ended;
  expect(read(link)).toBe('earlier');
  await stored.export('jsonl', link);
  expect([linesOf(read(file)).length, existsSync(`${file}.partial`)]).toEqual([13, false]);
});
