import fc from 'fast-check';
import { expect, test } from 'vitest';
import { chunksOf } from '../../dist/export/chunks/split.js';
import { tokensIn } from '../../dist/export/chunks.js';
import { numbered, prose } from '../rig/site.js';

const split = (markdown: string, tokens: number) => [...chunksOf(markdown, tokens, tokensIn)];
const textsOf = (markdown: string, tokens: number) => split(markdown, tokens).map(({ text }) => text);
const fenced = (lines: string[]) => ['```js', ...lines, '```'].join('\n');
const HEAD = '| Name | Count |\n| --- | --- |';

test('a chunk ends at a heading, and names the headings above it as plain text', () => {
  const markdown = `Intro\n\n# Rivers\n\n## The \`weir\` [pool](http://a.test/) \\[1\\]\n\nDeep\n\n${fenced(['# no heading'])}\n\n### Empty\n\n## Locks\n\nSlow`;
  expect(split(markdown, 500).map(({ headings, text }) => [headings.join(' > '), text.split('\n').at(-1)])).toEqual([
    ['', 'Intro'],
    ['Rivers > The weir pool [1]', '```'],
    ['Rivers > The weir pool [1] > Empty', '### Empty'],
    ['Rivers > Locks', 'Slow'],
  ]);
});

test('a long paragraph splits between sentences, in Chinese too', () => {
  for (const sentence of ['The otter is 1.2 m long, with its tail. ', '他说：“水獭在河岸筑巢，夜里捕鱼。”']) {
    const texts = textsOf(`# Otters\n\n${sentence.repeat(20)}`, 60);
    expect(texts.length).toBeGreaterThan(3);
    for (const text of texts) expect(text.replace('# Otters\n\n', '').replaceAll(sentence.trim(), '').trim()).toBe('');
    expect(texts[0]).toContain(sentence.trim());
  }
});

test('each part of a long code block has its fences, and each part of a table its head', () => {
  const lines = numbered('  count += ', 40);
  const code = textsOf(fenced(lines), 50);
  for (const text of code) expect(text).toMatch(/^```js\n( {2}count \+= \d+\n)+```$/);
  expect(code.flatMap((text) => text.split('\n').slice(1, -1))).toEqual(lines);
  const rows = numbered('| otter | ', 40).map((row) => `${row} |`);
  const table = textsOf([HEAD, ...rows].join('\n'), 50);
  for (const text of table) expect(text.startsWith(`${HEAD}\n`)).toBe(true);
  expect(table.flatMap((text) => text.split('\n').slice(2))).toEqual(rows);
});

test('a heading stays with the first part of what follows it', () => {
  expect(textsOf(`# Counting otters\n\n${fenced(numbered('count += ', 40))}`, 50)[0]).toContain('count += 0');
});

test('a code block within a long list stays whole', () => {
  const code = fenced(numbered('step', 6)).replaceAll('\n', '\n  ');
  const list = numbered('item', 6).map((name) => `- ${prose(name, 10)}\n\n  ${code}`);
  expect(textsOf(list.join('\n'), 60).filter((text) => text.includes(code))).toHaveLength(6);
});

test("the tokenizer's special tokens count as text", () => {
  expect(split('<|endoftext|>', 50)).toMatchObject([{ text: '<|endoftext|>', tokens: 7 }]);
});

test('no chunk is too large, a block that fits is whole, and nothing is lost', () => {
  const word = fc.constantFrom('otter', 'swims.', '水獭。', '🦦', 'a,', '\\*', 'x'.repeat(150), '`b`');
  const line = fc.array(word, { minLength: 1, maxLength: 30 }).map((words) => words.join(' '));
  const lines = fc.array(line, { minLength: 1, maxLength: 6 });
  const block = fc.oneof(
    line,
    line.map((text) => `## ${text}`),
    lines.map(fenced),
    lines.map((rows) => [HEAD, ...rows.map((text) => `| ${text} | 1 |`)].join('\n')),
    lines.map((items) => items.map((text) => `> - ${text}`).join('\n')),
  );
  const bare = (text: string) => text.replace(/```js|```|\| Name \| Count \||\| --- \| --- \||\s/g, '');
  const property = fc.property(fc.array(block, { maxLength: 6 }), fc.integer({ min: 20, max: 200 }), (blocks, most) => {
    const chunks = split(blocks.join('\n\n'), most);
    for (const { text, tokens } of chunks) {
      expect(tokensIn(text)).toBe(tokens);
      expect(tokens).toBeLessThanOrEqual(most);
      expect(text.isWellFormed()).toBe(true);
    }
    for (const each of blocks.filter((text) => tokensIn(text) <= most))
      expect(chunks.some(({ text }) => text.includes(each))).toBe(true);
    expect(bare(chunks.map(({ text }) => text).join('\n'))).toBe(bare(blocks.join('\n')));
  });
  fc.assert(property, { seed: 18, numRuns: 150 });
});
