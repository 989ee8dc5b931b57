/** A crawl's topic at work: it measures pages, gathers clues from links, and predicts what a URL is worth. */

import type { Memory } from '../text/memory.js';
import { Idf } from './idf.js';
import { LinkFeatureExtractor } from './link-features.js';
import { Predictor } from './predictor.js';
import { Topic, type TopicTerms } from './topic.js';

export class Focus {
  readonly topic: Topic;
  readonly finder: LinkFeatureExtractor;
  readonly predictor: Predictor;

  constructor(terms: TopicTerms, memory: Memory) {
    const rarity = new Idf(memory);
    this.topic = new Topic(terms, memory, rarity);
    this.finder = new LinkFeatureExtractor(terms, memory, rarity);
    this.predictor = new Predictor(this.finder, memory);
  }
}
