import fc from 'fast-check';
import { expect, test } from 'vitest';
import { expressionOf, type Phrase, parseLoosely, parseQuery } from '../../dist/query/search/query.js';
import { snippetOf } from '../../dist/query/search/snippet.js';
import { openSqlite } from '../../dist/store/sqlite.js';
import { fold, foldRun, indexText, pairTokens, piecesOf, wordToken } from '../../dist/text/search-tokens.js';

fc.configureGlobal({ seed: 25, numRuns: 200 });
const wordsOf = (phrases: Phrase[]) => phrases.map(({ pieces }) => pieces.map(({ text }) => text).join(' '));
const marked = (text: string, query: string) => {
  const { snippet, highlights } = snippetOf(text, parseQuery(query));
  return highlights.map(([start, end]) => snippet.slice(start, end));
};
const anyText = fc
  .array(
    fc.oneof(
      fc.string({ unit: 'binary', maxLength: 4 }),
      fc.constantFrom('"', '*', ' ', 'NEAR', '水獭', '獺', 'c++', ':', '('),
    ),
  )
  .map((parts) => parts.join(''));

test('a token has no case, accent, width or English ending', () => {
  expect(['Café', 'STRASSE', 'Straße', 'ＡＢＣ', 'C++', 'C#'].map(fold)).toEqual([
    'cafe',
    'strasse',
    'strasse',
    'abc',
    'cplusplus',
    'csharp',
  ]);
  expect(wordToken('Migrating')).toBe(wordToken('migrates'));
});

test('unspaced text is indexed as overlapping pairs, traditional as simplified', () => {
  expect(pairTokens('網絡爬蟲')).toEqual(['网络', '络爬', '爬虫', '虫']);
  expect(indexText('用Node抓取')).toBe('用 node 抓取 取');
});

test('folding keeps the length of a run, so that highlights keep their places', () => {
  fc.assert(
    fc.property(anyText, (text) =>
      [...piecesOf(text)].every((piece) => foldRun(piece.text).length === piece.text.length),
    ),
  );
});

test('ASCII text gives the same tokens alone as beside other text', () => {
  fc.assert(
    fc.property(fc.string(), (text) => void expect(`${indexText(text)} e`.trim()).toBe(indexText(`${text} é`))),
  );
});

test.each([
  ['otter  holt', ['otter', 'holt']],
  ['"river bank" node.js', ['river bank', 'node js']],
  [`otter's "holt`, ['otter', 'holt']],
  ['安装Node，“向量 空间”', ['安装', 'Node', '向量 空间']],
  ['* - ()', []],
])('the query %s asks for %j', (query, phrases) => {
  expect(wordsOf(parseQuery(query))).toEqual(phrases);
});

test('a star makes a prefix of two letters or more', () => {
  expect(parseQuery('ott* o*').map((phrase) => expressionOf(phrase))).toEqual(['"ott"*', '"o"']);
});

test('a loose query drops stop words and cuts Chinese into words, unless it has quotes', () => {
  expect(wordsOf(parseLoosely('where do otters sleep?'))).toEqual(['otters', 'sleep']);
  expect(wordsOf(parseLoosely('如何安装软件'))).toEqual(['安装', '软件']);
  expect(wordsOf(parseLoosely('how "to be"'))).toEqual(['how', 'to be']);
});

test('any text is a valid query, and any stretch of Chinese finds its page', () => {
  const page = '水獭在河岸的树根下筑巢';
  const db = openSqlite(':memory:').exec("CREATE VIRTUAL TABLE pages USING fts5(body, tokenize = 'ascii')");
  db.prepare('INSERT INTO pages VALUES (?)').run(indexText(page));
  const finds = (query: string) =>
    parseQuery(query).map((phrase) => db.prepare('SELECT count(*) FROM pages(?)').pluck().get(expressionOf(phrase)));
  fc.assert(fc.property(anyText, (query) => finds(query).every((count) => count === 0 || count === 1)));
  fc.assert(
    fc.property(
      fc.nat(10),
      fc.nat(10),
      (start, more) => void expect(finds(page.slice(start, start + more + 1))).toEqual([1]),
    ),
  );
  expect(finds('河根')).toEqual([0]);
});

test('a snippet marks the words as the page spells them', () => {
  expect(marked('Otters migrated to the Café.', 'otter migr* cafe')).toEqual(['Otters', 'migrated', 'Café']);
  expect(marked('這是網絡爬蟲。', '网络 爬虫')).toEqual(['網絡爬蟲']);
});

test('a snippet is taken from where the most words of the query stand together', () => {
  const gap = 'and so on '.repeat(40);
  const { snippet } = snippetOf(`otter ${gap} holt ${gap} an otter in its holt ${gap}`, parseQuery('otter holt'));
  expect(snippet).toMatch(/^….*an otter in its holt.*…$/);
});

test('a snippet cuts no character in two', () => {
  fc.assert(
    fc.property(fc.nat(120), (length) =>
      snippetOf(`${'🦦'.repeat(length)}otter${'🦦'.repeat(200)}`, parseQuery('otter')).snippet.isWellFormed(),
    ),
  );
});
