// What a recrawl takes for a change, and what changes by itself.
import { expect, test } from 'vitest';
import { type ComparisonRules, differenceOfPages, withoutFeedDate } from '../../dist/recrawl/difference.js';
import { maskRelativeTimes } from '../../dist/text/relative-times.js';
import { withoutTokens } from '../../dist/urls/link-tokens.js';
import { cannedCrawl, SITE } from '../rig/canned.js';
import { anchors, doc } from '../rig/site.js';

test.for('en de fr es pt ru pl ar he fa hi th vi tr fi ja ko zh zh-TW fil sr-Latn'.split(' '))(
  'every age that Intl spells in %s is masked alike',
  (locale) => {
    const masked = new Set<string>();
    for (const style of ['long', 'short'] as const) {
      for (const numeric of ['auto', 'always'] as const) {
        const format = new Intl.RelativeTimeFormat(locale, { style, numeric });
        // Short Arabic spells "3 months ago" as "within 3 months", which must stay.
        for (const unit of ['second', 'minute', 'hour', 'day', 'week', 'month', 'year'] as const)
          for (const count of [1, 2, 3, 7, 12, 22, 59].filter(
            (n) => format.format(-n, unit) !== format.format(n, unit),
          ))
            masked.add(maskRelativeTimes(`Wren · ${format.format(-count, unit)} · Reply`));
      }
    }
    expect([...masked]).toEqual(['Wren · [relative time] · Reply']);
  },
);

test.for([
  ['Posted an hour ago by Wren.', 'Posted 2 hours, 5 minutes ago by Wren.'],
  ['Edited just now', 'Edited less than a minute ago'],
  ['Edited 5m ago', 'Edited Yesterday'],
  ['Joined 11 months ago', 'Joined about a year ago'],
  ['Joined 1 year, 2 months ago', 'Joined 2 years ago'],
  ['vor einer Stunde', 'vor 2 Stunden'],
  ['发表于刚刚', '发表于3 小时前'],
  ['张三3小时前发布', '张三昨天发布'],
] as const)('"%s" and "%s" read alike', ([a, b]) => {
  expect(maskRelativeTimes(a)).toBe(maskRelativeTimes(b));
});

test.for([
  'The walk takes 2 hours',
  'Open 24 hours a day, 7 days a week',
  'Ships in 3 days',
  'Closed tomorrow',
  'The bridge was rebuilt 40 years ago.',
  'The quake of 1906 years ago',
  'Depth: -3 m',
  'Available: no',
  'Leo and Jana know most of the snowy hierarchy',
  'Die Fahrt dauert 3 Stunden',
  '全程3小时',
  '予約は3日前までにお願いします。',
])('"%s" is left as it is', (text) => {
  expect(maskRelativeTimes(text)).toBe(text);
});

test.for([
  ['/a.pdf?Expires=1&Signature=x', '/a.pdf?Expires=2&Signature=y', true],
  ['/a.pdf?X-Amz-Date=20310314T080000Z', '/a.pdf?X-Amz-Date=20310315T090000Z', true],
  ['/get?id=7&k=8f3a9c2d41b7', '/get?id=7&k=02be77c1a9d3', true],
  ['/a.pdf?v=1931241600', '/a.pdf?v=1931328000', true],
  ['/dl/8f3a9c2d41b7/a.pdf', '/dl/02be77c1a9d3/a.pdf', true],
  ['/list;jsessionid=A1', '/list;jsessionid=B2', true],
  ['/fees-2030.pdf?token=a', '/fees-2031.pdf?token=b', false],
  ['/fees-2030-v1/a.pdf', '/fees-2031-v2/a.pdf', false],
  ['/a.pdf?v=1', '/a.pdf?v=2', false],
  ['/watch?v=dQ4w9Wg7XcQ', '/watch?v=x1Y2z3A4b5C', false],
  ['/get?file_id=8f3a9c2d41b7', '/get?file_id=02be77c1a9d3', false],
  ['/get?f=a1b2c3d4.pdf', '/get?f=e5f6a7b8.pdf', false],
  ['/attachments/8f3a9c2d41b7', '/attachments/02be77c1a9d3', false],
] as const)('%s and %s lead to one place: %s', ([a, b, isSame]) => {
  expect(withoutTokens(SITE + a) === withoutTokens(SITE + b)).toBe(isSame);
});

const page = (body: string) => `<title>Fees</title><main><h1>Fees</h1><p>Mooring is cheap.</p>${body}</main>`;
const offer = (terms: object) =>
  `<script type="application/ld+json">${JSON.stringify({ '@graph': [{ offers: [terms] }] })}</script>`;
const ROWS = Array.from({ length: 20 }, (_, row) => `<p>Row ${row}`).join('');
const dialog = (body: string) => `<div data-dowser-overlay="content">${body}</div>`;
const fields = (rule: string, more = {}) => ({ extraction: { fields: { stock: rule }, ...more } });

