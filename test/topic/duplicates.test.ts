import { expect, test } from 'vitest';
import { type CrawlOptions, recrawl } from '../../dist/index.js';
import { crawlSite, resultsOf } from '../rig/dowser.js';
import { anchors, doc, numbered, prose, type Route, serve, text } from '../rig/site.js';

const IN_ORDER = { render: 'never', concurrency: 1, strategy: 'bfs' } as const;
const story = (body: string, head = '') => `<!doctype html><title>Story</title>${head}<main><p>${body}</p></main>`;

async function crawlPages(pages: Record<string, Route>, options: CrawlOptions = {}) {
  const site = await serve({ '/': doc('home', anchors(Object.keys(pages))), ...pages });
  return { site, ...(await crawlSite(site, { ...IN_ORDER, ...options })) };
}

test('a copy is discarded and names its original, even with a stamp that changes at each load', async () => {
  const body = prose('story', 500);
  let second = 10;
  const stamped = () => story(`${body} Printed on 2024-05-06 at 10:15:${second++}`);
  const { site, saved, at } = await crawlPages({
    '/story': stamped,
    '/stamped': stamped,
    '/plain': story(prose('plain')),
    '/framed': `${story(prose('plain'))}<nav>${prose('menu', 300)}</nav><img src="advert.png">`,
  });
  expect(saved).toEqual(['/', '/plain', '/story']);
  expect(at('/stamped')).toMatchObject({ reason: 'duplicate', duplicateOf: site.url('/story') });
  expect(at('/framed')).toMatchObject({ reason: 'duplicate', duplicateOf: site.url('/plain') });
});

test('records that differ in a word or a figure are kept and marked as similar, and few are loaded twice', async () => {
  let views = 100;
  const job = (pay: number) => () => story(`Pay: ${pay} a year. ${prose('duties', 300)} Views: ${views++}`);
  const paths = numbered('/jobs/', 4);
  const { site, saved, at } = await crawlPages(
    Object.fromEntries(paths.map((path, n) => [path, job(41_000 + 700 * n)])),
  );
  expect(saved).toEqual(['/', ...paths]);
  expect(paths.map((path) => at(path).similarTo)).toEqual([
    undefined,
    ...paths.slice(1).map(() => site.url('/jobs/0')),
  ]);
  expect(paths.map(site.count)).toEqual([1, 2, 2, 2]);
});

test('pages that differ beside their main element are no copies, unless that differs on each load', async () => {
  const page = (title: string, aside: string) => `<title>${title}</title><main>${prose(title, 80)}</main><p>${aside}`;
  let loads = 0;
  const { saved, at } = await crawlPages({
    '/small': page('Kettle', 'One litre'),
    '/large': page('Kettle', 'Two litres'),
    '/linked': page('Kettle', 'Two litres <a href="/small">Also bought</a>'),
    '/teapot': () => page('Teapot', `Visitor ${++loads}`),
    '/pot': () => page('Teapot', `Visitor ${++loads}`),
  });
  expect(saved).toEqual(['/', '/large', '/small', '/teapot']);
  expect([at('/linked').reason, at('/pot').reason]).toEqual(['duplicate', 'duplicate']);
});

test('a page whose second load fails is saved from its first', async () => {
  const body = prose('story', 300);
  const { at } = await crawlPages({
    '/story': story(body),
    '/revised': ({ nth }) => (nth === 1 ? story(`${body} revised`) : { status: 500 }),
  });
  expect(at('/revised')).toMatchObject({ state: 'done', status: 200, mainText: `${body} revised` });
});

test('brief pages beside a long, unmarked sidebar that lists them all are not copies', async () => {
  const names = Array.from({ length: 200 }, (_, at) => prose(at, 3));
  const sidebar = `<h2>Contents</h2>${names.map((name) => `<div>${name}</div>`).join('')}`;
  const entry = (at: number) => `<!doctype html><title>Reference</title>${sidebar}<h1>${names[at]}</h1><p>A string`;
  const { saved } = await crawlPages({ '/one': entry(1), '/two': entry(2) });
  expect(saved).toEqual(['/', '/one', '/two']);
});

