// What is learned from full loads, with no browser: each page is given as its server sends it and as its scripts leave it.

import { expect, test } from 'vitest';
import { NO_EXTRACTION } from '../../dist/config/extraction.js';
import { MenuLinks } from '../../dist/content/menu-links.js';
import { parseSource, readDocument, readHtml, withLinks } from '../../dist/content/page.js';
import { readScriptFiles } from '../../dist/fetch/shortcuts/evidence.js';
import { serverPage } from '../../dist/fetch/shortcuts/learning/inspector.js';
import { type SavedSite, SiteModel } from '../../dist/fetch/shortcuts/learning/site-model.js';

const ORIGIN = 'http://site.test';
const NAMES = ['alder', 'birch', 'cedar', 'elm', 'fir', 'hazel', 'larch', 'maple'];

interface Page {
  /** In the main element, as the server sends it. */
  readonly body?: string;
  readonly draw?: (html: string) => string;
  readonly reveal?: (html: string) => string;
  /** What its scripts fetch, by path. */
  readonly data?: Readonly<Record<string, string>>;
}

const sourceOf = (name: string, html: string) => ({ html, url: `${ORIGIN}/${name}`, encoding: 'utf-8' });
const htmlOf = (name: string, body = '') =>
  `<title>${name}</title><nav id="menu"></nav><main><h1>All about ${name}</h1>${body}</main><script src="/site.js"></script>`;

class Site {
  readonly menus = new MenuLinks();
  readonly model: SiteModel;

  constructor(
    public code = '',
    saved?: SavedSite,
  ) {
    this.model = new SiteModel(ORIGIN, NO_EXTRACTION, this.menus, saved);
  }

  async load(name: string, { body, draw = String, reveal, data = {} }: Page = {}) {
    const { html: original, url, encoding } = sourceOf(name, htmlOf(name, body));
    const first = readHtml(sourceOf(name, draw(original)));
    const explored = reveal ? readHtml(sourceOf(name, reveal(draw(original)))).content : first.content;
    this.menus.learnTree(url, first.content.links, explored.links);
    const bodies: Record<string, string> = { '/site.js': this.code, ...data };
    const answers = Object.keys(bodies).map((path) => {
      const kind = path === '/site.js' ? 'script' : 'data';
      return { requestId: path, url: ORIGIN + path, name: ORIGIN + path, kind, status: 200 } as const;
    });
    const bodyOf = async ({ requestId }: { requestId: string }) => bodies[requestId];
    const evidence = {
      url,
      original,
      encoding,
      first: { ...first, url },
      explored,
      answers,
      bodyOf,
      isPartial: false,
      beganAt: performance.now(),
    };
    return this.model.learn(evidence, await readScriptFiles(evidence));
  }

  async sample(pageOf: (name: string) => Page = () => ({}), count = 4): Promise<this> {
    for (const name of NAMES.slice(0, count)) await this.load(name, pageOf(name));
    return this;
  }

  /** The content that plain HTTP would give, or why the page needs the browser. */
  judge(body?: string, data: Readonly<Record<string, string>> = {}, name = 'oak') {
    const source = sourceOf(name, htmlOf(name, body));
    const page = serverPage(parseSource(source));
    const files = new Map(
      this.model.filesOf(source.url, page.scripts).map((url) => [url, data[url.slice(ORIGIN.length)]]),
    );
    const verdict = this.model.judge(page, files);
    if (verdict.kind !== 'serve') return verdict.why;
    const { content } = readDocument(page.document, source, NO_EXTRACTION);
    return withLinks(content, verdict.links);
  }
}

const SERVED = { title: 'oak' };
const inMenu = (added: string) => (html: string) => html.replace('</nav>', `${added}</nav>`);
const inMain = (added: string) => (html: string) => html.replace('</main>', `${added}</main>`);

test('serves a page only after three have matched', async () => {
  expect((await new Site().sample(undefined, 2)).judge()).toBeTypeOf('string');
  expect((await new Site().sample(undefined, 3)).judge()).toMatchObject(SERVED);
});

test("gives a page the links of the menu that scripts add to every page, and none of other pages' text", async () => {
  const site = await new Site().sample(() => ({ draw: inMenu('<a href="/search">Search</a>') }));
  expect(site.judge()).toMatchObject({ text: 'All about oak', links: [{ url: `${ORIGIN}/search`, inMenu: true }] });
});

test('a first page with no menu does not hide the menu of the others', async () => {
  const site = await new Site().sample((name) =>
    name === 'alder' ? {} : { draw: inMenu('<a href="/search">Search</a>') },
  );
  expect(site.judge()).toMatchObject({ links: [{ url: `${ORIGIN}/search` }] });
});

