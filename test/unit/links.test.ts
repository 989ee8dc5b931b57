import { expect, test } from 'vitest';
import { readHtml } from '../../dist/content/page.js';
import { normalise } from '../../dist/urls/normalise.js';

const SITE = 'http://site.test';
const found = (html: string) =>
  readHtml({ html, url: `${SITE}/app`, encoding: 'utf-8' }).content.links.map(({ url }) =>
    normalise(url)?.slice(SITE.length),
  );
const link = (href: string) => `<a href="${href}">go</a>`;
const SCRIPT = '<script src=app.js></script>';

test.each(['#Shelf:id=birds', '#view=birds&page=2', '#shelf/birds', '#Shelf:birds'])(
  '%s is a route, of a link or a seed',
  (route) => {
    expect(found(link(route) + SCRIPT)).toEqual([`/app${route}`]);
    expect(normalise(`${SITE}/app${route}`)).toBe(`${SITE}/app${route}`);
  },
);

test.each([
  ['a word', link('#birds') + SCRIPT],
  ['a footnote', link('#fn:1') + SCRIPT],
  ['the id of an element', `${link('#tag/鸟')}<h2 id="tag/鸟">Birds</h2>${SCRIPT}`],
  ['spelled as the ids of the page are', `${link('#model/bird')}<h2 id="tag/fish">Fish</h2>${SCRIPT}`],
  ['the name of an anchor', `${link('#a=b')}<a name="a=b"></a>${SCRIPT}`],
  ['on a page with no script', link('#view=birds')],
  ['a text to highlight', link('#:~:text=birds') + SCRIPT],
  ['a time in a recording', link('#t=90') + SCRIPT],
])('a fragment that is %s stays a place in the page', (_name, html) => {
  expect(found(html)).toEqual(['/app']);
});

test('a link to another document keeps only a route with parameters', () => {
  const hrefs = ['/shop.html#view=birds', '/api#tag/birds', '/guide.pdf#page=3', '/shop#utm_source=app'];
  expect(found(hrefs.map(link).join(''))).toEqual(['/shop.html#view=birds', '/api', '/guide.pdf', '/shop']);
});

test('embedded documents are links, and embedded pictures and players are not', () => {
  const html = `<embed src=/a.pdf#toolbar=0><object data=/b></object><object data=/logo.svg></object><embed src=/song type=audio/mpeg>`;
  expect(found(html)).toEqual(['/a.pdf', '/b']);
});

test('translations are links, and feeds and other style sheets are not', () => {
  const html = `<link rel=alternate hreflang=zh href=/zh/><link rel=alternate type=application/rss+xml href=/feed>
    <link rel="alternate stylesheet" href=/dark.css>`;
  expect(found(html)).toEqual(['/zh/']);
});

test.each([
  ['a hidden page number', '<input type=hidden name=page value=2><button>Next</button>', ['/app?page=2']],
  [
    'a button for each page',
    '<input type=hidden name=q value=tea><button name=p value=2>2</button><button name=p value=3>下一页</button>',
    ['/app?q=tea&p=2', '/app?q=tea&p=3'],
  ],
  ['a button that is switched off', '<input type=hidden name=page value=9><button disabled>Next</button>', []],
  ['a button that turns no page', '<input type=hidden name=id value=2><button>Reserve</button>', []],
])('a GET form with %s gives the pages that it turns to', (_name, fields, pages) => {
  expect(found(`<form>${fields}</form>`)).toEqual(pages);
  expect(found(`<form method=post>${fields}</form>`)).toEqual([]);
});
