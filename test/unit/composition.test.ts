import { isTag, isText } from 'domhandler';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readHtml } from '../../dist/content/page.js';
import { parseHtml } from '../../dist/extract/parse.js';
import { Composition } from '../../dist/extract/views/composition.js';
import { viewElement, viewText } from '../../dist/extract/views/view.js';

/** A button with the class `pressed` is the control that led to the view. */
function viewOf(body: string) {
  const cause = { controls: [], ancestors: [] };
  const convert = (node) => {
    if (isText(node)) return viewText(node.data);
    const view = viewElement(node.name, node.attribs, node.children.map(convert));
    if (node.attribs.class === 'pressed') cause.controls.push(view);
    if (node.attribs.class === 'pressed' || view.children.some((child) => cause.ancestors.includes(child)))
      cause.ancestors.push(view);
    return view;
  };
  return { root: convert(parseHtml(`<body>${body}`).children.find(isTag)), cause };
}

function composed([first, ...later]: string[], isScroll = false) {
  const composition = new Composition(viewOf(first).root);
  for (const { root, cause } of later.map(viewOf)) composition.add(root, { ...cause, isScroll }).keep();
  return composition.html();
}

const textOf = (html: string) => readHtml({ html, url: 'http://a.test/', encoding: 'utf-8' }).content.text;
const lines = (views: string[], isScroll = false) => textOf(composed(views, isScroll)).replaceAll('\n', '|');
const NEXT = '<button class=pressed>Next</button>';
const card = (name: string) => `<div class=card><h3>${name}</h3><p>$5</p><p>Sold out</p></div>`;
const cards = (...names: string[]) => `<div>${names.map(card).join(' ')}</div>`;
const shown = (...names: string[]) => names.map((name) => `${name}|$5|Sold out`).join('|');

test.each([
  [
    "a pager's rows follow those they replaced, each with all its lines",
    [cards('A', 'B'), cards('C', 'D'), cards('E')].map((rows) => `<h1>Shop</h1>${rows}${NEXT}`),
    `Shop|${shown('A', 'B', 'C', 'D', 'E')}|Next`,
  ],
  [
    'a filter adds only the rows that are new',
    [cards('A', 'B', 'C'), cards('D', 'B'), cards('A'), cards('C', 'D', 'E')].map((rows) => NEXT + rows),
    `Next|${shown('A', 'B', 'C', 'D', 'E')}`,
  ],
  ['one card at a time is repeated whole', [card('A') + NEXT, card('B') + NEXT], `${shown('A', 'B')}|Next`],
  [
    'records with no element around them keep their fields',
    ['AB', 'CD'].map(
      (pair) => `<h1>Shop</h1>${[...pair].map((name) => `<h3>${name}</h3><p>$5</p><p>Sold out</p>`).join('')}${NEXT}`,
    ),
    `Shop|${shown('A', 'B', 'C', 'D')}|Next`,
  ],
  [
    'rows that look alike in a growing list stay two',
    [cards('A', 'B') + NEXT, cards('A', 'B', 'B', 'C')],
    `${shown('A', 'B', 'B', 'C')}|Next`,
  ],
  [
    'sections that unfold together each stay one',
    [(name: string) => `<b>More on ${name}</b>`, (name: string) => `<p>${name.repeat(60)}</p>`].map(
      (body) =>
        `${NEXT}<div>${['a', 'b'].map((name) => `<section><h2>${name}</h2>${body(name)}</section>`).join('')}</div>`,
    ),
    `Next|a|More on a|${'a'.repeat(60)}|b|More on b|${'b'.repeat(60)}`,
  ],
  [
    'a table keeps one head, and its rows their cells',
    ['<tr><td>a<td>1<tr><td>b<td>1', '<tr><td>c<td>1<tr><td>d<td>2'].map(
      (rows, n) => `<div><p>Page ${n}</p><table><thead><tr><th>Name<th>N<tbody>${rows}</table></div>${NEXT}`,
    ),
    'Page 0|Page 1|Name N|a 1|b 1|c 1|d 2|Next',
  ],
  [
    'two panels that say the same each stand under their heading',
    [
      '<section><h2>A</h2><button>Show</button><div></div></section><section><h2>B</h2><button>Show</button><div></div></section>',
      '<section><h2>A</h2><button class=pressed>Hide</button><div>None</div></section><section><h2>B</h2><button>Show</button><div></div></section>',
      '<section><h2>A</h2><button>Show</button><div></div></section><section><h2>B</h2><button class=pressed>Hide</button><div>None</div></section>',
    ].map((html) => html.replaceAll('<button>', '<button class="pressed not">')),
    'A|Show|None|B|Show|None',
  ],
  [
    'text that replaces text has a line of its own',
    [`${NEXT}<p>one</p>two`, `${NEXT}<p>one</p>three`],
    'Next|one|two|three',
  ],
  [
    'a tab that comes back is no repeat',
    ['one', 'two', 'one'].map((text) => `${NEXT}<div>${text}</div>`),
    'Next|one|two',
  ],
  [
    'a tab that ceases to be a link keeps one label',
    [
      '<p><b>All</b> <b><a href="javascript:show(2)">Static</a></b></p>',
      '<p><b><a href="javascript:show(1)">All</a></b> <b>Static</b></p>',
    ],
    'All Static',
  ],
  [
    'a bullet that moves to the chosen entry, or an arrow that turns, repeats no entry',
    [
      '<p><a><i>•</i>All</a> <a><i></i>Pages</a></p><div><b>▼</b>Guides</div>',
      '<p><a><i></i>All</a> <a><i>•</i>Pages</a></p><div><b>►</b>Guides</div>',
    ],
    '•All Pages|▼Guides',
  ],
  [
    'code that is highlighted later stays one block',
    ['<pre>let a = 1</pre>', '<pre><b>let</b> a = <i>1</i></pre>'],
    'let a = 1',
  ],
  [
    'a sentence that grows keeps its spaces',
    [`<p>Start <b>here</b></p>${NEXT}`, `<p>Start <b>here</b> <i>and</i> <i>go</i></p>${NEXT}`],
    'Start here and go|Next',
  ],
])('%s', (_, views, expected) => expect(lines(views)).toBe(expected));

