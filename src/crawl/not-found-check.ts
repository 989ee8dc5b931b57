/** Checks a page that says "not found" against what its site gives for an address that cannot exist. */
import { LRUCache } from 'lru-cache';
import type { Capture } from '../model.js';
import { isRetryableStatus } from '../net/retries.js';
import type { Outcome } from '../pipeline/classify.js';
import { impossibleUrlBeside, matchedNotFound, notFoundClaim } from '../verdicts/not-found.js';

export interface NotFoundParts {
  /** Whether robots.txt lets an address be asked for. */
  allows(url: string): boolean;
  fetch(url: string): Promise<Capture>;
}

export class NotFoundCheck {
  readonly #answers = new LRUCache<string, Promise<Capture>>({ max: 50 });

  constructor(private readonly parts: NotFoundParts) {}

  /** Gives the outcome that holds, or nothing if this one needs no check. */
  confirm(outcome: Outcome, linkedUrl: string): Promise<Outcome> | undefined {
    const page = outcome.kind === 'save' && outcome.capture.kind === 'page' ? outcome.capture : undefined;
    const url = page && notFoundClaim(page, linkedUrl) && impossibleUrlBeside(linkedUrl);
    if (!page || !url || !this.parts.allows(url)) return undefined;
    const asking = this.#answers.get(url) ?? this.parts.fetch(url);
    this.#answers.set(url, asking);
    return asking.then((answer): Outcome => {
      if (!('status' in answer) || isRetryableStatus(answer.status)) this.#answers.delete(url);
      const found = matchedNotFound(page, linkedUrl, answer);
      return found ? { kind: 'fail', ...found, retryable: false } : outcome;
    });
  }
}
