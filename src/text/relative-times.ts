/**
 * Takes the times that change by themselves out of a text, so that two readings of a page can be compared. Only the
 * past is masked: "in 3 days" is as often a promise as a countdown. Pure.
 */
import { createRequire } from 'node:module';
import { MAY_BE_LETTER } from './word-cache.js';

const MASK = '[relative time]';

/** Libraries for dates have looser wordings than `Intl`, and use the English ones on sites of any language. */
const LOOSE_WORDING =
  /\b(?:(?:about|over|almost|less than) )?(?:(?:\d{1,3} ?|(?:an?|one|a few) )(?:s|m|h|d|w|mo|(?:sec|second|min|minute|hr|hour|day|week|month|moment)s?|years?(?=,? \w+ months?)),? (?:and )?){1,3}ago\b|\b(?:just now|moments ago|(?:about|over|almost) (?=(?:a|\d+) years? ago))|刚刚|剛剛/giu;
/** A text without these has no such wording, and they are far quicker to look for. */
const LOOSE_ENDING = /ago\b|just now|刚刚|剛剛/i;
/** A figure, or the article that stands for one. */
const COUNT = /\p{Nd}{1,3}|(?:an?|une?|una|uma?|eine[mr]|een)(?= )/iuy;
const UNSPACED = '\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}';
const IS_UNSPACED = new RegExp(`[${UNSPACED}]`, 'u');
const WORD_START = new RegExp(`[${UNSPACED}]|(?:(?![${UNSPACED}])[\\p{L}\\p{N}\\p{M}])+`, 'gu');
const WITHIN_WORD = new RegExp(`(?<![${UNSPACED}])(?![${UNSPACED}])[\\p{L}\\p{N}\\p{M}]`, 'uy');
const ASCII_WORD_START = /[A-Za-z0-9]+/g;
const SPACES = new Set<string | undefined>(' \u00a0\u202f');
const REST_OF_SENTENCE = /[^\n]{0,300}?[.!?。！？](?!\w)/y;

/** A trie of phrases without their spaces. The key of a count is "0". */
interface Trie {
  readonly next: Map<string, Trie>;
  /** A phrase ends here. Within a sentence, `prose` may be history ("40 years ago") or a deadline ("3日前まで"). */
  ends?: 'stamp' | 'prose';
}

let known: Trie | undefined;

function trieOfPhrases(): Trie {
  // The build writes this file, with `scripts/relative-times.mjs`.
  const { years, others }: Record<'years' | 'others', string[]> = createRequire(import.meta.url)(
    './relative-times.json',
  );
  const root: Trie = { next: new Map() };
  for (const [index, phrase] of [...years, ...others].entries()) {
    let node = root;
    for (const char of phrase.replace(/\s/g, '').split('')) {
      if (!node.next.has(char)) node.next.set(char, { next: new Map() });
      node = node.next.get(char) as Trie;
    }
    node.ends ??= index < years.length || IS_UNSPACED.test(phrase) ? 'prose' : 'stamp';
  }
  return root;
}

function matchAt(pattern: RegExp, text: string, at: number): string | undefined {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0];
}

/** Of the ASCII letters, only a, e and u begin one. */
const mayBeCount = (code: number): boolean =>
  code < 0x41 || code > 0x7a || 'aeu'.includes(String.fromCharCode(code | 0x20));

/** Where the longest phrase ends that goes on from `node` at `at`, or 0 if none does. */
function endOfPhrase(text: string, at: number, node: Trie): number {
  const from = SPACES.has(text[at]) ? at + 1 : at;
  const [byChar, byCount] = [node.next.get(text[from] ?? ''), node.next.get('0')];
  const count = byCount && mayBeCount(text.charCodeAt(from)) ? matchAt(COUNT, text, from) : undefined;
  const further = Math.max(
    byChar ? endOfPhrase(text, from + 1, byChar) : 0,
    byCount && count ? endOfPhrase(text, from + count.length, byCount) : 0,
  );
  if (further || !node.ends || matchAt(WITHIN_WORD, text, at)) return further;
  return node.ends === 'prose' && matchAt(REST_OF_SENTENCE, text, at) ? 0 : at;
}

/** Masks "2 hours ago", "yesterday" and their like, in any language that `Intl` knows. */
export function maskRelativeTimes(given: string): string {
  known ??= trieOfPhrases();
  const text = LOOSE_ENDING.test(given)
    ? given.replace(LOOSE_WORDING, (phrase) => (phrase.endsWith(' ') ? '' : MASK))
    : given;
  let [masked, done, lineStart] = ['', 0, 0];
  for (const line of text.split('\n')) {
    for (const { index } of line.matchAll(MAY_BE_LETTER.test(line) ? WORD_START : ASCII_WORD_START)) {
      const start = lineStart + index;
      const end = start < done ? 0 : endOfPhrase(text, start, known);
      if (!end) continue;
      masked += text.slice(done, start) + MASK;
      done = end;
    }
    lineStart += line.length + 1;
  }
  return masked + text.slice(done);
}

/** A text with each of its `times`, which are in order, spelled as its `datetime`, and other relative times masked. */
export function withStableTimes(text: string, times: readonly { text: string; datetime?: string }[] = []): string {
  let [stable, done] = ['', 0];
  for (const time of times) {
    const at = time.datetime && time.text ? text.indexOf(time.text, done) : -1;
    if (at < 0) continue;
    stable += text.slice(done, at) + time.datetime;
    done = at + time.text.length;
  }
  return maskRelativeTimes(stable + text.slice(done));
}
