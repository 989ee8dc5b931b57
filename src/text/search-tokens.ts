import { stem } from 'porter2';
import { simplifierOf } from './han.js';
import { MAY_BE_LETTER, remembering } from './word-cache.js';

const UNSPACED = String.raw`\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{scx=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
const LETTER = String.raw`[\p{L}\p{N}\p{M}]`;
/** A run of unspaced text, or a word, which may end as C++ and C# do. */
const PIECE = new RegExp(
  String.raw`([${LETTER}&&[${UNSPACED}]]+)|[${LETTER}--[${UNSPACED}]]+(?:(?:\+\+|#)(?!\w))?`,
  'gv',
);
/** The same pieces several times as fast, for text with no letter or digit beyond ASCII. */
const ASCII_PIECE = /[a-zA-Z0-9]+(?:(?:\+\+|#)(?!\w))?/g;
const LONGEST_WORD = 64;
/** Letters that Unicode does not see as accented, though people type them without their strokes. */
const PLAIN: Readonly<Record<string, string>> = {
  ß: 'ss',
  æ: 'ae',
  œ: 'oe',
  ø: 'o',
  ł: 'l',
  đ: 'd',
  ı: 'i',
  ς: 'σ',
  '+': 'plus',
  '#': 'sharp',
};

export interface Piece {
  readonly text: string;
  readonly start: number;
  readonly isUnspaced: boolean;
}

export function* piecesOf(text: string): Generator<Piece> {
  for (const match of text.matchAll(PIECE))
    yield { text: match[0], start: match.index, isUnspaced: match[1] !== undefined };
}

/** In lower case, without accents, and with full-width letters made ordinary. */
export const fold = (word: string): string =>
  word
    .slice(0, LONGEST_WORD)
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[ßæœøłđıς+#]/g, (letter) => PLAIN[letter] ?? letter)
    .replace(/[\u0300-\u036f]|[^\p{L}\p{N}\p{M}]/gu, '');

export const wordToken: (word: string) => string = remembering((word) => stem(fold(word)));

let toSimplified: ((text: string) => string) | undefined;
const foldedCharacters = new Map<string, string>();

/** Traditional Chinese as simplified, by the character, so that a query and a page fold alike and keep their length. */
export function foldRun(run: string): string {
  let result = '';
  for (const character of run) {
    let folded = foldedCharacters.get(character);
    if (folded === undefined) {
      toSimplified ??= simplifierOf('t');
      folded = toSimplified?.(character.normalize('NFKC')) ?? '';
      if (folded.length !== character.length) folded = character;
      foldedCharacters.set(character, folded);
    }
    result += folded;
  }
  return result;
}

/** Each character with the next, and the last alone, so that every character begins a token. */
export function pairTokens(run: string): string[] {
  const characters = [...foldRun(run)];
  return characters.map((character, index) => character + (characters[index + 1] ?? ''));
}

/** A text as the index takes it: its tokens, with spaces between them. */
export function indexText(text: string): string {
  if (!MAY_BE_LETTER.test(text)) return (text.match(ASCII_PIECE) ?? []).map(wordToken).join(' ');
  const tokens: string[] = [];
  for (const [piece, run] of text.matchAll(PIECE)) tokens.push(run ? pairTokens(run).join(' ') : wordToken(piece));
  return tokens.join(' ');
}

/** A page as the index takes it. Lines are kept apart, so that those of a site's menus can be left out later. */
export interface PageTokens {
  readonly title: string;
  readonly lines: readonly string[];
}

export const pageTokens = (title: string, mainText: string): PageTokens => ({
  title: indexText(title),
  lines: mainText.split('\n').map(indexText),
});