test('a copy of Chinese text is found, and so is a copy of a file', async () => {
  const body = Array.from({ length: 600 }, (_, at) => String.fromCharCode(0x4e00 + ((at * at * 31) % 9001))).join('');
  let readers = 100;
  const counted = () => story(`${body}。阅读${readers++}次`);
  const { saved } = await crawlPages({
    '/zh': counted,
    '/zh-print': counted,
    '/a.txt': text('the same bytes'),
    '/b.txt': text('the same bytes'),
  });
  expect(saved).toEqual(['/', '/a.txt', '/zh']);
});

test('keepDuplicates saves the copies', async () => {
  const { saved } = await crawlPages({ '/a': story(prose(1)), '/b': story(prose(1)) }, { keepDuplicates: true });
  expect(saved).toEqual(['/', '/a', '/b']);
});

test.for([
  ['a description', (path: string) => story(`${prose('terms', 700)} ${prose(path, 12)}`)],
  ['a heading', (path: string) => story(`${prose('terms', 700)}<h2>Mug ${path}</h2>`)],
  ['a picture', (path: string) => story(`From our album <img src="${path}.jpg">`)],
  ['a picture under a long text', (path: string) => story(`${prose('terms', 700)} <img src="${path}.jpg">`)],
  ['a background picture', (path: string) => story(`From our album <i style="background: url(${path}.jpg)"></i>`)],
  ['the file that they offer', (path: string) => story(`<a href="http://127.0.0.2:9${path}.zip">Download</a>`)],
  ['a figure', (path: string) => story(`In stock: ${path.at(-1)}`)],
] as const)('pages of one template that differ in %s are all saved', async ([, render]) => {
  const paths = numbered('/item', 6);
  const { saved } = await crawlPages(Object.fromEntries(paths.map((path) => [path, render(path)])));
  expect(saved).toEqual(['/', ...paths]);
});

test('rel=canonical alone makes no duplicate', async () => {
  const canonical = '<link rel="canonical" href="/whole">';
  const { saved } = await crawlPages({
    '/whole': story(prose('whole', 400)),
    '/other': story(prose('other', 400), canonical),
    '/abridged': story(prose('whole', 280), canonical),
  });
  expect(saved).toEqual(['/', '/abridged', '/other', '/whole']);
});

test('the links of a duplicate are followed', async () => {
  const site = await serve({
    '/': doc('home', anchors('/a', '/b')),
    '/a': story(prose(1)),
    '/b': `${story(prose(1))}<nav>${anchors('/behind')}</nav>`,
    '/behind': doc('behind'),
  });
  expect((await crawlSite(site, IN_ORDER)).saved).toEqual(['/', '/a', '/behind']);
});

test('a recrawl keeps a page that is no copy of itself, and saves a copy whose original has changed', async () => {
  const { site, dir } = await crawlPages({
    '/same': story(prose('same')),
    '/same-copy': story(prose('same')),
    '/edited': ({ nth }) => story(prose(nth)),
    '/edited-copy': story(prose(1)),
  });
  await recrawl(dir).finished;
  expect(resultsOf(dir, site).saved).toEqual(['/', '/edited', '/edited-copy', '/same']);
});

test('a page is not lost to an original that a recrawl has yet to find changed', async () => {
  const { site, dir } = await crawlPages({
    '/first': ({ nth }) => story(prose(nth === 1 ? 'old' : 'moved')),
    '/second': ({ nth }) => story(prose(nth === 1 ? 'moved' : 'new')),
  });
  await recrawl(dir).finished;
  const after = resultsOf(dir, site);
  expect(after.saved).toEqual(['/', '/first', '/second']);
  expect(after.at('/first').mainText).not.toBe(after.at('/second').mainText);
});
