import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { resume } from '../../dist/index.js';
import { command, crawlSite, resultsOf, scratch } from '../rig/dowser.js';
import { anchors, anyPage, doc, js, movedTo, numbered, prose, type Route, serve, text } from '../rig/site.js';

const KEY = '7be01c94d3a85f62e1';
const MEMBER = { headers: ['Cookie: who=member'] };
const link = (href: string, label: string) => `<a href="${href}">${label}</a> `;
const SHOW = `const show = (path) => fetch(path).then((answer) => answer.text()).then((text) => (out.innerHTML += '<p>' + text));`;
const pins = numbered('/i.php?do=pin&row=', 3).map((path) => link(`${path}&h=${KEY}`, '置顶'));

async function crawlHome(body: string, routes: Record<string, Route> = {}, options = {}) {
  const site = await serve({ '/': doc('home', body), rest: anyPage, ...routes });
  return { site, ...(await crawlSite(site, options)) };
}

test.each(['always', 'never'] as const)(
  "the session's secret is not sent by a link, a redirect, a sitemap or an audit (render %s)",
  async (render) => {
    const body = `<input type=hidden name=k value=${KEY}>${anchors('/app/hop', '/app/page', `/app/lock?k=${KEY}`, `/outside?k=${KEY}`, '/outside')}`;
    const site = await serve({
      '/app/': doc('home', body),
      '/app/hop': movedTo(`/app/hide?k=${KEY}`),
      '/sitemap.xml': ({ url }) => ({
        type: 'application/xml',
        body: `<urlset><url><loc>${url.origin}/app/listed?k=${KEY}</loc></url><url><loc>${url.origin}/app/listed</loc></url></urlset>`,
      }),
      rest: anyPage,
    });
    const options = { ...MEMBER, seeds: [site.url('/app/')], scope: 'prefix', audit: true, render } as const;
    const { saved, at } = await crawlSite(site, options);
    expect(site.paths(/k=/)).toEqual([]);
    expect(saved).toEqual(['/app/', '/app/listed', '/app/page']);
    expect(site.count('/outside')).toBe(1);
    expect(at('/app/hop')).toMatchObject({ reason: 'unsafe', message: expect.stringContaining('secret') });
  },
);

test('a waiting URL is refused at its turn, once a later page has shown its value to be a secret', async () => {
  const { site, at } = await crawlHome(
    anchors('/settings') + link(`/lock?k=${KEY}`, 'Sperren'),
    { '/settings': doc('Settings', `<input type=hidden name=k value=${KEY}>`) },
    { ...MEMBER, render: 'never', strategy: 'bfs', concurrency: 1 },
  );
  expect([site.paths(/lock/), at(`/lock?k=${KEY}`).reason]).toEqual([[], 'unsafe']);
});

test('URLs that wait in a stored crawl are judged by their stored page when it is resumed with a session', async () => {
  const body = `${pins.join('')}<input type=hidden name=k value=4${KEY}>${anchors(`/lock?k=4${KEY}`, '/about')}`;
  const { site, dir, at } = await crawlHome(body, {}, { render: 'never', maxPages: 1 });
  expect(at(`/lock?k=4${KEY}`).state).toBe('waiting');
  const session = join(scratch(), 'session.json');
  writeFileSync(session, JSON.stringify({ cookies: [] }));
  await resume(dir, { session, maxPages: 10 }).finished;
  expect(site.paths(/pin|lock/)).toEqual([]);
  expect(resultsOf(dir, site).saved).toEqual(['/', '/about']);
});

