import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { findAll, textContent } from 'domutils';
import fc from 'fast-check';
import { parseDocument } from 'htmlparser2';
import markdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { convertPage } from '../../dist/export/markdown/convert.js';
import { scratch } from '../rig/dowser.js';
import { doc, prose, text } from '../rig/site.js';
import { crawled } from './stored.js';

const convert = (html: string) => convertPage({ html, url: 'http://site.test/docs/page', nameFor: () => '' }).markdown;
const lines = (...each: string[]) => each.join('\n');

test.each([
  [
    'menus go, and the content stays',
    '<header>Site</header><nav>Menu</nav><main><h1>Title</h1><aside>Note</aside><p>Text</main><footer>Legal</footer>',
    '# Title\n\nNote\n\nText',
  ],
  [
    'prose outside the main element stays, unless it is a banner',
    `<div>Skip</div><div><p>${prose('intro')}</p><main>Text</main></div><div id="cookie-bar">${prose('cookies')}</div>`,
    `${prose('intro')}\n\nText`,
  ],
  [
    'a sidebar within the main element goes',
    '<main><aside><h1><a href="/">Site</a></h1><nav>Menu</nav></aside><p>One</p><br><p>Two<br>three</main>',
    'One\n\nTwo  \nthree',
  ],
  [
    'a box that only holds a zero-width space goes',
    '<p>One</p><div>&#8203;</div><p>T&#8203;wo</p>',
    'One\n\nT\u200bwo',
  ],
  [
    'items have the numbers that a browser gives them',
    '<ol><li>a<li value="7">b<li>c</ol><p>Then</p><ol reversed><li>y<li>z</ol>',
    '1. a\n7. b\n8. c\n\nThen\n\n2. y\n1. z',
  ],
  [
    'a head makes a header',
    '<table><thead><tr><td>A<td>B<tbody><tr><td>a<td>b</table>',
    '| A | B |\n| --- | --- |\n| a | b |',
  ],
  [
    'a page in a form, folded text and a closed tab are content',
    '<form><details><summary>Why</summary>Because</details><div role=tabpanel hidden>Tab two</div><button>GET</button>/a</form>',
    'Why\n\nBecause\n\nTab two\n\nGET /a',
  ],
  [
    'permalinks and hidden variants go',
    '<h2>Use<a href="#use">¶</a></h2><h3><a href="#x">Keys</a></h3><span hidden>Command</span>Ctrl+C',
    '## Use\n\n### Keys\n\nCtrl+C',
  ],
  [
    'addresses are absolute, and none runs a script',
    '<a href="../a (1)">a</a> <a href="#b">b</a> <a href="javascript:go()">c</a> <img data-src="d.png" alt="d">',
    '[a](http://site.test/a%20\\(1\\)) [b](http://site.test/docs/page#b) c ![d](http://site.test/docs/d.png)',
  ],
  [
    'a card is linked by its first line',
    '<a href="/a"><h2>Card</h2><p>Text</p></a>',
    '## [Card](http://site.test/a)\n\nText',
  ],
  [
    'code keeps its indentation and its own fences',
    '<pre><code class="hljs language-md">  a &lt;b>\n   ```\n\n\n</code><button>Copy</button></pre>',
    '````md\n  a <b>\n   ```\n````',
  ],
  [
    'code loses its line numbers, and takes its language from a wrapper',
    `<div class="highlight-python"><table><tr><td class="linenos"><pre>1\n2</pre><td><pre>if a:\n    b</pre></table></div>`,
    '```python\nif a:\n    b\n```',
  ],
  [
    'lines of code may be blocks',
    '<pre data-language="js"><div><span class="lineno">1</span>a</div><div></div><div>b<br></div>c</pre>',
    '```js\na\n\nb\nc\n```',
  ],
  [
    'cells keep their columns',
    `<table><caption>Keys</caption><tr><th>A<th colspan=2>B<tr><td rowspan=2><h3>a|b</h3><td><td><p>c<p>d<tr><td><code>e|f</code><td>g</table>`,
    lines('Keys', '', '| A | B |  |', '| --- | --- | --- |', '| a\\|b |  | c<br>d |', '|  | `e\\|f` | g |'),
  ],
  [
    'a table with code of several lines is written as records, so that the code keeps its lines',
    '<table><thead><tr><td>Code<td>Example<tbody><tr><td>200<td><pre>{\n  "ok": true\n}</pre></table>',
    '**Code:** 200\n\n**Example:**\n\n```\n{\n  "ok": true\n}\n```',
  ],
  [
    'a table that lays out the page is no table',
    '<table><tr><td><h1>Old</h1><table><tr><td>a<td>b<tr><td>c<td>d</table></table>',
    lines('# Old', '', '|  |  |', '| --- | --- |', '| a | b |', '| c | d |'),
  ],
  ['a nested list may start at 3', '<ul><li>a<ol start=3><li>b</ol></ul>', lines('- a', '', '  3. b')],
  [
    'lists nest and count',
    '<ol start=9><li>a<ul><li>b</ul><li><p>c<pre>d</pre></ol>e',
    lines('9. a', '   - b', '10. c', '', '    ```', '    d', '    ```', '', 'e'),
  ],
  [
    'a formula is its TeX',
    `x<sup>2</sup> <span class="katex"><math><semantics><mi>a</mi><annotation encoding="application/x-tex">\\sqrt{a}</annotation></semantics></math><span>√a</span></span>`,
    'x<sup>2</sup> $\\sqrt{a}$',
  ],
  [
    'MathML is TeX, on its own line where the page sets it so',
    '<p>Add<math display="block"><mfrac><mn>3</mn><mn>4</mn></mfrac></math></p>',
    'Add\n\n$$\\frac{3}{4}$$',
  ],
  [
    'TeX that a script would have typeset is a formula, but not in code',
    '<script src="/mathjax.js"></script><p>\\( a_i \\) <code>\\(b\\)</code>',
    '$a_i$ `\\(b\\)`',
  ],
  [
    'an image is the one that a browser shows',
    `<img alt="a" src="data:," srcset="a,4.jpg 400w, a,9.jpg 900w"><picture><source srcset="b.avif"><img alt="b"></picture>
    <img alt="c" src="c.png" srcset="c1.png 1x, c2.png 2x" data-dowser-src="c1.png">`,
    '![a](http://site.test/docs/a,9.jpg)![b](http://site.test/docs/b.avif) ![c](http://site.test/docs/c1.png)',
  ],
  [
    'copy buttons go, whatever they are made of, and words about copying stay',
    `<pre>a</pre><button class="copybtn"><svg><title>Copy to clipboard</title></svg><img alt="Copy" src="c.svg"></button>
    <span class="copybutton" title="Hide the prompts">&gt;&gt;&gt;</span><a class="copybtn"><img src="c.svg"></a>
    <p class="copy">Copy the file</p><button class="copy">npm i</button>`,
    '```\na\n```\n\nCopy the file\n\nnpm i',
  ],
  [
    'words that an animation split stay, once',
    '<h2><span class="sr-only">By hand</span><span aria-hidden="true">By</span> <span aria-hidden="true">hand</span></h2>',
    '## By hand',
  ],
  [
    "a restaurant's menu stays, and a site's goes",
    '<div class="menu"><a href="/">Home</a></div><div class="menu"><h2>Supper</h2><p>Trout, 14 crowns</div>',
    '## Supper\n\nTrout, 14 crowns',
  ],
  [
    "the page's own table of contents goes, and one of other pages stays",
    '<div class="toc">On this page<a href="#a">A</a></div><div class="toc"><a href="/b">B</a></div><a href="#">Back to top</a>',
    '[B](http://site.test/b)',
  ],
  [
    'shadow roots are read with their slots',
    '<x-card><template shadowrootmode="open"><h2><slot name="t"></slot></h2><slot></slot></template>Body<i slot="t">Head</i></x-card>',
    '## *Head*\n\nBody',
  ],
  [
    'Chinese gains no spaces or stray marks',
    '<p>在<b>「选项」</b>中<b>选择</b><a href="/a">图表</a>。',
    '在「选项」中**选择**[图表](http://site.test/a)。',
  ],
])('%s', (_, html, markdown) => expect(convert(html)).toBe(markdown));

