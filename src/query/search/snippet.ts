/** The passage of a page that shows best why it was found. Pure. */

import { foldRun, type Piece, piecesOf, wordToken } from '../../text/search-tokens.js';
import type { Phrase } from './query.js';
import { parseLoosely, parseQuery } from './query.js';

/** From the first offset up to the second, in UTF-16 units. */
export type Highlight = readonly [start: number, end: number];

export interface Snippet {
  readonly snippet: string;
  /** The parts of the snippet that match the query, in order. */
  readonly highlights: readonly Highlight[];
}

interface Match {
  readonly start: number;
  readonly end: number;
  /** Which word of the query. */
  readonly word: number;
}

const SNIPPET_CHARS = 200;
const CHARS_BEFORE = 50;
/** Once a long page has shown a match, this much more of it is read in search of a better one. */
const READ_ON_CHARS = 30_000;

const tokenOf = ({ text, isUnspaced }: Piece): string => (isUnspaced ? foldRun(text) : wordToken(text));

function* matchesIn(text: string, phrases: readonly Phrase[], readOn = READ_ON_CHARS): Generator<Match> {
  const wanted = phrases.flatMap(({ pieces, isPrefix }) =>
    pieces.map((piece) => ({ ...piece, token: tokenOf(piece), isPrefix: isPrefix && piece === pieces.at(-1) })),
  );
  let stopAt = Number.POSITIVE_INFINITY;
  for (const piece of piecesOf(text)) {
    if (piece.start > stopAt) return;
    const token = tokenOf(piece);
    const found: Match[] = [];
    for (const [word, each] of wanted.entries()) {
      if (each.isUnspaced !== piece.isUnspaced) continue;
      const add = (at: number, length: number): number =>
        found.push({ start: piece.start + at, end: piece.start + at + length, word });
      if (piece.isUnspaced)
        for (const { index } of token.matchAll(new RegExp(each.token, 'g'))) add(index, each.text.length);
      else if (token === each.token || (each.isPrefix && token.startsWith(each.token))) add(0, piece.text.length);
    }
    if (found.length) stopAt = Math.min(stopAt, piece.start + readOn);
    yield* found.sort((a, b) => a.start - b.start);
  }
}

/** Where the most words of the query stand together. Of equals, the one where they stand closest. */
function bestStart(matches: readonly Match[]): number {
  let best = { start: 0, score: 0 };
  for (const [index, { start }] of matches.entries()) {
    const words = new Set<number>();
    let span = 0;
    for (
      let next = index;
      (matches[next]?.end ?? Number.POSITIVE_INFINITY) <= start + SNIPPET_CHARS - CHARS_BEFORE;
      next++
    ) {
      const { word, start: at } = matches[next] as Match;
      if (!words.has(word) && words.add(word)) span = at - start;
    }
    const score = Math.max(words.size, 1) - span / SNIPPET_CHARS;
    if (score > best.score) best = { start, score };
  }
  return best.start;
}

/** The line of the text that shows best why it was found. */
export function matchingLine(text: string, phrases: readonly Phrase[]): string {
  const start = bestStart([...matchesIn(text, phrases)]);
  return text.slice(text.lastIndexOf('\n', start) + 1).split('\n', 1)[0] ?? '';
}

/** A place at or a little after `at` where the text can be cut: a space, or failing that between characters. */
function cutNear(text: string, at: number): number {
  if (at <= 0 || at >= text.length) return Math.max(0, Math.min(at, text.length));
  const space = text.slice(at, at + 20).search(/[\s，。；]/);
  return space >= 0 ? at + space + 1 : at + Number(/[\udc00-\udfff]/.test(text.charAt(at)));
}

/** Matches that touch or overlap are one highlight. */
function highlightsOf(matches: readonly Match[], shift = 0): Highlight[] {
  const highlights: [number, number][] = [];
  for (const { start, end } of matches) {
    const last = highlights.at(-1);
    if (last && start + shift <= last[1]) last[1] = Math.max(last[1], end + shift);
    else highlights.push([start + shift, end + shift]);
  }
  return highlights;
}

export interface FoundWords extends Pick<Snippet, 'highlights'> {
  /** The offset at which most of them stand together. */
  readonly best: number;
}

const MAX_HIGHLIGHTS = 2000;

/** The words of a query in a whole text. */
export function wordsFoundIn(text: string, query: string): FoundWords {
  const loose = parseLoosely(query);
  const matches = [...matchesIn(text, loose.length ? loose : parseQuery(query), text.length)].slice(0, MAX_HIGHLIGHTS);
  return { highlights: highlightsOf(matches), best: bestStart(matches) };
}

export function snippetOf(text: string, phrases: readonly Phrase[]): Snippet {
  const matches = phrases.length ? [...matchesIn(text, phrases)] : [];
  const start = cutNear(text, bestStart(matches) - CHARS_BEFORE);
  const end = cutNear(text, start + SNIPPET_CHARS);
  const opening = start > 0 ? '…' : '';
  const within = matches.filter((each) => each.start >= start && each.end <= end);
  const highlights = highlightsOf(within, opening.length - start);
  const passage = text.slice(start, end).replace(/\s/g, ' ').trimEnd();
  return { snippet: `${opening}${passage}${end < text.length ? '…' : ''}`, highlights };
}
