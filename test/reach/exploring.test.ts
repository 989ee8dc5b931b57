import { expect, test } from 'vitest';
import { crawlSite } from '../rig/dowser.js';
import { anchors, anyPage, doc, js, numbered, prose, type Route, serve, text } from '../rig/site.js';

const html = (body: string) => text(body, 40);
const GET = `const get = (path) => fetch(path).then((answer) => answer.text());`;
const nOf = (url: URL) => Number(url.searchParams.get('n'));

async function crawlHome(body: string, routes: Record<string, Route> = {}, options = {}) {
  const site = await serve({ '/': doc('home', body), rest: anyPage, ...routes });
  return { site, ...(await crawlSite(site, options)) };
}

test('finds the pages that scripts go to, whatever the labels say', async () => {
  const { saved, at } = await crawlHome(
    `<button id="a">甲</button><span id="b">Zwei</span><a href="javascript:location='/by-'+'scheme'">tři</a>
    <ul id="rows"><li data-n="1">一</li><li data-n="2">二</li></ul><div id="c" onclick="window.open('/by-' + 'window')">x</div>
    <select id="d"><option value="">…</option><option value="select">Ω</option></select>
    ${js(`a.onclick = () => history.pushState(null, '', '/by-' + 'state');
      b.addEventListener('mousedown', () => setTimeout(() => location.replace('/by-' + 'timer'), 100));
      rows.addEventListener('click', ({ target }) => (location.href = '/row-' + target.dataset.n));
      d.onchange = () => (location.href = '/by-' + d.value)`)}`,
  );
  expect(saved).toEqual(['/', '/by-scheme', '/by-select', '/by-state', '/by-timer', '/by-window', '/row-1', '/row-2']);
  expect(at('/').finalUrl).toBe(at('/').url);
});

test('opens menus within menus, on a click or on hover', async () => {
  const { saved } = await crawlHome(
    `<nav><button id="top1" aria-expanded="false">产品</button><div id="menu"></div><div id="over">Über</div>
      <div id="sub" role="menuitem" aria-expanded="false">Company</div></nav>
    ${js(`top1.onclick = () => { menu.innerHTML = '<a href="/fir' + 'st">1</a><button>里面</button>';
        menu.lastChild.onclick = () => menu.insertAdjacentHTML('beforeend', '<a href="/sec' + 'ond">2</a>') };
      sub.onclick = () => {};
      document.onmouseover = ({ target }) => target === sub && sub.insertAdjacentHTML('afterend', '<a href="/sub' + 'menu">4</a>');
      over.onmouseenter = () => over.insertAdjacentHTML('beforeend', '<a href="/hov' + 'ered">3</a>')`)}`,
  );
  expect(saved).toEqual(['/', '/first', '/hovered', '/second', '/submenu']);
});

test('presses a link once though the item that it fills listens, and both where each has its own listener', async () => {
  const { site, at } = await crawlHome(
    `<ul><li id="item"><a href="javascript:void(0)">Delivery</a></li></ul><div id="outer"><button id="inner">Care</button></div>
    <p id="washing"></p><p id="drying"></p>
    ${js(`item.onclick = () => fetch('/pressed');
      outer.onclick = () => (washing.textContent = 'Wash it cold.');
      inner.onclick = (event) => { event.stopPropagation(); drying.textContent = 'Dry it flat.' }`)}`,
  );
  expect(site.count('/pressed')).toBe(1);
  expect(at('/').text).toContain('Wash it cold.');
  expect(at('/').text).toContain('Dry it flat.');
});

test('a control that changes its label and its class keeps its first label', async () => {
  const { at } = await crawlHome(
    `<button id="help">?</button><div id="tip"></div><p>Source · <a id="fold" href="javascript:void(0)">[<b>−</b>]</a></p>
    ${js(`help.onclick = () => (tip.innerHTML = '<p>Press S to search these pages</p>');
      fold.onclick = () => (fold.firstElementChild.textContent = fold.classList.toggle('folded') ? '+' : '−')`)}`,
  );
  expect(at('/').text).toContain('Press S to search these pages\nSource · [−]');
  expect(at('/').text).not.toContain('[+]');
});

