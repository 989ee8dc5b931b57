/** The relevance models by name. The name is what travels to a thread or a worker. */
import type { RelevanceModel } from './model.js';
import { tfIdf } from './tf-idf.js';

const MODELS: Readonly<Record<string, RelevanceModel>> = { 'tf-idf': tfIdf };

export const DEFAULT_RELEVANCE_MODEL = 'tf-idf';

export function relevanceModelNamed(name: string): RelevanceModel {
  const model = MODELS[name];
  if (!model) throw new Error(`there is no relevance model "${name}"; choose from ${Object.keys(MODELS).join(', ')}`);
  return model;
}
