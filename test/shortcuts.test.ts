import { expect, test } from 'vitest';
import { recrawl } from '../dist/index.js';
import { crawlSite, resultsOf } from './rig/dowser.js';
import { anchors, doc, js, movedTo, numbered, prose, type Route, serve, text } from './rig/site.js';

const PATHS = numbered('/item/', 36);
const IN_TURN = { strategy: 'bfs', concurrency: 1 } as const;
const script = (body: string) => ({ type: 'text/javascript', body });
const waysOf = (records: { fetchedBy?: string }[], way: string) =>
  records.filter(({ fetchedBy }) => fetchedBy === way).length;
const comparable = ({ records }: Awaited<ReturnType<typeof crawlSite>>) =>
  records.map(({ url, state, title, text, mainText, links, description }) => ({
    url,
    state,
    title,
    text,
    mainText,
    links,
    description,
  }));

const SHARED = '<script src="/site.js"></script>';
const staticSite = (code: string, routes: Record<string, Route> = {}, extra = (_path: string) => '') =>
  serve({
    '/': doc('home', anchors(PATHS) + SHARED),
    '/site.js': script(code),
    rest: ({ url }) => doc(url.pathname, `<noscript>Turn scripts on</noscript>${extra(url.pathname)}${SHARED}`),
    ...routes,
  });

const DRAW = `const get = () => fetch('/api?of=' + location.pathname).then((answer) => answer.text());
  const draw = async () => { app.innerHTML = await get(); document.title = location.pathname };`;
const appSite = (code: string, routes: Record<string, Route> = {}) =>
  serve({
    '/api': ({ url }) => {
      const path = url.searchParams.get('of') ?? '';
      return text(`<p>${prose(path)}</p>${path === '/' ? anchors(PATHS) : ''}`);
    },
    '/app.js': script(DRAW + code),
    rest: '<!doctype html><main id="app"></main><script src="/app.js"></script>',
    ...routes,
  });

test('takes a static site over plain HTTP, with the records that the browser gives', async () => {
  const site = await staticSite('document.body.dataset.ready = 1');
  const auto = await crawlSite(site, IN_TURN);
  expect(waysOf(auto.records, 'http')).toBeGreaterThan(25);
  expect(comparable(auto)).toEqual(comparable(await crawlSite(site, { ...IN_TURN, render: 'always' })));
});

test('each page has the links of a menu that is opened on only a few, whichever way it is fetched', async () => {
  const menu = '<nav><button id=opener aria-expanded=false>Company</button><div id=list></div></nav>';
  const code = `document.querySelector('#opener')?.addEventListener('click', () => (list.innerHTML = '<a href="/about">About us</a>'))`;
  const site = await staticSite(
    code,
    {
      '/': doc('home', anchors(PATHS)),
      '/about': doc('about', '<script src="/other.js"></script>'),
      '/other.js': script('onclick = () => {}'),
    },
    () => menu,
  );
  for (const [render, way] of [
    ['auto', 'http'],
    ['always', 'browser'],
  ] as const) {
    const { records, at } = await crawlSite(site, { ...IN_TURN, render });
    expect(waysOf(records, way)).toBeGreaterThan(25);
    expect(PATHS.map((path) => at(path).links)).toEqual(PATHS.map(() => [site.url('/about')]));
    expect(at('/about').links).toEqual([]);
  }
});

test("a page over plain HTTP keeps the server's HTML, and has the links of the menu that scripts draw", async () => {
  const code = `document.body.insertAdjacentHTML('afterbegin', '<nav><a href="/">Start</a> <a href="/about">About us</a></nav>')`;
  const site = await staticSite(code);
  const { at, records } = await crawlSite(site, IN_TURN);
  expect(waysOf(records, 'http')).toBeGreaterThan(25);
  expect(at('/item/8')).toMatchObject({ fetchedBy: 'http', links: [site.url('/'), site.url('/about')] });
  expect(at('/item/8').html).toBe(await (await fetch(site.url('/item/8'))).text());
});

