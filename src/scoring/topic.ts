/** What a crawl looks for, as weighted terms, and how near a page comes to it. */

import type { Memory } from '../text/memory.js';
import { damped, isNumeric, strongest, type TermCounts } from '../text/passages.js';
import { termsOf } from '../text/words.js';
import type { Idf } from './idf.js';
import { specificityOf } from './specificity.js';

/** The terms that the user gave or showed, strongest first. They never change. */
export type TopicTerms = readonly (readonly [term: string, weight: number])[];

/** What the relevant pages have in common: for each term, its summed weight and the number of pages that had it. */
type Found = readonly (readonly [term: string, weight: number, pages: number])[];

/** A page of typical length that has a term this many times half covers it. */
const HALF_COVERING_COUNT = 2.3;
const TYPICAL_TERMS = 300;
/** The terms that found pages add, against the given ones. More follows a site's own words, and risks drift. */
const ADDED_WEIGHT = 0.4;
/** A page this relevant teaches its terms. */
const TEACHING_RELEVANCE = 0.25;
/** A set of them fits the bits of a small integer. */
const MOST_TERMS = 30;
const EXAMPLE_WEIGHT_BESIDE_WORDS = 0.4;
/** A text that has this many of a long topic's strongest terms covers it. */
const COVERING_TERMS = 4;
const FOUND_TERMS_KEPT = 120;
const ADDED_TERMS = 20;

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

export class Topic {
  constructor(
    readonly terms: TopicTerms,
    private readonly memory: Memory,
    private readonly rarity: Idf,
  ) {}

  /**
   * From 0 to 1: the cosine of the page's vector and the topic's, raised towards the share of the topic that the page
   * covers, since a cosine alone marks down every long page. With `learns`, the page also sharpens the topic.
   */
  relevanceOf(counts: TermCounts, learns: boolean): number {
    if (learns) this.rarity.sample(counts);
    const vector = this.rarity.vectorOf(counts);
    const weights = this.terms.map(([term, weight]) => weight * this.rarity.of(term));
    const halfCount = HALF_COVERING_COUNT * (0.5 + (0.5 * counts.size) / TYPICAL_TERMS);
    let [product, covered] = [0, 0];
    for (const [at, [term]] of this.terms.entries()) {
      const count = counts.get(term) ?? 0;
      product += (weights[at] as number) * (vector.get(term) ?? 0);
      covered += ((weights[at] as number) * count) / (count + halfCount);
    }
    const coverage = Math.min(1, covered / coveringWeight(weights));
    const blend = (cosine: number): number => Math.max(cosine, Math.sqrt(cosine * coverage));
    const given = product / Math.hypot(...weights);
    const sharpened = (given + ADDED_WEIGHT * this.#cosineOfAdded(vector)) / Math.hypot(1, ADDED_WEIGHT);
    // Only the given terms decide which pages teach, so the topic cannot drift by way of its own additions.
    if (learns && blend(given) >= TEACHING_RELEVANCE) this.#sharpen(vector);
    return Math.min(1, blend(Math.max(given, sharpened)));
  }

  #cosineOfAdded(vector: ReadonlyMap<string, number>): number {
    const found = this.memory.get<Found>('found terms') ?? [];
    const added = found.filter(([, , pages]) => pages > 1).slice(0, ADDED_TERMS);
    const product = added.reduce((sum, [term, weight]) => sum + weight * (vector.get(term) ?? 0), 0);
    return product && product / Math.hypot(...added.map(([, weight]) => weight));
  }

  #sharpen(vector: ReadonlyMap<string, number>): void {
    const found = new Map((this.memory.get<Found>('found terms') ?? []).map((entry) => [entry[0], entry]));
    for (const [term, weight] of strongest(vector, 2 * ADDED_TERMS)) {
      if (isNumeric(term) || this.terms.some(([given]) => given === term)) continue;
      const [, sum = 0, pages = 0] = found.get(term) ?? [];
      found.set(term, [term, Number((sum + weight).toFixed(3)), pages + 1]);
    }
    this.memory.set('found terms', [...found.values()].sort((a, b) => b[1] - a[1]).slice(0, FOUND_TERMS_KEPT));
  }
}