/** The lines that only the later version has. */
function added(before: string, after: string, rules: Partial<ComparisonRules> = {}) {
  const texts = differenceOfPages(page(before), page(after), { url: SITE, extraction: { fields: {} }, ...rules });
  return texts?.[1].split('\n').filter((line) => !texts[0].split('\n').includes(line));
}

type Case = [name: string, before: string, after: string, rules?: Partial<ComparisonRules>];

test.for<Case>([
  ['an age', '<time datetime="2031-03-14">a while back</time>', '<time datetime="2031-03-14">long since</time>'],
  ['an age in a label', '<a href="/c/1">2 hours ago</a>', '<a href="/c/1">3 hours ago</a>'],
  ['an age in a field', '<p class="s">2 hours ago', '<p class="s">yesterday', fields('.s')],
  ['a signature in a field', '<img src="/a.jpg?sig=1">', '<img src="/a.jpg?sig=2">', fields('img@src')],
  ['a link in a menu', '<nav><a href="/a">Latest</a></nav>', '<nav><a href="/b">Latest</a></nav>'],
  ['an advert', '<a href="/ad/1"><img src="1.gif"></a>', '<a href="/ad/2"><img src="2.gif"></a>'],
  ['the end of an offer', offer({ price: 3, priceValidUntil: '1' }), offer({ price: 3, priceValidUntil: '2' })],
  [
    'a dropped part',
    '<p class="n"><a href="/a">Tip</a> <b>one</b>',
    '<p class="n"><a href="/b">Tip</a> <b>two</b>',
    fields('b', { drop: ['.n'] }),
  ],
  ['more of a dialog', dialog('<p>Sizes'), dialog('<p>Sizes<p>Small')],
  ['an unfolded entry of a dialog', dialog(`${ROWS}<p>Sm…`), dialog(`${ROWS}<p>Small<p>Blue`)],
  ["a copy button's tick in a dialog", dialog('<p>1 item'), dialog('<p>1 item✔')],
  ['a space of no width', '', '<p>\u200b'],
  ['a dialog of format 2', dialog('<p>Größen'), dialog('<p>Sizes'), { isOfEarlierFormat: true }],
  ['a note that format 2 lacked', '<p>Copied', '<p data-dowser-hidden="1">Copied', { isOfEarlierFormat: true }],
])('%s is no change', ([, before, after, rules]) => {
  expect(added(before, after, rules)).toBeUndefined();
});

test.for<[line: string, before: string, after: string, rules?: Partial<ComparisonRules>]>([
  ['Due 2031-03-15', 'Due <time datetime="2031-03-14">today</time>', 'Due <time datetime="2031-03-15">today</time>'],
  ['It takes 3 hours', 'It takes 2 hours', 'It takes 3 hours'],
  ['field stock: "InStock"', '<meta content="OutOfStock">', '<meta content="InStock">', fields('meta@content')],
  ['item: {"stock":"2"}', '<li data-n="1">Tea', '<li data-n="2">Tea', fields('@data-n', { item: 'li' })],
  ['offer: {"availability":"InStock"}', offer({ availability: 'OutOfStock' }), offer({ availability: 'InStock' })],
  [`link "Fees": ${SITE}/b.pdf`, '<p>See <a href="/a.pdf?sig=1">Fees</a>', '<p>See <a href="/b.pdf?sig=2">Fees</a>'],
  ['Large', dialog('<p>Sizes<p>Small'), dialog('<p>Sizes<p>Large')],
  ['15', dialog(`${ROWS}<p>12`), dialog(`${ROWS}<p>15`)],
  ['New', dialog('<p>Sizes'), `<p>New</p>${dialog('<p>Sizes')}`],
  ['Sold out', '<p data-dowser-hidden="1">Sold out', '<p>Sold out'],
  ['Dear', '<p>Free', '<p>Dear', { isOfEarlierFormat: true }],
])('a change shows as %s', ([line, before, after, rules]) => {
  expect(added(before, after, rules)).toEqual([line]);
});

test("a feed's own date is left out, and its entries' dates stay", () => {
  const item = '<item><pubDate>Monday</pubDate></item>';
  expect(withoutFeedDate(`<rss><channel><pubDate>Friday</pubDate>${item}`)).toBe(`<rss><channel>${item}`);
  expect(withoutFeedDate(item)).toBe(item);
});

test('a copy that differs only in an age is a duplicate, unless its time is another', async () => {
  const bodies: Record<string, string> = {
    '/a': '3小时前 <time datetime="2031-03-14">then</time>',
    '/b': '4小时前 <time datetime="2031-03-14">earlier</time>',
    '/c': '3小时前 <time datetime="2031-03-15">then</time>',
  };
  const crawl = cannedCrawl({ strategy: 'bfs' });
  await crawl.run(({ pathname }) =>
    pathname === '/' ? doc('home', anchors(Object.keys(bodies))) : page(bodies[pathname] ?? ''),
  );
  expect(crawl.paths()).toEqual(['/', '/a', '/c']);
});

test('a tick in a dialog that turns into a cross is a change', () => {
  expect(added(dialog('<p>In stock ✔'), dialog('<p>In stock ✘'))).toEqual(['In stock ✘']);
});