test("a menu's link that all samples had in their content too is the menu's", async () => {
  const draw = inMenu(entries(['index', 'help']));
  const site = await new Site().sample(() => ({ draw, body: entries(['help']) }));
  expect(site.judge().links.map(({ url }) => url)).toEqual([`${ORIGIN}/index`, `${ORIGIN}/help`]);
});

test('the entries of the first samples join the menu once a later page has drawn them', async () => {
  const draw = inMenu(entries(NAMES));
  const site = await new Site().sample((name) => ({ draw, body: name === 'alder' ? entries(['birch']) : '' }));
  expect(
    site
      .judge('', {}, 'fir')
      .links.map(({ url }) => url)
      .sort(),
  ).toEqual(NAMES.map((name) => `${ORIGIN}/${name}`));
});

test('a copy button that scripts add to each block of code is no reason to render', async () => {
  const draw = (html: string) => html.replaceAll('</pre>', '</pre><button>Copy</button>');
  const site = await new Site().sample((name) => ({ body: `<pre>plant ${name}</pre><p>in spring</p>`, draw }));
  expect(site.judge('<pre>one</pre><p>then</p>')).toMatchObject({ mainText: 'All about oak\none\nthen' });
});

test('the label that a fold shows once exploring has closed it is no reason to render', async () => {
  const body = '<details open><summary><span data-dowser-hidden="1">Expand all</span></summary>Tall</details>';
  const site = await new Site().sample(() => ({ body, reveal: (html) => html.replace('hidden="1"', 'shown') }));
  expect(site.judge(body)).toMatchObject({ mainText: 'All about oak\nTall' });
});

test.each([
  ['in its content', inMain('<p>Free delivery</p>')],
  ['beside its content', (html: string) => html.replace('</main>', '</main><p>Free delivery</p>')],
])('renders pages to which scripts add the same text %s', async (_where, draw) => {
  expect((await new Site().sample(() => ({ draw }), 8)).judge()).toMatch(/Free delivery/);
});

test("a table of the page's own headings is no reason to render", async () => {
  const site = await new Site().sample((name) => ({ draw: inMenu(`<a href="#top">All about ${name}</a>`) }));
  expect(site.judge()).toMatchObject(SERVED);
});

test('a table of contents may have a short caption that all pages share', async () => {
  const contents = (caption: string, name: string) => inMenu(`<p>${caption}</p><a href="#top">All about ${name}</a>`);
  const shared = await new Site().sample((name) => ({ draw: contents('On this page', name) }));
  expect(shared.judge()).toMatchObject(SERVED);
  const own = await new Site().sample((name) => ({ draw: contents(`Sold out: ${name}`, name) }), 8);
  expect(own.judge()).toMatch(/Sold ?out/);
});

const entries = (names: readonly string[]) => names.map((name) => `<p><a href="/${name}">The ${name}</a></p>`).join('');
const WHOLE_TREE = [...NAMES, 'oak', 'pine', 'rowan', 'spruce', 'yew'];

test("a menu tree that is opened at each page's own entry is learned once, and gives all its links", async () => {
  const site = await new Site().sample((name) => ({
    draw: inMenu(entries([name])),
    reveal: inMenu(entries(WHOLE_TREE.filter((other) => other !== name))),
  }));
  const { links, mainText } = site.judge();
  expect(mainText).toBe('All about oak');
  expect(links.map(({ url }) => url).sort()).toEqual(WHOLE_TREE.map((name) => `${ORIGIN}/${name}`).sort());
  expect(site.judge('', {}, 'willow')).toMatch(/not listed/);
});

test('a tree that shows another branch on each page gives all its links, and only to the pages that it lists', async () => {
  const branchOf = (name: string) => WHOLE_TREE.slice(WHOLE_TREE.indexOf(name)).slice(0, 3);
  const site = await new Site().sample((name) => ({
    draw: inMenu(entries(branchOf(name))),
    reveal: name === 'alder' ? inMenu(entries(WHOLE_TREE.slice(3))) : undefined,
  }));
  expect(
    site
      .judge()
      .links.map(({ url }) => url)
      .sort(),
  ).toEqual(WHOLE_TREE.map((name) => `${ORIGIN}/${name}`).sort());
  await site.load('willow', { draw: inMenu(entries(['alder'])) });
  expect(site.judge('', {}, 'aspen')).toMatch(/does not list it/);
});