test.each([
  [
    'differs by section',
    `const [, part] = location.pathname.split('/'); const paths = part ? [1, 2, 3, 4, 5, 6].map((n) => '/' + part + '/' + n) : []`,
  ],
  [
    "shows only the open page's children",
    `const here = location.pathname; const paths = /^.[abc].1$/.test(here) ? [2, 3, 4, 5, 6].map((n) => here.replace(1, n)) : []`,
  ],
])('a menu that scripts draw and that %s leads to every page', async (_how, code) => {
  const sections = ['/a/', '/b/', '/c/'];
  const site = await staticSite(
    `${code}; document.querySelector('nav').innerHTML = paths.map((path) => path.link(path)).join(' ')`,
    { '/': doc('home', `<nav></nav>${anchors([...numbered('/a/', 12), '/b/1', '/c/1'])}${SHARED}`) },
    () => '<nav></nav>',
  );
  const { at } = await crawlSite(site, IN_TURN);
  for (const section of sections) expect(at(`${section}6`).state).toBe('done');
});

test('plain HTTP and the browser share their cookies', async () => {
  const site = await staticSite(`document.cookie = 'scripted=1; path=/'`, {
    '/item/8': { headers: { 'set-cookie': 'served=1; Path=/' }, body: doc('eight', SHARED) },
    '/item/30': doc('thirty', js(`document.body.append('jar: ' + document.cookie)`)),
  });
  const { at } = await crawlSite(site, IN_TURN);
  expect(at('/item/8').fetchedBy).toBe('http');
  expect(site.seen.find(({ path }) => path === '/item/8')?.headers.cookie).toBe('scripted=1');
  expect(at('/item/30').text).toContain('served=1');
});

test('notices the few pages of a static site that scripts add to', async () => {
  const extras: Record<string, string> = {
    '/item/9': '<div id="reviews"></div>',
    '/item/20': `<p class="secret">${prose('sealed', 20)}</p>`,
    '/item/25': js(`document.body.append('from ' + 'inline')`),
    '/item/27': '<iframe src="/framed"></iframe>',
    '/item/33': '<button>Answers</button>',
  };
  const code = `window.reviews?.append('five stars'); document.querySelector('.secret')?.append(' unsealed');
    document.querySelector('button')?.addEventListener('click', () => document.body.insertAdjacentHTML('beforeend', '<p>forty-two</p>'))`;
  const site = await staticSite(code, { '/framed': doc('in the frame') }, (path) => extras[path] ?? '');
  const { at, records } = await crawlSite(site, IN_TURN);
  const added = ['five stars', 'unsealed', 'from inline', 'in the frame', 'forty-two'];
  for (const [index, path] of Object.keys(extras).entries()) expect(at(path).text).toContain(added[index]);
  expect(waysOf(records, 'http')).toBeGreaterThan(15);
});

test('a scripted home page does not cost the rest of a site its shortcut', async () => {
  const site = await staticSite(`window.news?.append('Latest news')`, {
    '/': doc('home', `<div id="news"></div>${anchors(PATHS)}${SHARED}`),
  });
  const { at, records } = await crawlSite(site, IN_TURN);
  expect(at('/').text).toContain('Latest news');
  expect(waysOf(records, 'http')).toBeGreaterThan(20);
});

test('never trusts plain HTTP where each page asks for data, even if the first answers are empty', async () => {
  const site = await staticSite(
    `fetch('/notes?on=' + location.pathname).then((answer) => answer.text()).then((text) => document.body.append(text))`,
    {
      '/notes': ({ url }) => text(url.searchParams.get('on') === '/item/9' ? 'a rare note' : ''),
    },
  );
  expect((await crawlSite(site, IN_TURN)).at('/item/9').text).toContain('a rare note');
});

