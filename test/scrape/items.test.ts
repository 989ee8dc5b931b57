// A listing as a table.
import { expect, onTestFinished, test } from 'vitest';
import { openCrawl } from '../../dist/index.js';
import { command, crawlSite } from '../rig/dowser.js';
import { anchors, doc, js, numbered, serve } from '../rig/site.js';

const FIELDS = { item: '.row', extract: { name: 'b', sale: 'i' } };
const ROW = `const row = (name) => '<li class=row><b>' + name + '</b> <span>In stock</span>' + (name == 'c' ? '<i>5</i>' : '') + '</li>';
  const show = (names) => (list.innerHTML = [...names].map(row).join(''));`;
const app = (title: string, controls: string, code: string) =>
  doc(title, `<ul id=list></ul>${controls}${js(ROW + code)}`);
const rows = (...names: string[]) => `<ul>${names.map((name) => `<li class=row><b>${name}</b></li>`).join('')}</ul>`;

test('items come from every view of a page, once each and in the order met', async () => {
  const routes = {
    '/pager': app(
      'pager',
      '<button id=next>Next</button>',
      `let n = 0; show('ab'); next.onclick = () => n < 2 && show(['ab', 'cd', 'e'][++n])`,
    ),
    '/more': app(
      '更多',
      '<button id=more>加载更多</button>',
      `show('甲乙'); more.onclick = () => (show('甲乙乙丙'), more.remove())`,
    ),
    '/filters': app(
      'filters',
      `<button onclick="show('ac')">Red</button><button onclick="show('bde')">Blue</button><button onclick="show('cba')">By price</button>`,
      `show('abc')`,
    ),
    '/grid': app(
      'grid',
      `<button onclick="grid('bdf')">Red</button><button onclick="grid('gea')">Blue</button>`,
      `const grid = (names) => (list.innerHTML = names.match(/..?/g).map((pair) => '<div class=line>' + [...pair].map(row).join('') + '</div>').join(''));
      grid('abcdef')`,
    ),
    '/recycled': doc(
      'recycled',
      `<style>.row { height: 50px }</style><div id=box style="height:200px;overflow:auto"><div style="height:1500px;position:relative">
      <ul id=list style="position:absolute;margin:0"></ul></div></div>${js(`${ROW}
      box.onscroll = () => { const at = Math.min(24, box.scrollTop / 50 | 0); list.style.top = at * 50 + 'px';
        show([0, 1, 2, 3, 4, 5].map((n) => 'r' + (at + n))) }; box.onscroll()`)}`,
    ),
  };
  const site = await serve({ '/': doc('home', anchors(Object.keys(routes))), ...routes });
  const { at, status } = await crawlSite(site, FIELDS);
  const names = (path: string) => at(path).items?.map(({ name }) => name);
  expect.soft(at('/pager').items).toEqual([...'abcde'].map((name) => ({ name, sale: name === 'c' ? '5' : null })));
  expect.soft(names('/more')).toEqual([...'甲乙乙丙']);
  expect.soft(names('/filters')).toEqual([...'abcde']);
  expect.soft(names('/grid').sort()).toEqual([...'abcdefg']);
  expect.soft(names('/recycled')).toEqual(numbered('r', 30));
  expect(status).toMatchObject({ items: 51, unmatched: [] });
});

test('items that a script changes are right, though the pages before them needed no browser', async () => {
  const script = '<script src=/app.js defer></script>';
  const [plain, lists] = [numbered('/a', 7), numbered('/list', 3)];
  const site = await serve({
    '/': doc('home', anchors(plain, lists), script),
    '/app.js': {
      type: 'text/javascript',
      body: `for (const each of document.querySelectorAll('li')) each.title = location.pathname`,
    },
    rest: ({ url }) => doc(url.pathname, lists.includes(url.pathname) ? '<li>row</li>' : '', script),
  });
  const { at } = await crawlSite(site, { item: 'li', extract: 'id=@title', concurrency: 1, strategy: 'bfs' });
  expect(at('/a6').fetchedBy).toBe('http');
  expect(lists.map((path) => at(path).items)).toEqual(lists.map((id) => [{ id }]));
});

test('a rule holds for a page whose script changes its address', async () => {
  const site = await serve({ '/': doc('home', rows('a') + js(`history.replaceState(0, '', '/shop?page=1')`)) });
  const { at, status } = await crawlSite(site, { rules: [{ match: ':\\d+/$', item: '.row' }] });
  expect([at('/').items, status.unmatched]).toEqual([[{ text: 'a' }], []]);
});

test('the exports, the library and the dataset have the items, and what matched nothing is named', async () => {
  const site = await serve({
    '/': doc('home', rows('a', '茶壶') + anchors('/b', '/about')),
    '/b': doc('b', rows('a', 'c')),
    '/about': doc('about'),
  });
  const rules = [
    { match: '/about', extract: { head: 'h1', none: 'video' } },
    { match: '/nowhere', item: 'p' },
  ];
  const { dir, status } = await crawlSite(site, { ...FIELDS, rules, render: 'never', concurrency: 1 });
  expect(status.unmatched).toEqual(['the rule /nowhere', '--extract sale=i', 'extract none=video of the rule /about']);
  const all = [['a'], ['茶壶'], ['a', '/b'], ['c', '/b']].map(([name, path]) => ({
    name,
    sale: null,
    pageUrl: site.url(path),
  }));
  const stored = openCrawl(dir);
  onTestFinished(() => stored.close());
  expect([...stored.items()]).toEqual(all);
  expect([...stored.items({ unique: true })]).toEqual(all.toSpliced(2, 1));
  const { items } = await stored.dataset().getData({ unwind: 'items', fields: ['items'], limit: 2 });
  expect(items).toEqual(all.map(({ name, sale }) => ({ name, sale })));

  const [jsonl, csv, pages, summary, wrong] = await Promise.all([
    command('export', dir, '--items'),
    command('export', dir, '--items', '--format', 'csv', '--include', '/b$'),
    command('export', dir, '--format', 'csv'),
    command('status', dir),
    command('export', dir, '--items', '--format', 'markdown'),
  ]);
  expect(jsonl.stdout).toBe(all.map((row) => `${JSON.stringify(row)}\n`).join(''));
  expect(csv.stdout).toBe(`\ufeffname,sale,pageUrl\r\n"a",,"${site.url('/b')}"\r\n"c",,"${site.url('/b')}"\r\n`);
  expect(pages.stdout).toContain('mainText,fields.head,fields.none,kind,author,publishedAt,modifiedAt\r\n');
  expect(summary.stdout).toMatch(/Nothing matched --extract sale=i\n.*\nItems: +4;/);
  expect(wrong).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--items needs --format jsonl, json or csv'),
  });
});
