import { expect, test } from 'vitest';
import { suggestLists } from '../../dist/content/lists/suggest.js';
import { turnsListing } from '../../dist/extract/pagers.js';
import { numberIn } from '../../dist/text/numbers.js';
import { reworded } from '../../src/dashboard/web/labels.js';

const NAMES = ['Otter kettle', 'Heron cup', 'Badger pot', 'Vole spoon'];
const each = (write: (name: string, n: number) => string) => NAMES.map(write).join('');
const MENU = `<nav><ul>${['Home', 'Shop', 'Blog', 'About', 'Help', 'Jobs'].map((name) => `<li><a href="/${name}">${name}</a></li>`).join('')}</ul></nav>`;
const best = (body: string) =>
  suggestLists(`<!doctype html><body>${MENU}<main><h1>List</h1>${body}</main>`, 'http://shop.test/')[0];

test('cards give a title, a link, a picture, a price and a date, where a record has them', () => {
  const { rows } = best(
    `<div class="grid">${each((name, n) => `<div class="card"><img src="/${n}.png"><h3><a href="/p/${n}">${name}</a></h3><p class="x1">$${n + 1}.50</p>${n ? `<time datetime="2031-01-0${n}">${n} Jan 2031</time>` : ''}</div>`)}</div>`,
  );
  expect(rows[1]).toEqual({
    title: 'Heron cup',
    link: 'http://shop.test/p/1',
    image: 'http://shop.test/1.png',
    price: '$2.50',
    date: '1 Jan 2031',
  });
  expect(rows.map(({ date }) => date === null)).toEqual([true, false, false, false]);
});

test("a table's heads name its columns, in any language", () => {
  const { rows } = best(
    `<table><tr><th>名称</th><th>数量</th></tr>${each((name, n) => `<tr><td>${name}</td><td>${n}</td></tr>`)}</table>`,
  );
  expect(rows).toEqual(NAMES.map((name, n) => ({ 名称: name, 数量: String(n) })));
});

test('a record may span siblings, and labels and microdata name its fields', () => {
  const { rows } = best(
    `<dl>${each((name, n) => `<dt><a href="/p/${n}">${name}</a></dt><dd><b>Maker:</b> <span>Works ${n}</span> <i itemprop="sku">K-${n}</i></dd>`)}</dl>`,
  );
  expect(rows[3]).toEqual({ title: 'Vole spoon', link: 'http://shop.test/p/3', Maker: 'Works 3', sku: 'K-3' });
});

test('an article has no list but its menu and its paragraphs', () => {
  const list = best('<p>One thing is said here, at some length.</p><blockquote>And another.</blockquote>');
  expect(Object.values(list?.rows[0] ?? { title: 'Home' })).toContain('Home');
});

test.each([
  ['$1,200.50', '', 1200.5],
  ['1.200,50 €', '', 1200.5],
  ['1.200', 'de', 1200],
  ['1.200', 'en', 1.2],
  ['￥１２８元', '', 128],
  ['-3 °C', '', -3],
  ['Sold out', '', null],
])('the number in %s', (text, language, value) => expect(numberIn(text, language)).toBe(value));

test("the dashboard's messages name its controls, and keep the flags that it lacks", () =>
  expect(reworded('raise --max-pages or --seed-file: "dowser resume /a b" goes on')).toBe(
    'raise “Page budget” or --seed-file: Resume goes on',
  ));

test.each([
  ['http://blog.test:8080/', '/page/2/', 'Older posts', true],
  ['http://blog.test/news/index.html', '/news/index_3.html', '3', true],
  ['http://blog.test/list?page=2', '/list?page=3', '下一页', true],
  ['http://blog.test/issues', '/issues/17', '3', false],
  ['http://blog.test/', '/about', 'Read more', false],
])('on %s, a link to %s that says "%s" turns the page: %s', (page, href, text, turns) =>
  expect(turnsListing({ url: new URL(href, page).href, text }, page)).toBe(turns),
);
