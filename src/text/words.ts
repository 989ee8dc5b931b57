/** The one tokenizer, for topics, pages and searches. */
import { stem } from 'porter2';
import { splitHan } from './han.js';
import { STOP_WORDS } from './stop-words.js';
import { MAY_BE_LETTER, remembering } from './word-cache.js';

export interface Word {
  /** In lower case, without accents, stemmed if English and simplified if Chinese. */
  readonly term: string;
  /** Where it stands in the text that was given. */
  readonly start: number;
  readonly end: number;
  /** It says nothing about a subject, like "the" and "的". */
  readonly isStop: boolean;
  /** It lies within the compound before it, like "数据" in "数据库". */
  readonly isPart: boolean;
}

/** Scripts other than Han that are written without spaces. */
const UNSPACED = String.raw`\p{sc=Hiragana}\p{sc=Katakana}ーｰﾞﾟ\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
const LETTER = String.raw`(?:(?![\p{sc=Han}${UNSPACED}])[\p{L}\p{N}\p{M}])`;
/** The bounds keep a run of any length linear. `C++` and `C#` keep their signs. */
const ENDING = String.raw`(?:['’][a-zA-Z]{1,2}\b|(?<=\b[a-zA-Z])(?:\+\+|#)(?!\w))?`;
const ANY_RUN = new RegExp(String.raw`(\p{sc=Han}{1,500})|([${UNSPACED}]{1,200})|${LETTER}{1,64}${ENDING}`, 'gu');
/** The same words several times as fast, for text with no letter beyond ASCII. */
const ASCII_RUN = new RegExp(`[a-zA-Z0-9]{1,64}${ENDING}`, 'g');
const NOT_ASCII = /[^\0-\x7f]/;
const PLAIN_LETTERS: Readonly<Record<string, string>> = { ß: 'ss', æ: 'ae', œ: 'oe', ø: 'o', ł: 'l', đ: 'd', '’': "'" };

let segmenter: Intl.Segmenter | undefined;

function fold(word: string): string {
  if (!NOT_ASCII.test(word)) return word.toLowerCase();
  return word
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[\u0300-\u036f\ufe00-\ufe0f]/g, '')
    .replace(/[ßæœøłđ’]/g, (letter) => PLAIN_LETTERS[letter] ?? letter)
    .normalize('NFC');
}

const meaningOf = remembering((word): Pick<Word, 'term' | 'isStop'> => {
  const folded = fold(word);
  return { term: stem(folded), isStop: STOP_WORDS.has(folded.endsWith("'s") ? folded.slice(0, -2) : folded) };
});

/** Every word of a text, in order. */
export function wordsOf(text: string): Word[] {
  const words: Word[] = [];
  const runs = MAY_BE_LETTER.test(text) ? ANY_RUN : ASCII_RUN;
  for (let run = runs.exec(text); run; run = runs.exec(text)) {
    const at = run.index;
    if (run[1]) {
      splitHan(run[1], (term, offset, isPart) => {
        const start = at + offset;
        words.push({ term, start, end: start + term.length, isStop: STOP_WORDS.has(term), isPart });
      });
    } else if (run[2]) {
      segmenter ??= new Intl.Segmenter('ja', { granularity: 'word' });
      for (const { segment, index } of segmenter.segment(run[2])) {
        const term = segment.normalize('NFKC');
        const isStop = STOP_WORDS.has(term) || /^\p{sc=Hiragana}$/u.test(term);
        words.push({ term, start: at + index, end: at + index + segment.length, isStop, isPart: false });
      }
    } else {
      const { term, isStop } = meaningOf(run[0]);
      if (term) words.push({ term, start: at, end: runs.lastIndex, isStop, isPart: false });
    }
  }
  return words;
}

/** The terms of a text that say something about its subject, in order, with repeats. */
export function termsOf(text: string): string[] {
  const terms: string[] = [];
  for (const { term, isStop } of wordsOf(text)) if (!isStop) terms.push(term);
  return terms;
}
