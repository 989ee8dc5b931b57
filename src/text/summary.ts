/** What a page is about, in its own words: a few sentences, keywords and a term vector. */
import { damped, isNumeric, type Passage, strongest, type TermCounts } from './passages.js';

export interface Summary {
  readonly summary: string;
  readonly keywords: readonly string[];
  /** The strongest terms, as a vector of length 1. */
  readonly terms: Readonly<Record<string, number>>;
}

interface Sentence {
  readonly text: string;
  readonly place: number;
  readonly score: number;
  readonly isProse: boolean;
}

const VECTOR_TERMS = 64;
const KEYWORDS = 8;
const SUMMARY_CHARS = 400;
const SUMMARY_SENTENCES = 3;
/** A page says what it is about early. */
const CONSIDERED_SENTENCES = 40;
/** A line that is no prose counts as this much of a sentence, so that a long synopsis does not hide the description. */
const OTHER_LINE_SHARE = 0.1;
const SENTENCE_END = /[.!?]["')”’]?\s+(?![a-z])|[。！？][”’」）]?/g;
const PROSE_END = /[.!?。！？]["')”’」）]?$/;
/** The brackets and dots of a synopsis, and the signs of code. */
const SYNTAX = /[[\]{}|=]|\.\.\./g;

const isProse = (text: string): boolean => PROSE_END.test(text) && 40 * (text.match(SYNTAX)?.length ?? 0) < text.length;

function* sentencesOf(passages: readonly Passage[], weights: ReadonlyMap<string, number>): Generator<Sentence> {
  let place = 0;
  let prose = 0;
  for (const { text: line, words } of passages) {
    let start = 0;
    let next = 0;
    const ends = [...line.matchAll(SENTENCE_END)].map((end) => end.index + end[0].length);
    for (const end of [...ends, line.length]) {
      const first = next;
      const terms = new Set<string>();
      let weight = 0;
      for (let word = words[next]; word && word.start < end; word = words[++next]) {
        const known = weights.get(word.term);
        if (known && !terms.has(word.term) && terms.add(word.term)) weight += known;
      }
      const text = line.slice(start, end).trim();
      start = end;
      if (next === first) continue;
      const score = (Math.min(1, (next - first) / 8) * (weight + 0.01)) / Math.sqrt(next - first + 8) / (1 + prose / 5);
      yield { text, place: place++, score, isProse: isProse(text) };
      prose += isProse(text) ? 1 : OTHER_LINE_SHARE;
      if (prose >= CONSIDERED_SENTENCES) return;
    }
  }
}

function shortened(text: string): string {
  if (text.length <= SUMMARY_CHARS) return text;
  return `${text.slice(0, SUMMARY_CHARS - 1).replace(/\s+\S{0,30}$|[\ud800-\udbff]$/, '')}…`;
}

function summaryOf(passages: readonly Passage[], weights: ReadonlyMap<string, number>): string {
  const own = passages.filter(({ isHeading, isBoilerplate }) => !isHeading && !isBoilerplate);
  const all = [...sentencesOf(own.length ? own : passages, weights)].sort((a, b) => b.score - a.score);
  // Labels, table rows and lines of code are chosen only where a page has no sentence that says a fifth as much.
  const prose = all.filter((each) => each.isProse);
  const ranked = 5 * (prose[0]?.score ?? 0) >= (all[0]?.score ?? 0) ? prose : all;
  const chosen: Sentence[] = [];
  let room = SUMMARY_CHARS;
  for (const sentence of ranked) {
    if (chosen.length === SUMMARY_SENTENCES || sentence.score < (chosen[0]?.score ?? 0) / 4) break;
    if (chosen.length && (sentence.text.length > room || chosen.some(({ text }) => text === sentence.text))) continue;
    chosen.push(sentence);
    room -= sentence.text.length + 1;
  }
  const texts = chosen.sort((a, b) => a.place - b.place).map(({ text }) => text);
  return shortened(texts.join(' ').replace(/(?<=[。！？]) /g, ''));
}

/** Stems are not for reading, so each keyword is spelled as the page first spells it. */
function keywordsOf(ranked: readonly string[], passages: readonly Passage[]): string[] {
  const wanted = ranked.filter((term) => term.length > 1 && !isNumeric(term)).slice(0, 2 * KEYWORDS);
  const missing = new Set(wanted);
  const spellings = new Map<string, string>();
  for (const { text, words } of passages) {
    for (const { term, start, end, isPart } of words) {
      if (!isPart && missing.delete(term)) spellings.set(term, text.slice(start, end).toLowerCase());
    }
    if (!missing.size) break;
  }
  return wanted.flatMap((term) => spellings.get(term) ?? []).slice(0, KEYWORDS);
}

export function summarise(passages: readonly Passage[], counts: TermCounts): Summary {
  const weights = new Map(strongest(counts, VECTOR_TERMS).map(([term, count]) => [term, damped(count)]));
  const length = Math.hypot(...weights.values());
  const terms = [...weights].map(([term, weight]) => [term, Math.round((1000 * weight) / length) / 1000]);
  return {
    summary: summaryOf(passages, weights),
    keywords: keywordsOf([...weights.keys()], passages),
    terms: Object.fromEntries(terms),
  };
}