test('a list that recycles its rows gives each once, in order', () => {
  const window = (from: number) =>
    `<div>${[0, 1, 2, 3].map((n) => `<div>Line ${from + n}</div>`).join('')}</div><p>End`;
  expect(lines([2, 0, 2, 4, 7, 0, 7].map(window), true)).toBe(
    `${Array.from({ length: 11 }, (_, n) => `Line ${n}`).join('|')}|End`,
  );
});

test('a view that is not kept adds nothing, until it is shown again and kept', () => {
  const composition = new Composition(viewOf('<p>a</p>').root);
  expect(textOf(composition.add(viewOf('<p>a</p><div>b</div>').root).html)).toBe('b');
  composition.add(viewOf('<p>a</p><h2>c</h2>').root).keep();
  expect(textOf(composition.html())).toBe('a\nc');
  composition.add(viewOf('<p>a</p><div>b</div>').root).keep();
  expect(textOf(composition.html()).split('\n').sort()).toEqual(['a', 'b', 'c']);
});

test('text stays text in the composed HTML', () => {
  const html = composed(['<p>a</p>', `<p>a</p><p title='"><b>'>&lt;script>&amp;amp;</p>`]);
  expect(html).toContain('<p title="&quot;&gt;&lt;b&gt;">&lt;script&gt;&amp;amp;</p>');
});

test('of boxes that look alike, the one that was opened has the panel', () => {
  const boxes = (...panels: string[]) =>
    panels.map((panel) => `<div><button>More</button><p>${panel}</p></div>`).join('');
  expect(lines([boxes('', '', ''), boxes('One', '', ''), boxes('One', '', 'Three')])).toBe('More|One|More|More|Three');
});

test('whatever the views, no word of any is lost, and a view that repeats the last adds nothing', () => {
  const { tree } = fc.letrec((tie) => ({
    tree: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom('ash ', 'elm ', 'oak ', 'yew ', 'fir ', ' '),
      fc
        .tuple(
          fc.constantFrom('div', 'div class=a', 'section', 'ul', 'span', 'b class=pressed'),
          fc.array(tie('tree'), { maxLength: 4 }),
        )
        .map(([tag, children]) => `<${tag}>${children.join('')}</${tag.split(' ')[0]}>`),
    ),
  }));
  const words = (html: string) => textOf(html.replace(/<b class=pressed>.*<\/b>/, '')).match(/\w+/g) ?? [];
  fc.assert(
    fc.property(fc.array(tree, { minLength: 2, maxLength: 5 }), fc.boolean(), (views, isScroll) => {
      const html = composed(views, isScroll);
      expect(words(html)).toEqual(expect.arrayContaining(views.flatMap(words)));
      expect(composed([...views, views.at(-1)], isScroll)).toBe(html);
    }),
    { seed: 13, numRuns: 200 },
  );
});