test('keeps pressing a button that gives more, in a language that it has no words for', async () => {
  const { saved, at } = await crawlHome(
    `<ul id="list"></ul><button id="more">Pakia zaidi</button>
    ${js(`${GET} let n = 0; more.onclick = async () => { list.insertAdjacentHTML('beforeend', await get('/batch?n=' + n++)); more.disabled = n > 5 }`)}`,
    { '/batch': ({ url }) => html(`<li>${anchors(`/item${nOf(url)}`)} ${prose(nOf(url), 5)}</li>`) },
  );
  expect(saved).toEqual(['/', ...numbered('/item', 6)]);
  expect(at('/').html).toContain(prose(5, 5));
});

test('turns the pages of a pager under each tab, and keeps the text of all', async () => {
  const { saved, at } = await crawlHome(
    `<button role="tab" aria-selected="true" data-t="a">Alpha</button><button role="tab" data-t="b">Beta</button>
    <main id="list"></main><button id="next">下一页</button>
    ${js(`${GET} let t = 'a', n = 0;
      const draw = async () => { list.innerHTML = await get('/rows?t=' + t + '&n=' + n); next.disabled = n === 2 };
      for (const tab of document.querySelectorAll('[role=tab]')) tab.onclick = () => { t = tab.dataset.t; n = 0; draw() };
      next.onclick = () => { n++; draw() }; draw()`)}`,
    {
      '/rows': ({ url }) => {
        const name = `${url.searchParams.get('t')}${nOf(url)}`;
        return html(`<p>${prose(name, 10)}</p>${anchors(`/${name}`)}`);
      },
    },
  );
  expect(saved).toEqual(['/', ...numbered('/a', 3), ...numbered('/b', 3)]);
  for (const name of ['a0', 'a2', 'b1']) expect(at('/').text).toContain(prose(name, 10));
});

test('finds its way back to a tab and a page of rows after each row has made the router redraw the app', async () => {
  const app = `<main id="view"></main>${js(`
    const draw = (path) => {
      let shelf = 'a', n = 0;
      if (path !== '/') return void (view.innerHTML = '<h1>The item at ' + path + '</h1>' + path.repeat(30));
      view.innerHTML = '<button role=tab aria-selected=true>a</button><button role=tab>b</button><ul></ul><button>Next</button>';
      const [a, b, list, next] = view.children;
      const fill = () => {
        next.disabled = n === 2;
        list.replaceChildren(...['oak', 'elm'].map((tree) => {
          const to = '/' + shelf + '-' + ['red', 'green', 'blue'][n] + '-' + tree;
          const onclick = () => { history.pushState(null, '', to); draw(to) };
          return Object.assign(document.createElement('li'), { textContent: 'Row for ' + to, onclick });
        }));
      };
      for (const tab of [a, b]) tab.onclick = () => { shelf = tab.textContent; n = 0; fill() };
      next.onclick = () => { n++; fill() };
      fill();
    };
    (onpopstate = () => draw(location.pathname))()`)}`;
  const { saved } = await crawlHome(app);
  const rows = ['a', 'b'].flatMap((shelf) =>
    ['blue', 'green', 'red'].flatMap((colour) => [`/${shelf}-${colour}-elm`, `/${shelf}-${colour}-oak`]),
  );
  expect(saved).toEqual(['/', ...rows]);
});

test('scrolls a feed to its end, and a list that recycles its rows', async () => {
  const { saved, at } = await crawlHome(
    `<div id="box" style="height:200px;overflow:auto"><div id="rows" style="height:4000px;position:relative"></div></div><div id="feed" style="min-height:900px"></div>
    ${js(`${GET} let n = 0, busy = false;
      onscroll = async () => { if (busy || n > 3 || scrollY + innerHeight < document.body.scrollHeight - 50) return;
        busy = true; feed.insertAdjacentHTML('beforeend', await get('/batch?n=' + n++)); busy = false };
      (box.onscroll = () => { const first = Math.floor(box.scrollTop / 40);
        rows.innerHTML = [0, 1, 2, 3, 4, 5].map((i) => first + i).filter((i) => i < 100).map((i) => '<div style="position:absolute;top:' + i * 40 + 'px">Line ' + i + '.</div>').join('') })()`)}`,
    { '/batch': ({ url }) => html(`<div style="height:1000px">${anchors(`/post${nOf(url)}`)}</div>`) },
  );
  expect(saved).toEqual(['/', ...numbered('/post', 4)]);
  expect(new Set(at('/').text?.match(/Line \d+\./g)).size).toBe(100);
});

