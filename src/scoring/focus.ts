/** What a crawl with a topic keeps in memory to measure its pages and its links. */
import type { Learned } from '../store/learned.js';
import type { TopicTerms } from '../store/meta.js';
import { IdfSample } from './idf.js';
import { LinkFeatureExtractor } from './link-features.js';
import type { RelevanceModel } from './relevance/model.js';
import { DEFAULT_RELEVANCE_MODEL, relevanceModelNamed } from './relevance/models.js';

export interface Focus {
  readonly topic: TopicTerms;
  readonly modelName: string;
  readonly model: RelevanceModel;
  readonly sample: IdfSample;
  readonly extractor: LinkFeatureExtractor;
}

export function focusOn(topic: TopicTerms, learned: Learned, modelName = DEFAULT_RELEVANCE_MODEL): Focus {
  const sample = new IdfSample(learned.idfSamples);
  const extractor = new LinkFeatureExtractor(topic, learned.linkTermCounts, sample.idf);
  return { topic, modelName, model: relevanceModelNamed(modelName), sample, extractor };
}
