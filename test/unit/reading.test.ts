import { expect, test } from 'vitest';
import { readHtml } from '../../dist/content/page.js';
import { standalone, withFrames } from '../../dist/extract/frames.js';

const read = (html: string, fields = {}) =>
  readHtml({ html, url: 'http://a.test/', encoding: 'utf-8' }, { fields }).content;

test.each([
  ['raised and lowered figures stay apart', '10<sup>6</sup> l, $24<sup>95</sup>, H<sub>2</sub>O', '10⁶ l, $24⁹⁵, H₂O'],
  [
    'raised letters are marked, unless they end a word',
    '2<sup>n+1</sup> x<sub>i</sub> 1<sup>st</sup> a<sup>[1]</sup>',
    '2^(n+1) x_i 1st a[1]',
  ],
  [
    'MathML is TeX',
    '<math><mn>2</mn><mfrac><mn>3</mn><mn>4</mn></mfrac><mo>+</mo><msqrt><msup><mi>x</mi><mn>2</mn></msup></msqrt></math>',
    '$2\\frac{3}{4}+\\sqrt{x^{2}}$',
  ],
  [
    'a typeset formula is read once',
    '<span class="MathJax_Preview">x2</span><span class="MathJax">x2</span><script type="math/tex">x^2</script>',
    '$x^2$',
  ],
  [
    'a form shows its values, and never a password',
    `<form><p>Name: <input value="Trowel"><p>Shelf: <select><option>Attic<option selected>Cellar</select>
    <p><input type=checkbox checked>Sold<input type=password value=hush><input type=hidden value=hush></form>`,
    'Name: Trowel\nShelf: Cellar\n☑ Sold',
  ],
  [
    'an old price stays apart from the new one',
    '<p><span>$30</span><span>$20</span><p><del>15</del><ins>12</ins><p><s>30元</s><b>20元</b>',
    '$30 $20\n15 12\n30元 20元',
  ],
  [
    'a correction, a highlighted digit and code stay whole',
    '<p>colo<del>u</del>r 1<b>0</b>0<pre><span>2</span><span>$1</span></pre>',
    'colour 100\n2$1',
  ],
  [
    'a reading follows its whole word',
    '<ruby>水<rp>(</rp><rt>shuǐ</rt><rp>)</rp></ruby><ruby>獭<rt>tǎ</rt></ruby>在<ruby>河<rt>hé</rt>边<rt>biān</rt></ruby>',
    '水獭(shuǐ tǎ)在河边(hé biān)',
  ],
  ['a box that is styled as inline does not end the line', 'Bo<div style="display: inline">at</div>', 'Boat'],
  [
    'line breaks count only where they are shown',
    '<p style="white-space: pre-line">Rose\nLane</p><p>Rose\nLane</p>',
    'Rose\nLane\nRose Lane',
  ],
  ['a hidden variant does not spoil the word that it touches', '<span hidden>Command</span>Ctrl+C', 'Ctrl+C'],
  [
    'folded text stays',
    'Intro<span hidden>and all the rest of this long story</span> <span hidden>too</span>',
    'Intro and all the rest of this long story too',
  ],
])('%s', (_, html, text) => expect(read(html).text).toBe(text));

test('a class named "menu" makes a menu only of links', () => {
  const html =
    '<div class="menu"><a href="/a">Home</a> | <a href="/b">Book</a></div><div class="menu"><p>Trout, 14 crowns</div><p>Open daily';
  expect(read(html).mainText).toBe('Trout, 14 crowns\nOpen daily');
});

test("a frame's body stands where the frame is, with its own addresses and none of its metadata", () => {
  const inner =
    '<title>Inner</title><body><main><p class="x">"In" stock <a href="b">b</a></main><meta name="robots" content="noindex">';
  const html = withFrames('<p class="x">In stock</p><iframe data-dowser-frame="f"></iframe><p>End', () =>
    standalone(inner, { url: 'http://b.test/a/', encoding: 'utf-8' }),
  );
  expect(read(html, { x: '.x' })).toMatchObject({
    title: '',
    robots: [],
    mainText: 'In stock\n"In" stock b\nEnd',
    links: [{ url: 'http://b.test/a/b' }],
    fields: { x: ['In stock', '"In" stock b'] },
  });
});

test("fields reach into shadow roots, and still find a host's own children and a script's text", () => {
  const html =
    '<x-a><template shadowrootmode="open"><i>in</i><slot></slot></template><b>10<sup>3</sup></b></x-a><script id="d">[1]</script>';
  expect(read(html, { i: 'i', b: 'x-a > b', d: '#d' }).fields).toEqual({ i: 'in', b: '10³', d: '[1]' });
});
