import type { Options } from '../config/options.js';
import { UsageError } from '../errors.js';
import { termsOf } from '../text/words.js';

/** Throws a UsageError if the options ask for a focus that cannot be had. */
export function checkFocus({ topic, like, minRelevance }: Options, label = (key: string): string => key): void {
  const refuse = (key: string, problem: string): never => {
    throw new UsageError(`${label(key)}: ${problem}`, { [key]: problem });
  };
  if (topic !== undefined && !termsOf(topic).length) {
    refuse('topic', `"${topic}" has only stop words or signs; give words that name the subject`);
  }
  if (minRelevance > 0 && topic === undefined && !like.length) {
    refuse('minRelevance', `there is nothing to be relevant to; add ${label('topic')} or ${label('like')}`);
  }
}
