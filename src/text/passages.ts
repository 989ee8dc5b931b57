/** A page's main text as words, split once for relevance, summary and fingerprints alike. */
import { hashText } from './hash.js';
import { termsOf, type Word, wordsOf } from './words.js';

/** What is read of a page or a file. */
export interface PageText {
  readonly title: string;
  readonly mainText: string;
  readonly asideText?: string;
  readonly description?: string;
  readonly headings?: readonly string[];
}

/** A line of the main text. */
export interface Passage {
  readonly text: string;
  readonly hash: number;
  readonly words: readonly Word[];
  readonly isHeading: boolean;
  /** Most of the site's pages have it. */
  readonly isBoilerplate: boolean;
}

/** How often each term stands in a page, with prominent places counted several times. */
export type TermCounts = ReadonlyMap<string, number>;

/** A page has shown its subject by then, and the cost of a huge one stays bounded. */
const MOST_CHARS = 60_000;
const WEIGHTS = { title: 4, heading: 2.5, description: 1.5, text: 1, boilerplateProse: 0.25 } as const;
/** A line of boilerplate up to this long is a menu entry. A longer one may be a notice that does belong to the page. */
const MENU_ENTRY_CHARS = 80;

export function passagesOf({ mainText, headings }: PageText, boilerplate?: ReadonlySet<number>): Passage[] {
  const headingLines = new Set(headings);
  return mainText
    .slice(0, MOST_CHARS)
    .split('\n')
    .map((text) => {
      const hash = hashText(text);
      const isBoilerplate = boilerplate?.has(hash) ?? false;
      return { text, hash, words: wordsOf(text), isHeading: headingLines.has(text), isBoilerplate };
    });
}

function weightOf({ text, isHeading, isBoilerplate }: Passage): number {
  if (isBoilerplate) return text.length > MENU_ENTRY_CHARS ? WEIGHTS.boilerplateProse : 0;
  return isHeading ? WEIGHTS.heading : WEIGHTS.text;
}

export const isNumeric = (term: string): boolean => term.charCodeAt(0) <= 0x39;

export function countTerms({ title, description = '' }: PageText, passages: readonly Passage[]): TermCounts {
  const counts = new Map<string, number>();
  const add = (term: string, weight: number): void => void counts.set(term, (counts.get(term) ?? 0) + weight);
  for (const term of termsOf(title.slice(0, 500))) add(term, WEIGHTS.title);
  for (const term of termsOf(description.slice(0, 1000))) add(term, WEIGHTS.description);
  for (const passage of passages) {
    const weight = weightOf(passage);
    if (weight) for (const { term, isStop } of passage.words) if (!isStop) add(term, weight);
  }
  return counts;
}

/** The tenth mention of a word says less than the first. */
export const damped = (count: number): number => (count > 1 ? 1 + Math.log(count) : count);

/** The entries with the highest values, highest first. Of equals, the earlier wins. */
export function strongest(weights: ReadonlyMap<string, number>, most: number): [string, number][] {
  const least = Float64Array.from(weights.values()).sort().at(-most) ?? Number.NEGATIVE_INFINITY;
  const above: [string, number][] = [];
  const level: [string, number][] = [];
  weights.forEach((weight, term) => {
    if (weight > least) above.push([term, weight]);
    else if (weight === least && level.length < most) level.push([term, weight]);
  });
  return [...above.sort((a, b) => b[1] - a[1]), ...level].slice(0, most);
}
