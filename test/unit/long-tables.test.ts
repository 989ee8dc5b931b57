import fc from 'fast-check';
import { expect, test } from 'vitest';
import { convertPage } from '../../dist/export/markdown/convert.js';

const linesOf = (rows: string) =>
  convertPage({
    html: `<p>Before</p><table><caption>Counts</caption><tr><th>A<th>B<th>C${rows}</table>`,
    url: 'http://site.test/',
    nameFor: String,
  }).markdown.split('\n');

test('a long table, which is converted in parts, has the rows that a short one has', () => {
  const content = fc.constantFrom(
    '',
    ' a \n b ',
    '# 1. *x* | y',
    '&lt;b&gt; &amp;amp;',
    '<b></b>',
    '<b>bold</b> <a href=/a>link</a>',
    '<p>one<p>two',
    '<img src=/i.png>',
  );
  const rows = fc
    .tuple(content, content, content, content)
    .map(([a, b, c, d]) => `<tr><td rowspan=2>first<td>${a}<td>${b}<tr><td colspan=2>${c}.<tr><th>${d}<td>last`);
  const property = fc.property(rows, (three) => {
    const short = linesOf(three);
    expect(linesOf(three.repeat(35))).toEqual([...short.slice(0, -3), ...Array(35).fill(short.slice(-3)).flat()]);
  });
  fc.assert(property, { seed: 17, numRuns: 10 });
});
