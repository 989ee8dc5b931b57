import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { recrawl, resume } from '../../dist/index.js';
import { command, resultsOf, startCommand } from '../rig/dowser.js';
import { type Asked, anchors, anyPage, doc, js, movedTo, numbered, prose, type Route, text } from '../rig/site.js';
import { crawled } from './stored.js';

type Crawled = Awaited<ReturnType<typeof crawled>>;

const found = ({ stored, site }: Crawled) =>
  [...stored.changes()].map(({ kind, url }) => `${kind} ${url.replace(site.url(''), '')}`).sort();

async function again(crawl: Crawled) {
  await recrawl(crawl.dir).finished;
  return found(crawl);
}

const tagged =
  (body: string) =>
  ({ request }: Asked) =>
    request.headers['if-none-match'] === '"one"' ? { status: 304 } : { body, headers: { etag: '"one"' } };

test('reports new, changed and gone pages by their main content, and keeps what they were', async () => {
  const routes: Record<string, Route> = {
    '/edited': doc('Prices', '<p>Tea costs two coins.</p>'),
    '/removed': doc('Walrus'),
    '/clock': ({ nth }) => doc('Clock', `<footer>view ${nth}</footer><!-- ${nth} -->`),
    '/logo': { type: 'image/png', body: 'one' },
  };
  const crawl = await crawled(routes);
  const { stored, dir, site } = crawl;
  routes['/edited'] = doc('Prices', `<p>Tea costs three coins.</p><nav>${anchors('/added')}</nav>`);
  Object.assign(routes, {
    '/removed': { status: 410 },
    '/added': anyPage,
    '/logo': { type: 'image/png', body: 'two' },
  });
  expect(await again(crawl)).toEqual(['changed /edited', 'changed /logo', 'gone /removed', 'new /added']);
  const [edited, removed] = stored.changes({ diff: true });
  expect(edited?.diff).toMatch(/\n-Tea costs two coins\.\n\+Tea costs three coins\.$/);
  expect(readFileSync(join(dir, edited?.earlier?.files[0] ?? ''), 'utf8')).toContain('two coins');
  expect(readFileSync(join(dir, removed?.earlier?.files[0] ?? ''), 'utf8')).toContain('Walrus');
  expect(existsSync(join(dir, crawl.at('/removed').file ?? ''))).toBe(false);
  expect(['three', 'two', 'walrus'].map((word) => stored.search(word).length)).toEqual([1, 0, 0]);

  expect(await again(crawl)).toEqual([]);
  Object.assign(routes, { '/edited': doc('Prices', '<p>Tea is free.</p>'), '/removed': doc('Walrus') });
  const { stdout } = await command('recrawl', dir, '--diff');
  expect(stdout).toContain('  -Tea costs three coins.\n  +Tea is free.\n');
  expect(stdout).toContain(`new ${site.url('/removed')}\n`);
  expect([...stored.changes({ recrawl: 1, diff: true })][0]?.diff).toBe(edited?.diff);
});

test('asks whether a static page has changed, and keeps it if not', async () => {
  const crawl = await crawled({
    '/a': tagged(doc('Static')),
    '/old': movedTo('/b'),
    '/b': tagged(doc('Moved')),
    '/': doc('home', anchors('/a', '/old')),
  });
  for (const _ of [1, 2]) expect(await again(crawl)).toEqual([]);
  expect(crawl.stored.explain('/a').attempts.map(({ outcome }) => outcome)).toEqual([
    'saved',
    'unchanged',
    'unchanged',
  ]);
  for (const path of ['/a', '/old'])
    expect(resultsOf(crawl.dir, crawl.site).at(path)).toMatchObject({
      state: 'done',
      status: 200,
      contentType: 'text/html',
      html: crawl.at(path).html,
    });
});

test("an app's unchanged shell does not hide a change in its data", async () => {
  const shell = doc('App', js(`fetch('/data').then((r) => r.text()).then((text) => document.body.append(text))`));
  const routes = { '/': tagged(shell), '/data': text('first edition') };
  const crawl = await crawled(routes, { render: 'auto' });
  routes['/data'] = text('second edition');
  expect(await again(crawl)).toEqual(['changed /']);
});