test("a tree's links do not include one that the first page alone had in its menu", async () => {
  const site = await new Site().sample((name) => ({
    body: `<nav><a href="/edit/${name}">Edit this page</a></nav>`,
    draw: inMenu(entries([name])),
    reveal: inMenu(entries(WHOLE_TREE.filter((other) => other !== name))),
  }));
  const { links } = site.judge('<nav><a href="/edit/oak">Edit this page</a></nav>');
  expect(links.map(({ url }) => url).filter((url) => url.includes('/edit/'))).toEqual([`${ORIGIN}/edit/oak`]);
});

test('a menu that listed every sample is not given to a page that it does not list, until one such has matched', async () => {
  const page = { draw: inMenu(entries(NAMES.slice(0, 5))) };
  const site = await new Site().sample(() => page);
  expect(site.judge('', {}, 'fir')).toMatchObject({ title: 'fir' });
  expect(site.judge()).toMatch(/menu is not known yet/);
  await site.load('yew', page);
  expect(site.judge()).toMatchObject(SERVED);
});

test('gives a page the links that exploring finds on every page, and not those that it finds on some', async () => {
  const site = await new Site().sample((name) => ({
    reveal: inMenu(entries(name === 'elm' ? ['help'] : ['help', 'offers'])),
  }));
  expect(site.judge().links.map(({ url }) => url)).toEqual([`${ORIGIN}/help`]);
});

test('menus that differ from page to page are no tree, though exploring unfolds each', async () => {
  const site = await new Site().sample(
    (name) => ({
      draw: inMenu(entries([name, `${name}-care`])),
      reveal: inMenu(entries(WHOLE_TREE.map((part) => `${name}-${part}`))),
    }),
    8,
  );
  expect(site.judge()).toMatch(/add/);
});

test('a tree with nothing to press, which shows the children of the open page alone, is rendered on every page', async () => {
  const children = { alder: ['alder-bark', 'alder-leaf'] };
  for (const order of [NAMES, NAMES.toReversed()]) {
    const site = new Site();
    for (const name of order)
      await site.load(name, { draw: inMenu(entries([...WHOLE_TREE, ...(children[name] ?? [])])) });
    expect(site.judge()).toBeTypeOf('string');
  }
});

test("a section whose menu proves to be another is rendered, and the first section's pages are still served", async () => {
  const site = await new Site().sample(() => ({ draw: inMenu(entries(['index'])) }));
  for (const name of ['shop/elm', 'shop/fir', 'shop/yew'])
    expect((await site.load(name, { draw: inMenu(entries(['shop/index'])) })).disproved).toBeUndefined();
  expect(site.judge('', {}, 'shop/oak')).toBeTypeOf('string');
  expect(site.judge()).toMatchObject({ links: [{ url: `${ORIGIN}/index` }] });
});

test('a script that is replaced must earn the shortcut again, and may then draw another menu', async () => {
  const site = await new Site().sample(() => ({ draw: inMenu(entries(['index'])) }));
  site.code = 'drawNewMenu()';
  const page = { draw: inMenu(entries(['news'])) };
  expect(await site.load('pine', page)).toMatchObject({ outdated: [] });
  expect(site.judge()).toBeTypeOf('string');
  expect((await site.sample(() => page)).judge()).toMatchObject({ links: [{ url: `${ORIGIN}/news` }] });
});

test("a menu that scripts draw is not given to a page in another of the site's sections", async () => {
  const site = await new Site().sample(() => ({ draw: inMenu(entries(['index'])) }));
  expect(site.judge()).toMatchObject(SERVED);
  expect(site.judge('', {}, 'shop/oak')).toMatch(/menu is not known yet/);
  expect((await new Site().sample()).judge('', {}, 'shop/oak')).toMatchObject({ title: 'shop/oak' });
});

test('links with an empty address may have any label, once pages have differed in theirs', async () => {
  const site = await new Site().sample((name) => ({ body: `<a class="ref" href="">See ${name}</a>` }), 8);
  expect(site.judge('<a class="ref" href="">See acorns</a>')).toMatchObject(SERVED);
  expect(site.judge('<a class="ref" href="#">See acorns</a>')).toMatch(/control/);
});

