import { expect, test } from 'vitest';
import { extractionOf } from '../../dist/config/extraction.js';
import { type CrawlOptions, parseOptions } from '../../dist/config/options.js';
import { readHtml } from '../../dist/content/page.js';
import { itemsOfPages } from '../../dist/content/view-items.js';
import { itemsCsv } from '../../dist/export/csv.js';
import { pageAt, SITE } from '../rig/canned.js';

const read = (html: string, options: CrawlOptions, url = 'http://a.test/shop/') =>
  readHtml({ html, url, encoding: 'utf-8' }, extractionOf(parseOptions(options))).content;

const CARDS = `<h2>Shop</h2>
  <a class=card href=jug data-id=7><h2>Jug</h2><img data-src=j.png src=../dot.gif><i>new</i><i>blue</i></a>
  <a class=card href="/茶壶"><h2> 茶壶 </h2></a>`;

test('each field is read within its item, with absolute addresses and null for no match', () => {
  const extract = ['name=h2', 'link=@href', 'id=@data-id', 'picture=img@src', 'lazy=img@data-src', 'tags=i'];
  const { items, fields } = read(CARDS, { item: '.card', extract });
  expect(fields).toEqual({});
  expect(items).toEqual([
    {
      name: 'Jug',
      link: 'http://a.test/shop/jug',
      id: '7',
      picture: 'http://a.test/dot.gif',
      lazy: 'http://a.test/shop/j.png',
      tags: ['new', 'blue'],
    },
    { name: '茶壶', link: 'http://a.test/%E8%8C%B6%E5%A3%B6', id: null, picture: null, lazy: null, tags: null },
  ]);
});

test("a field may name its item, the item's children, or the row after it", () => {
  const rows = '<table><tr class=a><td>A<td><b>x</b><tr><td>1<tr class=a><td>B<td><tr><td>2</table>';
  const extract = { own: 'tr.a b', child: '> td:first-child', next: '+ tr td', all: ':scope' };
  expect(read(rows, { item: '.a', extract }).items).toEqual([
    { own: 'x', child: 'A', next: '1', all: 'A x' },
    { own: null, child: 'B', next: '2', all: 'B' },
  ]);
});

test('an item with no fields has its text, and a page with no selector of items has none', () => {
  expect(read(CARDS, { item: '.card h2' }).items).toEqual([{ text: 'Jug' }, { text: '茶壶' }]);
  expect(read(CARDS, { item: '.none' }).items).toEqual([]);
  expect(read(CARDS, { extract: { first: 'body > h2' } })).not.toHaveProperty('items');
});

test('the first rule with selectors that matches a page stands in for the flags', () => {
  const rules = [
    { match: '/商品/', extract: { head: 'body > h2' } },
    { match: /LIST/i, item: 'a[data-id]' },
  ];
  const at = (path: string) => read(CARDS, { item: '.card', extract: 'name=h2', rules }, `http://a.test${path}`);
  expect(at('/%E5%95%86%E5%93%81/list').fields).toEqual({ head: 'Shop' });
  expect(at('/list').items).toEqual([{ name: 'Jug' }]);
  expect(at('/').items).toEqual([{ name: 'Jug' }, { name: '茶壶' }]);
});

test.each([
  [{ item: 'a[' }, 'item: expected a CSS selector, but got "a["'],
  [{ extract: 'id=@id' }, `extract: "id=@id" reads an item's own attribute, but no item is given`],
  [{ rules: [{ match: '(' }] }, 'rules: in [0].match, expected a regular expression, but got "("'],
  [{ rules: [{ item: 'a' }] }, /in \[0]\.match, .*but got nothing/],
  [{ rules: [{ match: 'a' }, { match: 'a', items: 'b' }] }, /in \[1], expected only match, item, .*but got "items"/],
  [{ rules: { match: 'a', extract: { a: 'b[' } } }, /in \[0]\.extract, expected NAME=SELECTOR/],
  [{ rules: { match: 'a', steps: [{ click: 'a' }, { tap: 'a' }] } }, /in \[0]\.steps\[1], expected only fill, .*"tap"/],
  [{ rules: { match: 'a', steps: [{ click: 'a', press: 'Tab' }] } }, /expected one of fill, .* in each step/],
  [
    { rules: { match: 'a', steps: [{ fill: { selector: 'a[', value: '' } }] } },
    /fill\.selector, expected a CSS selector/,
  ],
  [{ rules: { match: 'a', each: ['x'], steps: [{ click: 'a' }] } }, /both "each" and a step with \{each}/],
  [{ rules: { match: 'a', waitFor: 'a' }, render: 'never' }, /needs the browser/],
])('%j is refused', (options, message) => expect(() => parseOptions(options)).toThrow(message));

test('in CSV, a formula stays text, and a number stays a number', () => {
  const item = {
    '=name': '=1+1',
    loss: '-5.20',
    change: -3,
    tags: ['a', 'b'],
    deep: { a: [1] },
    ok: false,
    sum: '-1+2',
  };
  expect([...itemsCsv([item], [...Object.keys(item), 'constructor'])]).toEqual([
    '\ufeff"\'=name",loss,change,tags,deep,ok,sum,constructor\r\n',
    `"'=1+1","-5.20","-3","a; b","{""a"":[1]}","false","'-1+2",\r\n`,
  ]);
});

test('of several pages, a row that comes again is one item, and rows that only share their fields are not', () => {
  const extraction = { item: 'li', fields: { price: 'b' } };
  const pages = ['Jug 5,Peg 1,Peg 1', 'Peg 1,茶壶 5'].map((rows) => {
    const html = rows.replace(/([^ ,]+) (\d),?/g, '<li>$1 <b>$2</b>');
    return pageAt('/', html, { content: readHtml({ html, url: SITE, encoding: 'utf-8' }, extraction).content });
  });
  expect(itemsOfPages(pages, 'utf-8', extraction).map(({ price }) => price)).toEqual([...'5115']);
});
