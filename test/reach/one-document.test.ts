// What a page showed at any time is saved as one document. The pages share one site and one crawl.
import { expect, test } from 'vitest';
import { convertPage } from '../../dist/export/markdown/convert.js';
import { crawlSite } from '../rig/dowser.js';
import { anchors, doc, js, numbered, prose, type Route, serve, text } from '../rig/site.js';

const GET = `const get = (path) => fetch(path).then((answer) => answer.text());`;

async function crawlPages(bodies: Record<string, string>, routes: Record<string, Route> = {}, options = {}) {
  const pages = Object.entries(bodies).map(([path, body]) => [path, doc(path, body)]);
  const site = await serve({ '/': doc('home', anchors(Object.keys(bodies))), ...Object.fromEntries(pages), ...routes });
  const { at } = await crawlSite(site, { render: 'always', depth: 1, ...options });
  const own = (path: string, all = '') => all.split(prose(path))[1]?.trim();
  return {
    site,
    at,
    textAt: (path: string) => own(path, at(path).text)?.replaceAll('\n', '|'),
    markdownAt: (path: string) => own(path, convertPage({ ...at(path), nameFor: String }).markdown),
  };
}

test('text, fields and Markdown have every view of a page, each in its place', async () => {
  const row = '<li><h3></h3><p>$5</p><p>Sold out</p></li>';
  const panel = (name: string) =>
    `<section><h2>${name}</h2><button aria-expanded="false">Show</button><div></div></section>`;
  const { at, textAt, markdownAt } = await crawlPages(
    {
      '/reused-rows': `<ul>${row}${row}</ul><button id="next">Next</button>${js(`const names = ['Awl', 'Adze', 'Hoe', 'Rake', 'Saw', 'Vice'];
        (next.onclick = () => { for (const h of document.querySelectorAll('h3')) h.textContent = names.shift(); next.disabled = !names.length })()`)}`,
      '/panels': `${panel('Boat')}${panel('Berth')}<p>Done</p>${js(`for (const button of document.querySelectorAll('button')) button.onclick = () => {
        for (const body of document.querySelectorAll('div')) body.innerHTML = '';
        button.nextSibling.innerHTML = '<pre>{\\n  "ok": true\\n}</pre>' }`)}`,
      '/dialog': `<main><button id="open1">Details</button></main><div><template shadowrootmode="closed">declared</template></div>${js(
        `open1.onclick = () => document.querySelector('[role]') ?? document.body.insertAdjacentHTML('beforeend', '<div role=dialog>Made of ash</div>')`,
      )}`,
      '/tall-footer': `<div id="feed"><p style="height:9000px">zero</p></div><div style="height:9000px">footer</div>${js(`${GET} const names = ['one', 'two']; let busy;
        onscroll = async () => { const { bottom } = feed.getBoundingClientRect(); if (busy || !names.length || bottom < 0 || bottom > innerHeight) return;
          busy = true; await get('/more'); feed.insertAdjacentHTML('beforeend', '<p style="height:900px">' + names.shift()); busy = false }`)}`,
      '/verse': '<style>.verse { white-space: pre-wrap }</style><p class="verse">Root\nand branch<p>Leaf\nand bark',
      '/styled': `<style>.fair span { display: block } .cents { vertical-align: super } .mac { display: none }</style>
        <div class="fair"><span>Fair 2031</span><span>14 March</span></div><p>$24<span class="cents">95</span> <span class="mac">Cmd</span><span>Ct</span><b>rl</b>
        <p><input id="field" value="old"><select id="list"><option>Attic<option>Cellar</select><input id="secret" type="password">
        ${js(`field.value = 'new'; list.value = 'Cellar'; secret.value = 'hu' + 'sh'`)}`,
    },
    { '/more': text('') },
    { extract: { name: 'li h3' } },
  );
  const tools = ['Awl', 'Adze', 'Hoe', 'Rake', 'Saw', 'Vice'];
  expect.soft(textAt('/reused-rows')).toBe(`${tools.map((name) => `${name}|$5|Sold out`).join('|')}|Next`);
  expect.soft(at('/reused-rows').fields).toEqual({ name: tools });
  const example = '```\n{\n  "ok": true\n}\n```';
  expect.soft(markdownAt('/panels')).toBe(`## Boat\n\n${example}\n\n## Berth\n\n${example}\n\nDone`);
  expect.soft(at('/dialog').mainText).toMatch(/\nMade of ash$/);
  expect.soft(at('/dialog').text).toContain('declared');
  expect.soft(at('/dialog').html, 'the dialog does not cover the saved page').toContain('display:none');
  expect.soft(textAt('/tall-footer')).toBe('zero|one|two|footer');
  expect.soft(textAt('/styled')).toBe('Fair 2031|14 March|$24⁹⁵ Ctrl|new Cellar');
  expect.soft(markdownAt('/styled')).toBe('Fair 2031\n\n14 March\n\n$24<sup>95</sup> Ct**rl**\n\nnew Cellar');
  expect.soft(textAt('/verse')).toBe('Root|and branch|Leaf and bark');
  expect.soft(markdownAt('/verse')).toBe('Root  \nand branch\n\nLeaf and bark');
  expect.soft(at('/styled').html).not.toContain('hush');
});