test('drops plain HTTP when a check finds a difference, and fetches its pages again', async () => {
  const site = await staticSite(`if (location.pathname.slice(6) > 6) document.body.append('late addition')`);
  const { at, records } = await crawlSite(site, IN_TURN);
  for (const path of PATHS.slice(7)) expect(at(path).text).toContain('late addition');
  expect(site.count('/item/7')).toBe(2);
  expect(waysOf(records, 'http')).toBe(0);
});

/** Serves `before` until the page at `path` has been asked for, and `after` from then on. */
function redeployedAt(path: string, before: string, after: string) {
  let site: Awaited<ReturnType<typeof serve>>;
  const route: Route = () => ({
    ...script(site.count(path) ? after : before),
    headers: { 'cache-control': 'no-store' },
  });
  return { route, on: (served: typeof site) => (site = served) };
}

test.each([
  ['every page', `document.body.append('new text')`, PATHS.slice(24)],
  ['a few pages', `document.querySelector('.rare')?.append('new text')`, ['/item/26', '/item/30']],
])(
  'a script that is replaced after the last periodic check, and then adds to %s, costs no text',
  async (_what, code, paths) => {
    const deploy = redeployedAt('/item/24', 'window.isReady = true', code);
    const rare = (path: string) => (paths.includes(path) ? '<p class="rare">Rare</p>' : '');
    const { at } = await crawlSite(deploy.on(await staticSite('', { '/site.js': deploy.route }, rare)), IN_TURN);
    for (const path of paths) expect(at(path).text).toContain('new text');
    expect(at('/item/8').fetchedBy).toBe('http');
  },
);

test("an app's script that is replaced after the last periodic check costs no text", async () => {
  const added = `onpopstate = async () => { await draw(); app.append('new text') }; onpopstate()`;
  const deploy = redeployedAt('/item/28', `${DRAW} (onpopstate = draw)()`, DRAW + added);
  const { at } = await crawlSite(deploy.on(await appSite('', { '/app.js': deploy.route })), IN_TURN);
  for (const path of PATHS.slice(28)) expect(at(path).text).toContain('new text');
  expect(at('/item/8').fetchedBy).toBe('in-app');
});

test('a script that differs in every answer does not cost the shortcut', async () => {
  let answers = 0;
  const site = await staticSite('', { '/site.js': () => script(`window.token = ${answers++}`) });
  expect(waysOf((await crawlSite(site, IN_TURN)).records, 'http')).toBeGreaterThan(25);
});

test('a difference that only the closing check finds ends plain HTTP too', async () => {
  const site = await staticSite(`if (location.pathname.slice(6) > 27) document.body.append('late addition')`);
  const { at } = await crawlSite(site, IN_TURN);
  for (const path of PATHS.slice(28)) expect(at(path).text).toContain('late addition');
});

test('leaves to the browser a site that turns other clients away', async () => {
  const refusing: Route = ({ url, request }) =>
    request.headers['sec-fetch-mode'] ? doc(url.pathname) : { status: 403, body: 'no' };
  const site = await serve({ '/': doc('home', anchors(PATHS)), rest: refusing });
  const { saved } = await crawlSite(site, { ...IN_TURN, retries: 0 });
  expect(saved).toHaveLength(PATHS.length + 1);
  expect(site.paths(/item/).length).toBeLessThan(PATHS.length + 6);
});

test("takes an app's pages through its router, with the records that full loads give", async () => {
  const site = await appSite('(onpopstate = draw)()', {
    '/item/21': { status: 410, body: 'gone' },
    '/item/22': movedTo('/elsewhere'),
    '/item/23': doc('from the server'),
  });
  const auto = await crawlSite(site, IN_TURN);
  expect(waysOf(auto.records, 'in-app')).toBeGreaterThan(20);
  expect(auto.at('/item/21').status).toBe(410);
  expect(comparable(auto)).toEqual(comparable(await crawlSite(site, { ...IN_TURN, render: 'always' })));
});

test('leaves the router alone where the server writes each page itself', async () => {
  const site = await staticSite(
    `onpopstate = () => fetch('/routed'); document.body.append(location.pathname.repeat(3))`,
  );
  const { records } = await crawlSite(site, { ...IN_TURN, maxPages: 5 });
  expect(waysOf(records, 'browser')).toBe(5);
  expect(site.paths(/routed/)).toEqual([]);
});