test('a page that is only read sends no write, but its reads by POST', async () => {
  const worker = `new Worker(URL.createObjectURL(new Blob(["fetch('" + origin + "/write/worker', { method: 'PUT' })"])))`;
  const body = `<p id=out></p>${js(`fetch('/write/put', { method: 'PUT' }).catch(() => {});
    fetch('/write/header', { method: 'POST', headers: { 'X-HTTP-Method-Override': 'PATCH' } }).catch(() => {});
    const request = new XMLHttpRequest(); request.open('DELETE', '/write/xhr'); request.send();
    navigator.sendBeacon('/write/beacon', new URLSearchParams({ _method: 'delete' })); ${worker};
    fetch('/rows', { method: 'POST', body: 'page=1' }).then((answer) => answer.text()).then((text) => (out.textContent = text))`)}`;
  const { site, at, dir } = await crawlHome(body, { '/rows': text('Twelve rows') });
  expect(site.paths(/write/)).toEqual([]);
  expect(at('/').text).toContain('Twelve rows');
  expect((await command('explain', dir, '/')).stdout).toContain(`held back a write, which --allow-unsafe sends: PUT`);
  expect((await crawlHome(body, {}, { allowUnsafe: true })).site.paths(/write\/put/)).toHaveLength(1);
});

test('for an account, only what declares itself as showing more may send a request', async () => {
  const body = `<meta name=k content=${KEY}><button role=tab onclick="show('/data/tab')">Notes</button>
    <button aria-expanded=false onclick="show('/act/fold?k=${KEY}')">Fold</button>
    <button onclick="show('/act/button')">Parken</button><span onclick="show('/act/count')">12</span>
    <select onchange="show('/act/status')"><option>Open<option>Shut</select>
    <button onclick="location = '/act/' + 'load'">Stoppen</button><button onclick="location = '/li' + 'sted'">Liste</button>
    <table><tr onclick="location = '/r' + 'ow'"><td>A row</table>
    <form method=post><button type=button onclick="out.append('A posted word')">Prüfen</button></form>
    <button onclick="out.innerHTML += '<p>A local panel</p>'">Zeigen</button><div id=out></div>${anchors('/menu')}${js(SHOW)}`;
  const routes = { '/data/tab': text('The notes'), '/menu': doc('Menu', anchors('/listed')) };
  const { site, at, saved } = await crawlHome(body, routes, MEMBER);
  expect(site.paths(/act/)).toEqual([]);
  expect(at('/').text).toContain('A local panel\nThe notes');
  expect(at('/').text).not.toContain('posted');
  expect(at('/').cutShort).toMatch(/the control "\w+"/);
  expect(saved).toEqual(['/', '/listed', '/menu', '/row']);
  expect(at('/act/load').reason).toBe('unsafe');
  expect((await crawlHome(body, routes)).site.paths(/act\/button/), 'a visitor has nothing to lose').not.toEqual([]);
});

test('a cookie that a press is answered with lasts for that visit alone, and a renewed session stays', async () => {
  const notes = numbered('/note', 6);
  const body = `<button onclick="show('/pick').then(() => show('/echo'))">Kompakt</button><div id=out></div>${js(SHOW)}`;
  const site = await serve({
    '/': { body: doc('home', body + anchors('/last')), headers: { 'set-cookie': `sid=a${KEY}` } },
    '/pick': ({ response }) => void response.setHeader('set-cookie', ['view=brief; HttpOnly', `sid=b${KEY}`]).end('ok'),
    '/echo': ({ request }) => text(`Cookies: ${request.headers.cookie}`, 1500),
    rest: ({ url, request }) => ({
      afterMs: 400,
      body: doc(`${url.pathname} ${request.headers.cookie?.includes('view=') ? 'brief' : 'whole'}`),
    }),
  });
  const { at } = await crawlSite(site, { seeds: ['/', ...notes].map(site.url), render: 'always', concurrency: 2 });
  expect(at('/').text).toContain('view=brief');
  expect([...notes, '/last'].map((path) => at(path).title)).toEqual([...notes, '/last'].map((path) => `${path} whole`));
  expect(site.seen.findLast(({ path }) => path === '/last')?.headers.cookie).toBe(`sid=b${KEY}`);
});

test('what a press assigns to web storage is gone by the next page', async () => {
  const { at } = await crawlHome(
    `<button onclick="localStorage.size = 'large'; setTimeout(() => delete localStorage.kept, 50)">Aa</button>${anchors('/next')}${js(`localStorage.kept = 'yes'`)}`,
    { '/next': doc('next', js('document.body.append(JSON.stringify(localStorage))')) },
    { render: 'always' },
  );
  expect(at('/next').text).toContain('{"kept":"yes"}');
});