test('opens every panel of an accordion that shows one at a time', async () => {
  const names = numbered('panel', 12);
  const { at } = await crawlHome(
    names
      .map(
        (name) =>
          `<section><h3><button aria-expanded="false" value="${name}">On ${name}</button></h3><div></div></section>`,
      )
      .join('') +
      js(`${GET} const all = [...document.querySelectorAll('button')];
        for (const one of all) one.onclick = async () => { const text = await get('/text?of=' + one.value);
          for (const each of all) { each.ariaExpanded = each === one; each.parentNode.nextSibling.innerHTML = each === one ? text : '' } }`),
    { '/text': ({ url }) => html(`<p>${prose(url.searchParams.get('of') ?? '', 12)}</p>`) },
  );
  for (const name of names) expect(at('/').text).toContain(prose(name, 12));
});

test('finds controls that an earlier press has only given a handler or a shadow root', async () => {
  const { saved } = await crawlHome(
    `<div><p><span id="a">Eins</span></p><p><span id="b">Zwei</span></p><p><span id="c">Drei</span></p><p><span id="d"></span></p></div>
    <p id="out"></p><button id="one" aria-expanded="false">Erst</button><button id="two">Dann</button>
    ${js(`const go = (name) => () => (location.href = '/by-' + name);
      one.onclick = () => (out.innerHTML = '<b>${prose('one', 8)}</b>');
      two.onclick = () => {
        out.innerHTML += '<b>${prose('two', 8)}</b>';
        a.onclick = go('property');
        b.addEventListener('click', go('listener'));
        c.setAttribute('onclick', 'go("attribute")()');
        if (!d.shadowRoot) d.attachShadow({ mode: 'open' }).innerHTML = '<i onclick="go(\\'shadow\\')()">Vier</i>';
      }`)}`,
  );
  expect(saved).toEqual(['/', '/by-attribute', '/by-listener', '/by-property', '/by-shadow']);
});

test('adds no table of contents that a button draws, but does a list of other pages or with words of its own', async () => {
  const list = (...links: string[][]) => links.map(([to, name]) => `<li><a href=${to}>${name}</a></li>`).join('');
  const panels = [
    list(['#sow', 'Sowing'], ['#reap', 'Reaping']),
    list(['/tools', 'Tools'], ['#sow', 'Tools']),
    list(['#reap', 'When to bring it in']),
  ];
  const { at } = await crawlHome(
    `<h2 id="sow">Sowing</h2><h2 id="reap">Reaping</h2>${panels.map((_, n) => `<div><button class="kind${'abc'[n]}" aria-expanded="false">List</button><ul></ul></div>`).join('')}
    ${js(`document.querySelectorAll('button').forEach((one, n) => (one.onclick = () => (one.nextSibling.innerHTML = ${JSON.stringify(panels)}[n])))`)}`,
  );
  expect(at('/').text).toContain('Sowing\nReaping\nList\nList\nTools\nTools\nList\nWhen to bring it in');
});

