// A corpus that is exported again after a recrawl.
import { appendFileSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { recrawl } from '../../dist/index.js';
import { command, crawlSite, scratch } from '../rig/dowser.js';
import { anchors, doc, numbered, prose, type Route, serve } from '../rig/site.js';

const guide = (name: string, ending = 'first') =>
  `<title>${name}</title><main><h1>${name}</h1><section id="start"><h2>Start</h2><p>${prose(name)}</p></section><h2><a name="结尾"></a>End</h2><p>${prose(name + ending)}</p></main>`;
const exported = async (dir: string, ...flags: (string | number)[]) =>
  (await command('export', dir, ...flags)).stdout
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));

async function crawled() {
  const routes: Record<string, Route> = {
    '/': doc('home', anchors(numbered('/p', 4), '/notes.txt')),
    '/notes.txt': { type: 'text/plain', body: 'Old notes' },
    rest: ({ url }) => guide(url.pathname),
  };
  const site = await serve(routes);
  return { routes, site, dir: (await crawlSite(site, { render: 'never' })).dir };
}

test('the chunks since a recrawl bring up to date a corpus from any time since', async () => {
  const { routes, site, dir } = await crawled();
  const corpora = [await exported(dir, '--format', 'chunks')];
  expect(corpora[0].filter(({ url }) => url.endsWith('/p0')).map(({ anchor }) => anchor)).toEqual(
    ['/p0#start', '/p0#%E7%BB%93%E5%B0%BE'].map(site.url),
  );
  for (const ending of ['second', 'third']) {
    Object.assign(routes, {
      '/p1': guide('/p1', ending),
      '/p2': { status: 404 },
      '/notes.txt': { type: 'text/plain', body: `Notes, ${ending}` },
    });
    await recrawl(dir).finished;
    corpora.push(await exported(dir, '--format', 'chunks'));
  }
  const delta = await exported(dir, '--format', 'chunks', '--since-recrawl', 1);
  expect(delta.filter(({ deleted }) => !deleted).map(({ text }) => text)).toEqual([
    expect.stringContaining('## End'),
    'Notes, third',
  ]);
  for (const corpus of corpora) {
    const ids = new Set(corpus.map(({ id }) => id));
    for (const { id, deleted } of delta) deleted ? ids.delete(id) : ids.add(id);
    expect(ids).toEqual(new Set(corpora[2].map(({ id }) => id)));
  }
  expect(await exported(dir, '--since-recrawl', 1)).toMatchObject([
    { url: site.url('/p2'), deleted: true },
    { title: '/p1' },
    { kind: 'file' },
  ]);
});

test("an export removes its own files of pages that are gone, and touches nobody else's and no unchanged one", async () => {
  const { routes, dir } = await crawled();
  const folder = scratch();
  const files = () =>
    readdirSync(folder, { recursive: true })
      .map(String)
      .filter((name) => name.endsWith('.md'));
  const fileOf = (stem: string) =>
    files()
      .map((name) => join(folder, name))
      .find((path) => path.includes(`/${stem}.`));
  await command('export', dir, '--format', 'markdown', '-o', folder);
  writeFileSync(join(folder, 'mine.md'), 'My notes');
  appendFileSync(fileOf('p3'), 'My remark');
  const written = statSync(fileOf('p0')).mtimeMs;
  Object.assign(routes, { '/p1': guide('/p1', 'second'), '/p2': { status: 404 }, '/p3': { status: 410 } });
  await recrawl(dir).finished;
  await command('export', dir, '--format', 'markdown', '-o', folder, '--include', 'p1');
  expect(files()).toHaveLength(7);
  await command('export', dir, '--format', 'markdown', '-o', folder);
  expect([files().length, fileOf('p2'), statSync(fileOf('p0')).mtimeMs]).toEqual([6, undefined, written]);
  expect(readFileSync(fileOf('p1'), 'utf8')).toContain(prose('/p1second').slice(0, 40));
});

test('a term stays with its definition, a tip heads nothing, and a description is prose', async () => {
  const tip = '<div class="tip"><h3>Tip</h3><p>Leave it on.</p></div>';
  const terms = numbered('setting_', 12).map(
    (name, at) => `<dt><code>${name}</code></dt><dd><p>${prose(name, 15 + 9 * at)}</p>${at === 2 ? tip : ''}</dd>`,
  );
  const synopsis =
    '<pre>ALTER WIDGET name [ WITH ] option [ ... ]\nALTER WIDGET name SET { a | b } [, ... ]</pre><p>ALTER WIDGET changes the name or the options of a widget.</p>';
  const site = await serve({
    '/': `<title>Settings</title><main><h1>Settings</h1><dl>${terms.join('')}</dl>${anchors('/alter')}</main>`,
    '/alter': `<title>ALTER WIDGET</title><main><h1>ALTER WIDGET</h1>${synopsis}</main>`,
  });
  const { dir, at } = await crawlSite(site, { render: 'never' });
  const chunks = await exported(dir, '--format', 'chunks', '--chunk-tokens', 120);
  expect(chunks.length).toBeGreaterThan(6);
  expect(
    chunks.filter(
      ({ text, tokens, headings }) =>
        /(`setting_\d+`|\*\*Tip\*\*)$|[\ufdd0\ufdd1]/.test(text) || tokens > 120 || headings.includes('Tip'),
    ),
  ).toEqual([]);
  expect(at('/alter').summary).toBe('ALTER WIDGET changes the name or the options of a widget.');
});

test("a file's name chooses the format, and the choice is said", async () => {
  const { dir } = await crawled();
  const path = join(scratch(), 'pages.json');
  await command('export', dir, '-o', path);
  expect(JSON.parse(readFileSync(path, 'utf8'))).toHaveLength(6);
  expect((await command('export', dir, '-o', join(scratch(), 'docs-md'))).stderr).toMatch(/jsonl|JSON Lines/);
});