test.for([
  ['that declares it', `document.documentElement.lang = 'de'; greeting.textContent = 'Willkommen am Fluss'`],
  ['that relabels the menu', `one.text = 'Anfang'; two.text = 'Verein'; greeting.textContent = 'Willkommen am Fluss'`],
])('a switch to another language %s leaves nothing in the text, and costs no tab', async ([, code]) => {
  const { at } = await crawlHome(
    `<header><a id=one href=/>Start</a><br><a id=two href=/club>Club</a><br><button onclick="${code}">⚑</button></header>
    <main><p id=greeting>Welcome to the river</p><button role=tab onclick="out.textContent = 'The ferry leaves at nine'">Times</button><p id=out></main>`,
  );
  expect(at('/').text).toContain('The ferry leaves at nine');
  expect(at('/').text).not.toMatch(/Willkommen|Verein/);
  expect(at('/').cutShort).toBeUndefined();
});

test("presses none of an editor's tools, and keeps nothing that a press has typed", async () => {
  const { at, site } = await crawlHome(
    `<button onclick="box.value += 'Quoted words'; line.value = 'A name'">Zitieren</button>
    <button onclick="rich.innerHTML += '<p>Words of a template</p>'">Vorlage</button>
    <button onclick="out.textContent = 'A later panel'">Zeigen</button><p id=out></p><p><input id=line></p>
    <div><div><button onclick="fetch('/tool')">B</button></div><textarea id=box>A draft</textarea></div>
    <div><div id=rich contenteditable>A note</div></div>`,
  );
  expect(site.count('/tool')).toBe(0);
  expect(at('/').text).toMatch(/A later panel\n.*A draft\nA note/s);
  expect(at('/').html?.replace(/onclick="[^"]*"/g, '')).not.toMatch(/Quoted|A name|template/);
});

test('keeps no view of a crash, but does a tab whose tracker fails after it', async () => {
  const { at } = await crawlHome(
    `<button role=tab onclick="crash()">Chart</button><button role=tab onclick="out.innerHTML = '<div><p>Thirty crowns</p></div>'; track()">Price</button><div id=out></div>
    ${js(`function crash() { const error = new Error('rows is not iterable'); out.innerHTML = '<div><h2>Oh no</h2><p>' + error.message + '</p><p>${prose('stack', 50)}</p></div>'; console.error(error) }`)}`,
  );
  expect(at('/').text).toContain('Thirty crowns');
  expect(at('/').text).not.toMatch(/Oh no|iterable/);
  expect(at('/').cutShort).toBe('the control "Chart" made the page fail');
});

test('--no-click outranks --click, reaches within an element, and leaves the other controls', async () => {
  const site = await serve({
    '/': doc(
      'home',
      `<div class=paid><b><button onclick="show('/paid')">More</button></b></div>
      <button onclick="fetch('/free').then((answer) => answer.text()).then((text) => document.body.append(text))">More</button>${js(SHOW)}`,
    ),
    rest: ({ url }) => text(`The answer of ${url.pathname}.`),
  });
  const { stdout } = await command('get', site.url(), '--format', 'text', '--no-click', '.paid', '--click', 'b button');
  expect(stdout.match(/The answer of \/\w+/g)).toEqual(['The answer of /free']);
  expect([site.count('/paid'), site.count('/free')]).toEqual([0, 2]);
});

test('a cookie that a rendered page sets makes a session, whose token is not sent', async () => {
  const site = await serve({
    '/': { body: doc('home', link(`/like?t=${KEY}`, 'Gefällt mir')), headers: { 'set-cookie': `XSRF-TOKEN=${KEY}` } },
    rest: anyPage,
  });
  expect((await crawlSite(site, { render: 'always' })).at(`/like?t=${KEY}`).reason).toBe('unsafe');
});