test.each<[string, (name: string) => Page, RegExp]>([
  ['text', (name) => ({ draw: inMain(`<p>Price of ${name}</p>`) }), /scripts add text: "Price of/],
  ['a link in its menu', (name) => ({ draw: inMenu(`<a href="/${name}/more">More</a>`) }), /add a link to .*more/],
  ['a title', (name) => ({ draw: (html) => html.replace('<title>', `<title>${name}: `) }), /metadata/],
  ['text behind a control', (name) => ({ reveal: inMain(`<p>Secret of ${name}</p>`) }), /exploring reveals text/],
  ['data at an address that cannot be told', (name) => ({ data: { [`/${name.length}${name[0]}`]: '' } }), /fetch data/],
])('never serves a template whose scripts give each page %s', async (_what, pageOf, why) => {
  expect((await new Site().sample(pageOf, 8)).judge()).toMatch(why);
});

test.each([
  ['an empty box that a script names', '<div class="reviews"></div>'],
  ['an attribute that a script reads', '<p data-stock="none">In the shop</p>'],
  ['a button', '<button>Answers</button>'],
  ['a custom element', '<price-tag>…</price-tag>'],
  ['inline code', '<script>drawChart()</script>'],
  ['a frame', '<iframe src="/map"></iframe>'],
])('sends to the browser a page that is the first to have %s', async (_what, body) => {
  const site = await new Site(`find('.reviews'); box.dataset.stock`).sample();
  expect(site.judge(body)).toMatch(/^it has/);
  expect(site.judge('<div class="unused"></div><p data-unused="1">Plain</p>')).toMatchObject(SERVED);
});

test.each([
  ['span', `document.getElementById('price')`],
  ['b', `$('#price')`],
  ['a', `byId('price')`],
  ['h2', 'window.price'],
  ['output', 'price.value = 3'],
])('sends to the browser the first page with a %s whose id a script has as %s', async (tag, code) => {
  const site = await new Site(code).sample();
  expect(site.judge(`<${tag} id="price"></${tag}>`)).toMatch(/price/);
  expect(site.judge(`<${tag} id="price">wait</${tag}>`)).toMatch(/price/);
  expect(site.judge(`<${tag} id="unused"></${tag}>`)).toMatchObject(SERVED);
});

test('an id that a script asks for is new, however many other ids pages have had', async () => {
  const site = await new Site(`${NAMES} oak; byId('price')`).sample(
    (name) => ({ body: `<p id="${name}">Tall</p>` }),
    8,
  );
  expect(site.judge('<p id="oak">Tall</p>')).toMatchObject(SERVED);
  expect(site.judge('<p id="price">Tall</p>')).toMatch(/price/);
});

test.each([
  ['<p data-offers="VALUE">Tall</p>', 'box.dataset.offers'],
  ['<p class="offers-VALUE">Tall</p>', `'offers-' + count`],
  ['<body offers="VALUE">', `document.body.getAttribute('offers')`],
  ['<html data-offers="VALUE">', 'root.dataset.offers'],
  ['<meta name="offers" content="VALUE">', `find('meta[name=offers]').content`],
  ['<input type="hidden" name="offers" value="VALUE">', 'form.offers.value'],
  ['<i id="offers" title="VALUE">Tall</i>', `find('#offers').title`],
  ['<i id="offers" hidden>VALUE</i>', `find('#offers').textContent`],
])('sends to the browser the first page with another value in %s', async (markup, code) => {
  const site = await new Site(code).sample(() => ({ body: markup.replace('VALUE', '0') }));
  expect(site.judge(markup.replace('VALUE', '0'))).toMatchObject(SERVED);
  expect(site.judge(markup.replace('VALUE', '3'))).toMatch(/^it has/);
});

test('a setting that differs on every page may take any value, except one that a script tests for', async () => {
  const kind = (value: string) => `<meta name="kind" content="${value}">`;
  const site = await new Site(`meta('kind').content === 'sale'`).sample((name) => ({ body: kind(name) }));
  expect(site.judge(kind('oak'))).toMatchObject(SERVED);
  for (const value of ['sale', '0', '', 'true']) expect(site.judge(kind(value))).toMatch(/^it has/);
});

test("a value that each page's own inline code repeats does not cost the shortcut", async () => {
  const body = (name: string) => `<p data-tree="${name}">Tall</p><script>box.dataset.tree === '${name}'</script>`;
  expect((await new Site().sample((name) => ({ body: body(name) }))).judge(body('oak'))).toMatchObject(SERVED);
});

test('a class that a script tests the body for is new, however many others the body has had', async () => {
  const site = await new Site(`'page-' + name; body.classList.contains('on-sale')`).sample((name) => ({
    body: `<body class="page-${name}">`,
  }));
  expect(site.judge('<body class="page-oak">')).toMatchObject(SERVED);
  expect(site.judge('<body class="page-oak on-sale">')).toMatch(/on-sale/);
});

test('a page that lacks a setting which all samples had is rendered', async () => {
  const site = await new Site('document.body.dataset.stock').sample(() => ({ body: '<body data-stock="5">' }));
  expect(site.judge()).toMatch(/^it has/);
});

test('a new signal is cleared by a page that matches, and blamed by one that differs', async () => {
  const site = await new Site(`find('.note, .reviews')`).sample();
  await site.load('pine', { body: '<p class="note">Note</p>' });
  const body = '<p class="note">Note</p><div class="reviews"></div>';
  const finding = await site.load('yew', { body, draw: (html) => html.replace('</div>', 'Five stars</div>') });
  expect(finding.disproved).toBeUndefined();
  await site.load('ash', { body });
  expect(site.judge('<p class="note">Other</p>')).toMatchObject(SERVED);
  expect(site.judge(body)).toMatch(/reviews/);
});

test('a difference that no signal explains ends the shortcut', async () => {
  const site = await new Site().sample();
  expect((await site.load('yew', { draw: inMain('<p>Surprise</p>') })).disproved).toContain(ORIGIN);
  expect(site.judge()).toMatch(/Surprise/);
});

test("a menu that exploring opens on every page is the site's, and a link on one page alone ends the shortcut", async () => {
  const site = await new Site().sample(() => ({ reveal: inMenu('<a href="/index">Index</a>') }));
  expect(site.judge()).toMatchObject(SERVED);
  expect((await site.load('yew', { reveal: inMenu('<a href="/yew/berries">Index</a>') })).disproved).toContain(ORIGIN);
});

test('embedded data that repeats the page is hydration, and other prose or a rare value is a reason to render', async () => {
  const state = (name: string, more = {}) =>
    `<script type="application/json">${JSON.stringify({ heading: `All about ${name}`, notice: null, stock: name.length, ...more })}</script>`;
  const site = await new Site().sample((name) => ({ body: state(name) }), 8);
  expect(site.judge(state('oak'))).toMatchObject(SERVED);
  for (const more of [{ notice: 'Recalled' }, { heading: 'Felling is forbidden' }, { stock: 0 }, { sale: true }])
    expect(site.judge(state('oak', more))).toMatch(/data/);
});

test("a page's own data file is fetched and judged with it", async () => {
  const data = (name: string, notes: string[] = []) => ({ [`/${name}/data.json`]: JSON.stringify({ name, notes }) });
  const site = await new Site().sample((name) => ({ data: data(name) }), 6);
  expect(site.judge('', data('oak'))).toMatchObject(SERVED);
  expect(site.judge('', data('oak', ['A rare note']))).toMatch(/^it has/);
  expect(site.judge('', {})).toMatch(/^it has/);
});

test('spans that the style sheet sets apart are read apart, and unknown ones are rendered', async () => {
  const facts = (name: string) => `<p><span class="${name}">Height</span><span class="${name}">30</span></p>`;
  const draw = (html: string) => html.replaceAll('class="fact"', 'class="fact" data-dowser-display="block"');
  const site = await new Site().sample(() => ({ body: facts('fact'), draw }));
  expect(site.judge(facts('fact'))).toMatchObject({ mainText: 'All about oak\nHeight\n30' });
  expect(site.judge(facts('figure'))).toMatch(/style/);
});

test("a span that its own style raises is not taken for the site's plain ones", async () => {
  const site = await new Site().sample(() => ({ body: '<p>W<span>ide</span></p>' }));
  expect(site.judge('<p>T<span style="color: red">all</span></p>')).toMatchObject(SERVED);
  expect(site.judge('<p>2<span style="vertical-align: super">10</span></p>')).toMatch(/style/);
});

test('line breaks that the style sheet shows are kept', async () => {
  const body = '<p class="verse">Root\nand branch</p><p>Leaf\nand bark</p>';
  const draw = (html: string) => html.replace('class="verse"', 'class="verse" data-dowser-lines="kept"');
  const site = await new Site().sample(() => ({ body, draw }));
  expect(site.judge(body)).toMatchObject({ mainText: 'All about oak\nRoot\nand branch\nLeaf and bark' });
});

test('what was saved needs one more match, and then gives the same page', async () => {
  const page = { draw: inMenu('<a href="/search">Search</a>') };
  const site = await new Site().sample(() => page);
  const resumed = new Site('', JSON.parse(JSON.stringify(site.model.save())));
  expect(resumed.judge()).toBeTypeOf('string');
  await resumed.load('pine', page);
  expect(resumed.judge()).toEqual(site.judge());
});