test('changes nothing on the site, and still lets GraphQL read', async () => {
  const post = (query: string) => `fetch('/graphql', { method: 'POST', body: JSON.stringify({ query: '${query}' }) })`;
  const queries: string[] = [];
  const { site, at } = await crawlHome(
    `<a href="/session/sign_out">Sign out</a><a href="/items/7/delete">Delete</a><a href="/docs/delete">How to delete</a>
    <form method="post" action="/posted"><button onclick="this.form.submit()">Onward</button></form>
    <button onclick="fetch('/put', { method: 'PUT' })">One</button><button onclick="navigator.sendBeacon('/beacon')">Two</button>
    <button onclick="const x = new XMLHttpRequest(); x.open('DELETE', '/erased'); x.send()">Three</button>
    <button onclick="fetch('/log' + 'out')">Four</button><button onclick="document.cookie = 'lang=xx'">Five</button>
    <button onclick="Object.assign(document.createElement('a'), { href: '/fi' + 'le', download: 'f' }).click()">Six</button>
    <button id="write">Seven</button><button id="read">Eight</button><p id="first"></p><p id="second"></p>
    ${js(`${post('query { first }')}.then((answer) => answer.text()).then((text) => (first.textContent = text));
      write.onclick = () => ${post('mutation { wipe }')};
      read.onclick = () => ${post('query { second }')}.then((answer) => answer.text()).then((text) => (second.textContent = text))`)}`,
    {
      '/graphql': async ({ request }) => {
        const { query } = JSON.parse(Buffer.concat(await request.toArray()).toString());
        queries.push(query);
        return text(prose(query, 8));
      },
    },
  );
  expect(site.paths(/sign_out|7\/delete|posted|put|beacon|erased|logout|file/)).toEqual([]);
  expect(new Set(queries)).toEqual(new Set(['query { first }', 'query { second }']));
  expect(at('/').text).toContain(prose('query { second }', 8));
  expect([at('/session/sign_out').reason, at('/items/7/delete').reason]).toEqual(['unsafe', 'unsafe']);
  expect(at('/docs/delete').state).toBe('done');
  expect(site.seen.filter(({ headers }) => headers.cookie)).toEqual([]);
});

test('stops at --explore-time on a feed with no end, keeps what it found, and says so', async () => {
  const { at } = await crawlHome(
    `<div id="feed"></div><button id="more">More</button>${js(`${GET} let n = 0; more.onclick = async () => feed.insertAdjacentHTML('beforeend', await get('/batch?n=' + n++))`)}`,
    { '/batch': ({ url }) => html(`<p>${prose(nOf(url), 8)}</p>`) },
    { exploreTime: '2s' },
  );
  expect(at('/').cutShort).toContain('--explore-time');
  expect(at('/').text).toContain(prose(0, 8));
});

test('keeps a page whose button hangs it', async () => {
  const { at, saved } = await crawlHome(
    `${anchors('/other')}<button onclick="for (;;);">Spin</button>`,
    {},
    { exploreTime: '1s' },
  );
  expect(saved).toEqual(['/', '/other']);
  expect(at('/').cutShort).toContain('stopped responding');
});

test('gives up a button that yields nothing on page after page', async () => {
  const paths = numbered('/page', 20);
  const site = await serve({
    '/': doc('home', anchors(paths)),
    '/pressed': text(''),
    rest: ({ url }) => doc(url.pathname, `<header><button onclick="fetch('/pressed')">Theme</button></header>`),
  });
  const { saved } = await crawlSite(site, { concurrency: 1, render: 'always' });
  expect(saved).toHaveLength(21);
  expect(site.count('/pressed')).toBeGreaterThan(0);
  expect(site.count('/pressed')).toBeLessThan(8);
});

test('with --no-explore, presses only what --click names', async () => {
  const body = `<button onclick="location = '/ig' + 'nored'">A</button><b class="go">B</b>${js(`onclick = ({ target }) => target.className && (location = '/cho' + 'sen')`)}`;
  expect((await crawlHome(body, {}, { explore: false })).saved).toEqual(['/']);
  expect((await crawlHome(body, {}, { explore: false, click: ['.go'] })).saved).toEqual(['/', '/chosen']);
});

test("a panel that opens within a search form gives no links, and a refused request's error is not the page's text", async () => {
  const choices = `<label><input type=radio name=theme value=dark>Dark</label><label><input type=radio name=theme value=light>Light</label>`;
  const policy = `<meta http-equiv=content-security-policy content="connect-src 'none'">`;
  const body = `<form><input type=search name=q><button type=button id=open>Settings</button><div id=panel></div></form>
    <button id=run>Run</button><p id=result></p>
    ${js(`document.getElementById('open').onclick = () => (panel.innerHTML = '${choices}');
      run.onclick = () => fetch('/run').catch(() => (result.textContent = 'The playground could not be reached'))`)}`;
  const { at, site } = await crawlHome('', { '/': doc('home', body, policy) });
  expect(at('/').text).toContain('Dark');
  expect(at('/').text).not.toContain('playground');
  expect(site.paths(/theme/)).toEqual([]);
});