test("whatever a page's text holds, a Markdown reader shows that text", () => {
  const pieces = [...'\\`*_[]()<>&#!|~-+=.:1a中 ', '<script>', '&amp;', '](x)', '1. ', '```', '---'];
  const words = fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 5 }).map((each) => each.join(''));
  const inline = fc
    .tuple(fc.constantFrom('span', 'span', 'b', 'i', 'del', 'code', 'a href=/a', 'br'), words)
    .map(([tag, text]) => `<${tag}>${text.replaceAll('&', '&amp;').replaceAll('<', '&lt;')}</${tag.split(' ')[0]}>`);
  const block = fc
    .tuple(
      fc.constantFrom(
        '<p>@</p>',
        '<h2>@</h2>',
        '<ul><li>@</ul>',
        '<blockquote>@</blockquote>',
        '<pre>@</pre>',
        '<table><tr><th>@<td>@</table>',
      ),
      fc.array(inline, { minLength: 1, maxLength: 4 }),
    )
    .map(([frame, parts]) => frame.replaceAll('@', () => parts.join('')));
  const shown = (html: string) => textContent(parseDocument(html)).replace(/\s/g, '');
  fc.assert(
    fc.property(fc.array(block, { maxLength: 2 }), (blocks) => {
      const rendered = markdownIt({ html: true }).render(convert(blocks.join('')));
      expect(shown(rendered)).toBe(shown(blocks.join('')));
      expect(findAll(({ name }) => name === 'script' || name === 'img', parseDocument(rendered).children)).toEqual([]);
    }),
    { seed: 6, numRuns: 1000 },
  );
});

test('writes a file a page, with front matter', async () => {
  const { stored, site, at } = await crawled({
    '/': doc('no: "yes"', '<a href="/notes.txt">notes</a><a href="/logo">logo</a>'),
    '/notes.txt': text('# not a heading'),
    '/logo': { type: 'image/png', body: 'png' },
  });
  const folder = scratch();
  await stored.export('markdown', folder);
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.md'));
  const [home, notes, ...rest] = names.sort().map((name) => readFileSync(join(folder, name), 'utf8').split(/^---\n/m));
  expect(parse(home?.[1] ?? '')).toMatchObject({ url: site.url(), title: 'no: "yes"', fetchedAt: at('/').fetchedAt });
  expect(notes?.[2]).toBe('\n\\# not a heading\n');
  expect(rest).toEqual([]);
});