test("explores frames, each in its place, and presses in another site's only what plainly shows more", async () => {
  const older = `<p>Sold out</p><button onclick="this.outerHTML = '<p>first ' + 'post</p>'">Older posts</button>`;
  const other = await serve({ '/': `${older}<button onclick="fetch('/advert')">Win</button>` }, '127.0.0.2');
  const { textAt, markdownAt } = await crawlPages(
    {
      '/foreign': `<p>Sold out</p><iframe src="${other.url()}"></iframe><p>End`,
      '/nested': '<iframe src="/outer" height="400"></iframe><p>End',
      '/tabs': `${numbered('', 2)
        .map((n) => `<button role="tab" onclick="box.innerHTML = '<iframe src=/tab${n}></iframe>'">Tab ${n}</button>`)
        .join('')}<div id="box"></div><p>End`,
      '/lazy': '<p style="height:20000px">Top</p><iframe loading="lazy" src="/tab0"></iframe>',
    },
    {
      '/outer': '<p>outer</p><iframe src="/inner"></iframe>',
      '/inner': older,
      '/tab0': '<p>maps',
      '/tab1': '<p>tides',
    },
  );
  expect.soft(textAt('/foreign')).toBe('Sold out|Sold out|Older posts|first post|Win|End');
  expect.soft(other.count('/advert')).toBe(0);
  expect.soft(markdownAt('/nested')).toBe('outer\n\nSold out\n\nfirst post\n\nEnd');
  expect.soft(textAt('/tabs')).toBe('Tab 0 Tab 1|maps|tides|End');
  expect.soft(textAt('/lazy')).toBe('Top|maps');
});

const moreBy = (path: string, method: string) =>
  `<ul id="list"></ul><button id="more">Load more</button>${js(`more.onclick = () => fetch('${path}', { method: '${method}' })
    .then((answer) => answer.ok && answer.text()).then((text) => text && list.insertAdjacentHTML('beforeend', '<li>' + text))`)}`;
const notices: Route = ({ nth }) => (nth < 3 ? text(`notice ${'ab'[nth - 1]}`) : { status: 404 });

test('says what was seen and not reached, and only that', async () => {
  const { at, site } = await crawlPages(
    {
      '/posted': moreBy('/by-post', 'POST'),
      '/failed': moreBy('/broken', 'GET'),
      '/ended': moreBy('/by-get', 'GET'),
      '/liked': `<button onclick="fetch('/like', { method: 'POST' })">♥</button>`,
    },
    { '/by-post': notices, '/by-get': notices, '/broken': { status: 500 } },
    { click: ['#more'] },
  );
  expect(at('/posted').cutShort).toMatch(/"Load more".*--allow-unsafe/);
  expect(site.count('/by-post')).toBe(0);
  expect(at('/failed').cutShort).toMatch(/"Load more".*failed/);
  expect([at('/ended').cutShort, at('/liked').cutShort]).toEqual([undefined, undefined]);
});

test('under --allow-unsafe, a control that --click names may send its POST, and no other may', async () => {
  const { textAt, site } = await crawlPages(
    { '/posted': `${moreBy('/by-post', 'POST')}<button onclick="fetch('/like', { method: 'POST' })">♥</button>` },
    { '/by-post': notices },
    { click: ['#more'], allowUnsafe: true },
  );
  expect(textAt('/posted')).toContain('notice a|notice b');
  expect(site.count('/like')).toBe(0);
});

test("what a combobox's arrow opens is no content, and what its search button adds to the page is", async () => {
  const opening = (html: string) =>
    `<div><input role=combobox><div><button id=b aria-label=Open>&nbsp;</button></div></div><div id=out></div>${js(
      `b.onclick = () => { out.innerHTML = '${html}' }`,
    )}`;
  const { at } = await crawlPages({
    '/empty-list': opening('<div style="position:absolute">No results found</div>'),
    '/results': opening('<div>Three barges are for hire</div>'),
  });
  expect(at('/empty-list').text).toContain('No results found');
  expect(at('/empty-list').mainText).not.toContain('No results found');
  expect(at('/results').mainText).toContain('Three barges are for hire');
});
