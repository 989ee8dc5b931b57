import fc from 'fast-check';
import { expect, test } from 'vitest';
import { convertPage } from '../../dist/export/markdown/convert.js';
import { browserPage } from '../outputs/browser.js';
import { crawlSite } from '../rig/dowser.js';
import { anchors, numbered, prose, serve } from '../rig/site.js';
import { missingWords, textOfMarkdown } from '../rig/visible-words.js';

const STYLE = `<style>.block { display: block } .flex { display: flex } .grid { display: grid } .gone { display: none }
  .column { display: flex; flex-direction: column } .box { display: inline-block } .float { float: left }</style>`;
const wrap = ([tag, children]: [string, string[]]) => `<${tag}>${children.join('')}</${tag.split(' ')[0]}>`;
const styled = (tag: string, ...names: string[]) => names.map((name) => `${tag} class=${name}`);

const { blocks } = fc.letrec((tie) => ({
  inline: fc.oneof(
    { maxDepth: 3 },
    // Each @ becomes a word of its own.
    fc.constantFrom(
      '@',
      '@',
      ' @',
      '@ ',
      '@ @',
      '图表',
      '<br>',
      '<sup>2</sup>',
      '<span class=gone>x</span>',
      '<i hidden>y</i>',
    ),
    fc
      .tuple(
        fc.constantFrom(
          'span',
          'b',
          'em',
          'x-part',
          'span aria-hidden=true',
          ...styled('span', 'block', 'box', 'float'),
          'b class=block',
        ),
        fc.array(tie('inline'), { minLength: 1, maxLength: 3 }),
      )
      .map(wrap),
    fc.constantFrom('<a href="#a">@</a>', '<a class=block href="#b">@</a>', '<code>@</code>', '<label>@</label>'),
  ),
  block: fc.oneof(
    fc
      .tuple(
        fc.constantFrom('p', 'h2', 'blockquote', 'div', 'center', ...styled('div', 'flex', 'grid', 'column', 'menu')),
        fc.array(tie('inline'), { minLength: 1, maxLength: 5 }),
      )
      .map(wrap),
    fc
      .tuple(
        fc.constantFrom('<ul><li>%<li>%</ul>', '<table><tr><th>%<th>%<tr><td>%<td>%</table>', '<dl><dt>%<dd>%</dl>'),
        fc.array(tie('inline'), { minLength: 1, maxLength: 3 }),
      )
      .map(([frame, parts]) => frame.replaceAll('%', parts.join(''))),
    fc.constant('<pre><span class=block>@ <b>@</b></span><span class=block>@</span></pre>'),
  ),
  blocks: fc.array(tie('block'), { minLength: 30, maxLength: 30 }),
}));

test("the words that Chromium shows are in the text, and the main content's in the Markdown, in order and apart", async () => {
  let count = 0;
  const pages = fc.sample(blocks, { seed: 13, numRuns: 20 }).map((each: string[]) => {
    const main = each.join('').replace(/@/g, () => prose(count++, 1));
    return `<!doctype html>${STYLE}<nav><span class=block>Home</span><span>Shop</span></nav><main>${main}</main>`;
  });
  const paths = numbered('/page', pages.length);
  const site = await serve({ '/': anchors(paths), ...Object.fromEntries(paths.map((path, n) => [path, pages[n]])) });
  const { at } = await crawlSite(site, { render: 'always' });
  const tab = await browserPage();
  for (const [n, path] of paths.entries()) {
    await tab.setContent(pages[n]);
    const [all, main] = [await tab.innerText('body'), await tab.innerText('main')];
    expect(main.length).toBeGreaterThan(300);
    expect.soft(missingWords(all, at(path).text), `text of ${path}`).toEqual([]);
    const { markdown } = convertPage({ ...at(path), nameFor: String });
    expect.soft(missingWords(main, textOfMarkdown(markdown)), `Markdown of ${path}`).toEqual([]);
  }
});

test('the comparison notices words that are lost, run together or out of order', () => {
  expect(missingWords('a b c d', 'x a b c y d')).toEqual([]);
  expect(missingWords('a b c d', 'a bc d')).toEqual(['b', 'c']);
  expect(missingWords('a b c', 'a c b')).toEqual(['c']);
});
