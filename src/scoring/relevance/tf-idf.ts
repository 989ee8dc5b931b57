/**
 * Relevance as the cosine of the page's TF-IDF vector and the topic's, raised towards the share of the topic that the
 * page covers, since a cosine alone marks down every long page. Relevant pages add their terms to the topic.
 */
import type { TopicTerms } from '../../store/meta.js';
import { damped, isNumeric, strongest, type TermCounts } from '../../text/passages.js';
import type { Idf } from '../idf.js';
import { coveringWeight } from '../topic.js';
import type { Relevance, RelevanceModel } from './model.js';

type Vector = ReadonlyMap<string, number>;

/** What the relevant pages have in common: for each term, its summed weight and the number of pages that had it. */
type Feedback = readonly (readonly [term: string, weight: number, pages: number])[];

/** A page of typical length that has a term this many times half covers it. */
const HALF_COVERING_COUNT = 2.3;
const TYPICAL_TERMS = 300;
/** The terms that relevant pages add, against the given ones. More follows a site's own words, and risks drift. */
const ADDED_WEIGHT = 0.4;
/** A page this relevant adds its terms. */
const FEEDBACK_RELEVANCE = 0.25;
const FEEDBACK_TERMS_KEPT = 120;
const ADDED_TERMS = 20;

/** Of length 1. */
function vectorOf(counts: TermCounts, idf: Idf): Vector {
  const vector = new Map<string, number>();
  let squares = 0;
  counts.forEach((count, term) => {
    const weight = damped(count) * idf(term);
    vector.set(term, weight);
    squares += weight * weight;
  });
  const length = Math.sqrt(squares);
  vector.forEach((weight, term) => void vector.set(term, weight / length));
  return vector;
}

function cosineOfAdded(feedback: Feedback, vector: Vector): number {
  const added = feedback.filter(([, , pages]) => pages > 1).slice(0, ADDED_TERMS);
  const product = added.reduce((sum, [term, weight]) => sum + weight * (vector.get(term) ?? 0), 0);
  return product && product / Math.hypot(...added.map(([, weight]) => weight));
}

function feedbackWith(feedback: Feedback, vector: Vector, topic: TopicTerms): Feedback {
  const byTerm = new Map(feedback.map((entry) => [entry[0], entry]));
  for (const [term, weight] of strongest(vector, 2 * ADDED_TERMS)) {
    if (isNumeric(term) || topic.some(([given]) => given === term)) continue;
    const [, sum = 0, pages = 0] = byTerm.get(term) ?? [];
    byTerm.set(term, [term, Number((sum + weight).toFixed(3)), pages + 1]);
  }
  return [...byTerm.values()].sort((a, b) => b[1] - a[1]).slice(0, FEEDBACK_TERMS_KEPT);
}

export const tfIdf: RelevanceModel<TermCounts, Feedback> = {
  measure: async (_page, counts): Promise<TermCounts> => counts,

  assess(counts, { topic, idf, state: feedback = [] }): Relevance<Feedback> {
    const vector = vectorOf(counts, idf);
    const weights = topic.map(([term, weight]) => weight * idf(term));
    const halfCount = HALF_COVERING_COUNT * (0.5 + (0.5 * counts.size) / TYPICAL_TERMS);
    let [product, covered] = [0, 0];
    for (const [at, [term]] of topic.entries()) {
      const count = counts.get(term) ?? 0;
      product += (weights[at] as number) * (vector.get(term) ?? 0);
      covered += ((weights[at] as number) * count) / (count + halfCount);
    }
    const coverage = Math.min(1, covered / coveringWeight(weights));
    const blend = (cosine: number): number => Math.max(cosine, Math.sqrt(cosine * coverage));
    const given = product / Math.hypot(...weights);
    const widened = (given + ADDED_WEIGHT * cosineOfAdded(feedback, vector)) / Math.hypot(1, ADDED_WEIGHT);
    return {
      relevance: Math.min(1, blend(Math.max(given, widened))),
      // Only the given terms decide which pages add theirs, so the topic cannot drift by way of its own additions.
      state: blend(given) >= FEEDBACK_RELEVANCE ? feedbackWith(feedback, vector, topic) : undefined,
    };
  },
};
