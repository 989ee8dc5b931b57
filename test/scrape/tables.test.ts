// Tables with no selector, the app's own answers, and steps beyond the first document.
import { expect, test } from 'vitest';
import { command, crawlSite } from '../rig/dowser.js';
import { anchors, doc, js, numbered, serve } from '../rig/site.js';

const NAMES = numbered('Kettle number ', 9);
const cards = (names: string[]) =>
  `<div class="cards">${names.map((name) => `<div class="card"><h3><a href="/item/${name.at(-1)}">${name}</a></h3><span>$${name.at(-1)}.50</span></div>`).join('')}</div>`;
const page = (title: string, body: string) =>
  `<!doctype html><title>${title}</title><main><h1>${title}</h1>${body}</main>`;
const shop = () =>
  serve({
    '/': page('Shop', `${anchors('/?colour=red', '/about')}${cards(NAMES.slice(0, 5))}<a href="/?page=2">2</a>`),
    '/?page=2': page('Shop', cards(NAMES.slice(5))),
    '/?colour=red': page('Shop', cards([NAMES[7], NAMES[1], NAMES[2]])),
    '/about': doc('About'),
    rest: ({ url }) =>
      page(
        `Item ${url.pathname}`,
        `<p>Made in <b>town ${url.pathname.at(-1)}</b>.</p><h2>You may also like</h2>${cards(NAMES.slice(0, 4))}`,
      ),
  });
const exported = async (dir: string, ...flags: string[]) =>
  JSON.parse((await command('export', dir, '--format', 'json', ...flags)).stdout);

test('--item auto reads the listings of a whole site, and not the cards under a product', async () => {
  const site = await shop();
  const { dir } = await crawlSite(site, { item: 'auto', render: 'never', hostConcurrency: 1 });
  expect(await exported(dir, '--items')).toHaveLength(12);
  expect((await exported(dir, '--items', '--unique-by', 'link')).map(({ title }) => title).sort()).toEqual(NAMES);
  expect(site.paths(/\?/)).toEqual(['/?page=2', '/?colour=red']);
});

test("--scope listing visits the list's pages, and its rows' pages only for --row-extract", async () => {
  const site = await shop();
  await crawlSite(site, { item: 'auto', scope: 'listing', render: 'never' });
  expect(site.paths(/^(?!.robots)/)).toEqual(['/', '/?page=2']);
  const { dir } = await crawlSite(site, {
    item: '.card',
    extract: ['link:url=a', 'price:number=span'],
    rowExtract: 'town=b',
    scope: 'listing',
    render: 'never',
  });
  expect(await exported(dir, '--items')).toMatchObject(NAMES.map((_, n) => ({ price: n + 0.5, town: `town ${n}` })));
});

test('a listing that --include leaves out is named', async () => {
  const { status } = await crawlSite(await shop(), { include: '/item/', render: 'never' });
  expect(status.omissions).toMatchObject([
    { kind: 'excluded-listing', example: { url: expect.stringContaining('page=2') } },
  ]);
});

test('suggest names the answer that holds the rows, and --capture keeps it', async () => {
  const draw =
    "fetch('/api/list').then((r) => r.json()).then((all) => document.querySelector('ul').innerHTML = all.map((each) => '<li><b>' + each.name + '</b> <i>' + each.n + '</i></li>').join(''))";
  const rows = NAMES.map((name, n) => ({ name, n }));
  const site = await serve({
    '/': page('App', `<ul></ul>${js(draw)}`),
    '/api/list': { type: 'application/json', body: JSON.stringify(rows) },
  });
  expect((await command('suggest', site.url())).stdout).toMatch(/^1\. 9 rows.*--item .*--capture \/api\/list/s);
  const { dir } = await crawlSite(site, { capture: '/api/' });
  expect(await exported(dir, '--responses')).toEqual([
    { url: site.url('/api/list'), method: 'GET', status: 200, body: rows, pageUrl: site.url() },
  ]);
});

test('steps reach into a frame, and follow the window that a script opens', async () => {
  const site = await serve({
    '/': doc('home', '<iframe src="/form"></iframe>'),
    '/form': `<input id="year"><button id="show" onclick="window.open('/report?year=' + year.value)">Show</button>`,
    '/report': ({ url }) =>
      doc('report', `<form method="post" action="/full${url.search}"><button id="full">Whole</button></form>`),
    '/full': ({ url }) => doc('whole', `<p>Tides of ${url.searchParams.get('year')}</p>`),
  });
  const steps = [{ fill: { selector: '#year', value: '2031' } }, { click: '#show' }, { click: '#full' }];
  const { at } = await crawlSite(site, { scope: 'page', rules: [{ match: '/$', steps }] });
  expect(at('/').text).toContain('Tides of 2031');
});

test('a pager that posts a form is followed when that is allowed, and else is reported', async () => {
  const site = await serve({
    async '/'({ request }) {
      const n = Number((await request.toArray()).join('').slice(2) || 1);
      const next = n < 3 ? `<a class="next" href="#" onclick="document.forms[0].submit(); return false">Next</a>` : '';
      return doc(
        `Sheet ${n}`,
        `<form method="post"><input type="hidden" name="p" value="${n + 1}"></form><ul><li>Row ${n}</li></ul>${next}`,
      );
    },
  });
  expect((await crawlSite(site, { item: 'li' })).at('/').cutShort).toContain('--allow-unsafe');
  expect(site.seen.filter(({ method }) => method === 'POST')).toEqual([]);
  const { at } = await crawlSite(site, { item: 'li', click: '.next', allowUnsafe: true });
  expect(at('/').items).toEqual(['Row 1', 'Row 2', 'Row 3'].map((text) => ({ text })));
});
