import { expect, test } from 'vitest';
import { rewriteCss } from '../../dist/export/static/css.js';
import { staticPage } from '../../dist/export/static/page.js';
import { candidatesOf } from '../../dist/extract/srcset.js';
import { blocksOf } from '../../src/dashboard/web/crawl/changed-words.js';

test.each([
  ['a { background: URL( a\\).png ) }', 'a { background: url("plain a).png") }'],
  [`@import 'a.css' screen; @import url("b.css");`, '@import "sheet a.css" screen; @import url("sheet b.css");'],
  ['a{b:image-set("图.png" 1x type("image/png"))}', 'a{b:image-set("plain 图.png" 1x type("image/png"))}'],
  [
    'a{--i:url(a);mask:url(b);color:red;b:url(lost)}',
    'a{--i:url("guarded a");mask:url("guarded b");color:red;b:url("data:,")}',
  ],
  ['@charset "gbk";x-a:not(:defined){}', 'x-a:not(:nth-child(n)){}'],
])('rewrites the addresses in %s', (css, expected) => {
  expect(rewriteCss(css, (href, use) => (href === 'lost' ? undefined : `${use} ${href}`))).toBe(expected);
});

test('leaves alone the CSS that names no resource', () => {
  const css = `@namespace url(http://www.w3.org/1999/xhtml); /* url(a) */ .defined::after { content: "url(a) 水";
    fill: url("#g"); & b { font: 1em "a.png" } } }} broken {`;
  expect(rewriteCss(css, () => 'changed')).toBe(css);
});

test('reads the candidates of a srcset, whose addresses may hold commas', () => {
  expect(candidatesOf('a,b.png 1x,c.png, d.png 640w')).toEqual([
    { href: 'a,b.png', descriptor: '1x' },
    { href: 'c.png', descriptor: '' },
    { href: 'd.png', descriptor: '640w' },
  ]);
});

test.each([
  '<meta http-equiv=refresh content="0;url=//site.test/"><base href=//site.test><link rel=preconnect href=//site.test>',
  '<a href=//site.test ping=//site.test onclick=run()>a</a><a href="javascript:run()">b</a><form action=//site.test>',
  '<svg><script>run()</script><a xlink:href=//site.test><set to=javascript:run() /></a><image href=//site.test/a /></svg>',
  '<iframe src=//site.test></iframe><iframe srcdoc="<script>run()</script><img src=//site.test/a>"></iframe>',
  '<div><template shadowrootmode=open><img srcset="//site.test/a 2x" onerror=run()></template></div>',
  '<object data=//site.test></object><embed src=//site.test><video poster=//site.test/a><source src=//site.test></video>',
  '<body background=//site.test/a><p style="background: url(//site.test/a)"><style>@import "//site.test/a";</style>',
])('keeps no script and no address of %s', (markup) => {
  expect(staticPage(markup, 'http://site.test/', { resources: () => undefined }).html).not.toMatch(/site\.test|run\(/);
});

test('a sheet cannot end its element, and a page keeps its doctype', () => {
  const body = Buffer.from('a::after { content: "</style><img src=x>" }');
  const doctype = '<!DOCTYPE html PUBLIC "-//W3C//DTD XHTML 1.0 Transitional//EN" "t.dtd">';
  const resources = (url: string) => ({ url, sha256: '0', read: () => body });
  const { html } = staticPage(`${doctype}<link rel=stylesheet href=a.css>`, 'http://site.test/', { resources });
  expect([html.startsWith(doctype), html.match(/<\/style>/g)?.length]).toEqual([true, 1]);
});

test.each([
  [' Prices\n-Tea costs two coins.\n+Tea costs three coins.', ['-two', '+three']],
  ['-水獭喜欢游泳\n+水獭讨厌游泳', ['-喜欢', '+讨厌']],
  ['@@ -1 +1,2 @@\n Prices\n+A new line', []],
])('marks the changed words of %j, and loses none', (diff, expected) => {
  const parts = blocksOf(diff).flatMap(({ sign, parts }) => parts.map((part) => ({ sign, ...part })));
  expect(parts.flatMap(({ sign, text, isChanged }) => (isChanged ? sign + text : []))).toEqual(expected);
  expect(parts.map(({ text }) => text).join('')).toBe(`${diff}\n`);
});
