import type { TopicTerms } from '../../store/meta.js';
import type { PageText, TermCounts } from '../../text/passages.js';
import type { Idf } from '../idf.js';

export interface RelevanceContext<State> {
  readonly topic: TopicTerms;
  readonly idf: Idf;
  /** As the model last gave it. */
  readonly state?: State;
}

export interface Relevance<State> {
  /** From 0 to 1. */
  readonly relevance: number;
  /** What the model would know after this page, if that is more. It is stored as JSON, unless the page is a repeat. */
  readonly state?: State;
}

/** A way to measure how near a page comes to the topic. */
export interface RelevanceModel<Features = unknown, State = unknown> {
  /** The costly part. It may run in a thread or on a cluster's worker, so it gives plain data. */
  measure(page: PageText, counts: TermCounts): Promise<Features>;
  /** Pure and quick. */
  assess(features: Features, context: RelevanceContext<State>): Relevance<State>;
}
