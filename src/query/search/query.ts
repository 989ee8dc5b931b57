/** From whatever a person types to the phrases that a page must hold. No text is an error. Pure. */
import { foldRun, type Piece, pairTokens, piecesOf, wordToken } from '../../text/search-tokens.js';

export interface Phrase {
  readonly pieces: readonly Piece[];
  /** Its last word may go on, as in `migr*`. */
  readonly isPrefix?: boolean;
}

const MOST_PHRASES = 32;
const MOST_CHARS = 1000;
/** The words of a question that are not its subject. */
const STOP_WORDS = new Set(
  `a an and are can do does for how i in is it of on or the to was what when where which who why with
  的 了 是 在 和 与 及 或 吗 呢 我 有 如何 怎么 怎样 什么 为什么 哪些`.split(/\s+/),
);

/** Quotes make a phrase, and so does punctuation within a word, as in `node.js`. A quote without its pair is passed over. */
export function parseQuery(query: string): Phrase[] {
  const parts = query.slice(0, MOST_CHARS).matchAll(/["“「]([^"”」]*)["”」]|[^\s"“「，。、；？！,;]+/g);
  const phrases = [...parts].flatMap(([part, quoted]): Phrase[] => {
    const pieces = [...piecesOf(quoted ?? part.replace(/['’]s\b/g, ''))];
    // Chinese is typed with no space before a Latin word, wherever the page has one.
    if (quoted === undefined && pieces.some(({ isUnspaced }) => isUnspaced))
      return pieces.map((piece) => ({ pieces: [piece] }));
    return pieces.length ? [{ pieces, isPrefix: /[\p{L}\p{N}]{2}\*$/u.test(part) }] : [];
  });
  return phrases.slice(0, MOST_PHRASES);
}

/** A run cut into words. Single characters side by side stay together: they are a word that the segmenter does not know. */
function wordsOfRun({ text }: Piece): string[] {
  const words: string[] = [];
  let wasSingle = false;
  for (const { segment } of new Intl.Segmenter('zh', { granularity: 'word' }).segment(foldRun(text))) {
    const isSingle = [...segment].length === 1 && !STOP_WORDS.has(segment);
    words.push(isSingle && wasSingle ? words.pop() + segment : segment);
    wasSingle = isSingle;
  }
  return words;
}

/** The query for when no page holds it as typed: unspaced text cut into words, and stop words left out. */
export function parseLoosely(query: string): Phrase[] {
  const phrases = parseQuery(query);
  if (/["“「].*["”」]/.test(query)) return phrases;
  return phrases
    .flatMap((phrase) => {
      const [piece] = phrase.pieces;
      return piece?.isUnspaced ? wordsOfRun(piece).map((text) => ({ pieces: [{ ...piece, text }] })) : [phrase];
    })
    .filter(({ pieces }) => pieces.length > 1 || !STOP_WORDS.has(pieces[0]?.text.toLowerCase() ?? ''))
    .slice(0, MOST_PHRASES);
}

/** In FTS5's syntax. A token holds only letters, digits and marks, so it needs no escaping. */
export function expressionOf({ pieces, isPrefix = false }: Phrase, tokenOf = wordToken): string {
  const tokens = pieces.flatMap(({ text, isUnspaced }) => (isUnspaced ? pairTokens(text) : tokenOf(text)));
  // In the page, the last character is paired with whatever follows it.
  const last = pieces.at(-1);
  const endsInPair = last?.isUnspaced && pairTokens(last.text).length > 1;
  if (endsInPair) tokens.pop();
  return `"${tokens.join(' ')}"${isPrefix || (last?.isUnspaced && !endsInPair) ? '*' : ''}`;
}