test('a page that meets a passing error is kept as it was', async () => {
  const routes: Record<string, Route> = { '/busy': doc('Heron'), '/cut': anyPage, '/shut': anyPage };
  const crawl = await crawled(routes);
  routes['/busy'] = { status: 503 };
  routes['/cut'] = ({ response }) => void response.destroy();
  routes['/shut'] = { status: 403 };
  const { unchecked } = await recrawl(crawl.dir).finished;
  expect(crawl.pathsOf(unchecked)).toEqual(['/busy', '/cut', '/shut']);
  expect(found(crawl)).toEqual([]);
  expect(resultsOf(crawl.dir, crawl.site).at('/busy')).toEqual(crawl.at('/busy'));
  routes['/busy'] = doc('Egret');
  expect(await again(crawl)).toEqual(['changed /busy']);
});

test('a site that is down is an error, and loses no page', async () => {
  const crawl = await crawled({ '/a': anyPage });
  crawl.site.server.close().closeAllConnections();
  expect(await command('recrawl', crawl.dir)).toMatchObject({ code: 1, stdout: '' });
  expect(resultsOf(crawl.dir, crawl.site).saved).toEqual(['/', '/a']);
});

test('a crawl that spent its page budget is visited again in full', async () => {
  const routes: Record<string, Route> = { '/a': anyPage, '/b': anyPage };
  const crawl = await crawled(routes, { maxPages: 2, strategy: 'bfs' });
  routes['/a'] = doc('Rewritten');
  expect(await again(crawl)).toEqual(['changed /a']);
  expect(crawl.site.count('/b')).toBe(0);
});

test.each([
  ['recrawl', recrawl],
  ['resume', resume],
])('after SIGKILL, %s finishes the recrawl with no page repeated or change lost', async (_, goOn) => {
  const paths = numbered('/p', 5);
  const routes: Record<string, Route> = Object.fromEntries(paths.map((path) => [path, anyPage]));
  const crawl = await crawled(routes, { concurrency: 1, strategy: 'bfs' });
  for (const path of paths) routes[path] = ({ nth }) => (path === '/p3' && nth === 2 ? undefined : doc(`new ${path}`));
  const { child, ended } = startCommand(['recrawl', crawl.dir]);
  await expect.poll(() => crawl.site.count('/p3'), { timeout: 20_000 }).toBe(2);
  child.kill('SIGKILL');
  await ended;
  expect([...crawl.stored.pages()]).toHaveLength(6);
  expect((await crawl.stored.dataset().getData()).items).toHaveLength(6);
  await goOn(crawl.dir).finished;
  expect(found(crawl)).toEqual(paths.map((path) => `changed ${path}`));
  expect(paths.map(crawl.site.count)).toEqual([2, 2, 2, 3, 2]);
});

test('a redirect to another page is a change, however old that page is', async () => {
  const dated =
    (title: string) =>
    ({ request }: Asked) =>
      request.headers['if-modified-since']
        ? { status: 304 }
        : { body: doc(title), headers: { 'last-modified': new Date(0).toUTCString() } };
  const routes = {
    '/': doc('home', anchors('/latest')),
    '/latest': movedTo('/v1'),
    '/v1': dated('One'),
    '/v2': dated('Two'),
  };
  const crawl = await crawled(routes);
  routes['/latest'] = movedTo('/v2');
  expect(await again(crawl)).toEqual(['changed /latest']);
});

test('copies and near copies on a site that stands still are no changes', async () => {
  const part = doc('Report', `<p>${prose('part', 300)}</p>`);
  const routes = { '/part': part, '/whole': `${part}<p>${prose('more', 40)}</p>`, '/copy': part };
  const crawl = await crawled(routes, { concurrency: 1, strategy: 'bfs' });
  expect(crawl.saved).toEqual(['/', '/part', '/whole']);
  expect(await again(crawl)).toEqual([]);
});