test.each([
  ['has no router', 'draw()'],
  ['ignores its router', 'onpopstate = () => {}; draw()'],
  ['keeps the page before', `(onpopstate = async () => app.insertAdjacentHTML('beforeend', await get()))()`],
  [
    'reloads on some routes',
    `onpopstate = () => (location.pathname.endsWith('8') ? location.reload() : draw()); draw()`,
  ],
  [
    'goes stale late',
    `onpopstate = async () => { await draw(); if (location.pathname.slice(6) > 6) app.append('stale') }; draw()`,
  ],
])('saves each page whole, and nothing else, from an app that %s', async (_name, code) => {
  const { at } = await crawlSite(await appSite(code), IN_TURN);
  for (const path of PATHS) expect(at(path).text).toBe(prose(path));
});

test('a reused tab keeps nothing of its last page', async () => {
  const code = `document.body.append('found:' + [window.name, sessionStorage.length, window.kept].join('/'));
    window.name = window.kept = sessionStorage.kept = 'left over'; setInterval(() => (sessionStorage.late = 1), 1)`;
  const site = await serve({
    '/': doc('home', anchors(PATHS.slice(0, 5))),
    rest: ({ url }) => doc(url.pathname, js(code)),
  });
  const { at } = await crawlSite(site, { ...IN_TURN, render: 'always' });
  for (const path of PATHS.slice(0, 5)) expect(at(path).text).toMatch(/found:\/0\/$/);
});

test('loads no images, fonts or media unless a capture needs them', async () => {
  const body = `<img src="/picture.png"><video src="/film.mp4" autoplay muted></video><style>@font-face { font-family: f; src: url(/face.woff2) } p { font-family: f }</style>`;
  const site = await serve({ '/': doc('home', body) });
  await crawlSite(site);
  expect(site.paths(/png|mp4|woff/)).toEqual([]);
  await crawlSite(site, { screenshot: 'viewport' });
  expect(site.count('/picture.png')).toBeGreaterThan(0);
});

test('a page that needs the browser after all is handed to it, at no second request', async () => {
  const code = `document.querySelector('.quote')?.append('drawn by a script')`;
  const site = await staticSite(code, {}, (path) => (path === '/item/20' ? '<div class="quote"></div>' : ''));
  const { at } = await crawlSite(site);
  expect(at('/item/20')).toMatchObject({ fetchedBy: 'browser', text: expect.stringContaining('drawn by a script') });
  expect(site.count('/item/20')).toBe(1);
});

test('a page that only plain HTTP is given is not handed to the browser', async () => {
  const site = await staticSite('', {
    '/item/20': ({ request }) => (request.headers['sec-fetch-mode'] ? doc('for browsers', SHARED) : doc('for robots')),
  });
  expect((await crawlSite(site, IN_TURN)).at('/item/20').title).toBe('for browsers');
});

test("a search page's index costs the other pages no full loads", async () => {
  const site = await staticSite(
    '',
    {
      '/': doc('home', anchors('/search', PATHS) + SHARED),
      '/search': doc('search', `${SHARED}<script src="/index.js"></script>`),
      '/index.js': script(`find(${PATHS.map((_, at) => `'topic${'x'.repeat(at)}'`)}); function find() {}`),
    },
    (path) => `<p id="topic${'x'.repeat(Number(path.slice(6)))}">More`,
  );
  expect(waysOf((await crawlSite(site, IN_TURN)).records, 'browser')).toBeLessThan(9);
});

test("a recrawl needs fewer full loads to trust an app's router", async () => {
  const site = await appSite('onpopstate = draw; draw()');
  const first = await crawlSite(site, IN_TURN);
  await recrawl(first.dir).finished;
  expect(waysOf(resultsOf(first.dir, site).records, 'browser')).toBeLessThan(waysOf(first.records, 'browser'));
});
