/** A crawl's topic at work: it measures pages, gathers clues from links, and predicts what a URL is worth. */
import { ClueFinder } from './clues.js';
import type { Memory } from './memory.js';
import { Predictor } from './predictor.js';
import { Rarity } from './rarity.js';
import { Topic, type TopicTerms } from './topic.js';

export class Focus {
  readonly topic: Topic;
  readonly finder: ClueFinder;
  readonly predictor: Predictor;

  constructor(terms: TopicTerms, memory: Memory) {
    const rarity = new Rarity(memory);
    this.topic = new Topic(terms, memory, rarity);
    this.finder = new ClueFinder(terms, memory, rarity);
    this.predictor = new Predictor(this.finder, memory);
  }
}
