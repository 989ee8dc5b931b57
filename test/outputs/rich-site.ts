// One page that gets its look in every way that a copy must keep.
import iconv from 'iconv-lite';
import { js, movedTo, type Route } from '../rig/site.js';
import { FONT } from './font.js';

const svg = (body: string) => ({
  type: 'image/svg+xml',
  body: `<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40">${body}</svg>`,
});
const disc = (colour: string) => svg(`<circle cx="20" cy="20" r="18" fill="${colour}"/>`);
const css = (body: string | Uint8Array) => ({ type: 'text/css', body });

const SCRIPT =
  js(`const sheetOf = (text) => { const sheet = new CSSStyleSheet(); sheet.replaceSync(text); return sheet };
  document.head.appendChild(document.createElement('style')).sheet.insertRule('h1 { font-size: 41px }');
  document.adoptedStyleSheets = [sheetOf('h1 { background: url(/img/green.svg) }')];
  customElements.define('x-card', class extends HTMLElement { constructor() { super();
    const root = this.attachShadow({ mode: 'closed' });
    root.adoptedStyleSheets = [sheetOf('b { color: purple }')];
    root.innerHTML = '<b>in a shadow root</b>' } });
  document.querySelector('canvas').getContext('2d').fillRect(5, 5, 20, 20);
  document.querySelector('input').value = 'typed';
  document.styleSheets[1].insertRule('h1::after { content: url(../img/red.svg) }');
  document.fonts.add(new FontFace('made', 'url(/css/parts/own.ttf)'));
  document.querySelector('x-card').style.fontFamily = 'made';
  document.body.append('added once');`);

/** A copy's frame is of another origin and gets its own layer, which is drawn alike only if opaque and within one tile. */
const WITHIN_ONE_TILE = 'position: absolute; left: 520px; top: 300px';

export const RICH_SITE: Record<string, Route> = {
  '/': `<!doctype html><html lang=zh><title>Rich</title><link rel=stylesheet href=/css/main.css crossorigin>
    <link rel=stylesheet href=/css/changed.css><link rel=stylesheet href=/css/gbk.css><link rel=stylesheet href=/css/print.css media=print>
    <link rel="alternate stylesheet" title=other href=/css/print.css><style>x-card:not(:defined) { display: none }
    @media (hover) { h1 { color: navy } }</style>
    <h1 onclick="alert(1)">A rich page</h1><p class=named>水獭 <a href="javascript:void 0">a link</a></p><x-card></x-card>
    <div class=masked></div><img src=/moved.svg><img srcset="/img/red.svg 1x, /img/dense.svg 2x">
    <picture><source media="(min-width: 600px)" srcset=/img/green.svg><img src=/img/red.svg></picture>
    <img src=/lost.png alt="" width=0><svg width=40 height=40><use href="/img/sprite.svg#box"/></svg>
    <object data=/img/red.svg></object><canvas width=40 height=40></canvas><input>
    <iframe src=/frame/ style="${WITHIN_ONE_TILE}"></iframe>
    <noscript>scripts are off</noscript>${SCRIPT}`,
  '/frame/':
    '<!doctype html><link rel=stylesheet href=../css/main.css><body bgcolor=white><p class=named>framed <img src=../img/red.svg>',
  '/css/main.css': css(`@import "parts/fonts.css"; .masked { --icon: url(../img/red.svg); mask: var(--icon);
    width: 40px; height: 40px; background: teal } ${'/* a sheet too large to be written into each page */'.repeat(100)}`),
  '/css/parts/fonts.css': css(`@import url(../main.css); @font-face { font-family: own; src: url(own.ttf?v=1#x) }
    .named { font-family: own }`),
  '/css/parts/own.ttf': FONT,
  '/css/gbk.css': css(iconv.encode('@charset "gbk"; .named::after { content: "以鱼为食" }', 'gbk')),
  '/css/changed.css': css('h1 { font-style: italic }'),
  '/css/print.css': css('body { background: black }'),
  '/moved.svg': movedTo('/img/green.svg'),
  '/img/red.svg': disc('red'),
  '/img/green.svg': disc('green'),
  // Chromium takes a denser candidate that it already holds, so nothing else on the page uses this one.
  '/img/dense.svg': disc('orange'),
  '/img/sprite.svg': svg('<symbol id="box" viewBox="0 0 2 2"><rect width="1" height="2" fill="blue"/></symbol>'),
};