test('finds a new page at the end of a chain of pages that have not changed', async () => {
  const step = (n: number, next: number) => doc(`step ${n}`, `<nav>${anchors(`/?page=${next}`)}</nav>`);
  const routes: Record<string, Route> = { '/': step(0, 1) };
  for (let n = 1; n <= 12; n++) routes[`/?page=${n}`] = step(n, Math.min(n + 1, 12));
  const crawl = await crawled(routes);
  Object.assign(routes, { '/?page=12': step(12, 13), '/?page=13': step(13, 1) });
  expect(await again(crawl)).toEqual(['new /?page=13']);
});

test('reports a field and a link that have changed under the same words, and no age or token', async () => {
  const product =
    (stock: string, year: number) =>
    ({ nth }: Asked) =>
      doc(
        'Kettle',
        `<link itemprop="availability" content="${stock}"><p>Listed ${nth + 1} hours ago. See the
        <a href="http://127.0.0.2:9/fees-${year}.pdf?token=${nth}">fees</a>.</p>`,
      );
  const routes = { '/': product('OutOfStock', 2030) };
  const crawl = await crawled(routes, { extract: { stock: '[itemprop=availability]@content' } });
  expect(await again(crawl)).toEqual([]);
  routes['/'] = product('InStock', 2031);
  expect(await again(crawl)).toEqual(['changed /']);
  expect([...crawl.stored.changes({ diff: true })][0]?.diff?.match(/^[-+].*/gm)).toEqual([
    '-field stock: "OutOfStock"',
    '-link "fees": http://127.0.0.2:9/fees-2030.pdf',
    '+field stock: "InStock"',
    '+link "fees": http://127.0.0.2:9/fees-2031.pdf',
  ]);
});

test('a part that is first dropped at a recrawl is no change, and leaves search and Markdown', async () => {
  let fee = 12;
  const crawl = await crawled({
    '/live': ({ nth }) => doc('Live', `<p>It costs ${fee}.</p><p class="tip">walrus ${nth}</p>`),
    '/static': tagged(doc('Static', '<p class="tip">walrus</p><p class="own">heron</p>')),
  });
  const { stored, dir } = crawl;
  expect(stored.search('walrus')).toHaveLength(2);
  await recrawl(dir, { drop: ['.tip'] }).finished;
  expect([found(crawl), stored.search('walrus'), stored.search('heron').length]).toEqual([[], [], 1]);
  const { text: whole, mainText, markdown } = await stored.read('/static');
  expect([whole, mainText, markdown].map((each) => each?.includes('walrus'))).toEqual([true, false, false]);
  expect((await stored.read('/static', { drop: ['.own'] })).markdown).not.toMatch(/walrus|heron/);
  fee++;
  expect(await again(crawl)).toEqual(['changed /live']);
});

test('a link to a random page changes nothing in the pages that it leads to', async () => {
  const crawl = await crawled(
    { '/random': ({ nth }) => movedTo(nth % 2 ? '/a' : '/b'), '/a': anyPage, '/b': anyPage },
    { concurrency: 1, strategy: 'bfs' },
  );
  for (const _ of [1, 2]) expect(await again(crawl)).toEqual([]);
  expect(resultsOf(crawl.dir, crawl.site).saved).toEqual(['/', '/a', '/b']);
});

test('a page that a recrawl finds at the end of a redirect is filed under its canonical address', async () => {
  const routes: Record<string, Route> = {
    '/': doc('home', anchors('/random', '/old')),
    '/random': ({ nth }) => movedTo(nth === 1 ? '/a' : '/b'),
    '/old': movedTo('/moved', 301),
    '/a': anyPage,
    '/b': `<link rel="canonical" href="/b">${doc('b')}`,
    '/moved': ({ nth }) => `${nth > 1 ? '<link rel="canonical" href="/moved">' : ''}${doc('moved')}`,
  };
  const crawl = await crawled(routes);
  expect(crawl.saved).toEqual(['/', '/old', '/random']);
  expect(await again(crawl)).toEqual(['gone /random', 'new /b']);
  expect(resultsOf(crawl.dir, crawl.site).saved).toEqual(['/', '/b', '/moved']);
  expect(await again(crawl)).toEqual([]);
});
