/** What a crawl looks for, as weighted terms. Pure. */
import type { TopicTerms } from '../store/meta.js';

import { damped, isNumeric, strongest, type TermCounts } from '../text/passages.js';
import { termsOf } from '../text/words.js';
import { specificityOf } from './specificity.js';

/** A set of them fits the bits of a small integer. */
const MOST_TERMS = 30;
const EXAMPLE_WEIGHT_BESIDE_WORDS = 0.4;
/** A text that has this many of a long topic's strongest terms covers it. */
const COVERING_TERMS = 4;

/** Terms that several examples share outweigh those that only one has, however often. */
function commonTerms(examples: readonly TermCounts[]): [string, number][] {
  const sums = new Map<string, number>();
  for (const counts of examples) {
    const top = strongest(counts, 200).filter(([term]) => term.length > 1 && !isNumeric(term));
    for (const [term, count] of top) sums.set(term, (sums.get(term) ?? 0) + damped(count) / damped(top[0]?.[1] ?? 1));
  }
  const ranked = strongest(sums, MOST_TERMS);
  return ranked.map(([term, sum]) => [term, (sum / (ranked[0]?.[1] ?? 1)) ** 2]);
}

export function topicTermsOf(words: string, examples: readonly TermCounts[]): TopicTerms {
  const terms = new Map(termsOf(words).map((term) => [term, specificityOf(term)]));
  const scale = terms.size ? EXAMPLE_WEIGHT_BESIDE_WORDS : 1;
  for (const [term, weight] of commonTerms(examples)) terms.set(term, (terms.get(term) ?? 0) + scale * weight);
  return strongest(terms, MOST_TERMS);
}

/** The weight that a text must have of the topic's terms to cover it. */
export const coveringWeight = (weights: readonly number[]): number =>
  weights
    .toSorted((a, b) => b - a)
    .slice(0, COVERING_TERMS)
    .reduce((sum, weight) => sum + weight, 0);
