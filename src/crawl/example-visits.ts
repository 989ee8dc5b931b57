/** A `VisitSource` of a few URLs, one at a time, that follows their redirects and is as polite as a crawl. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { Options } from '../config/options.js';
import { refusalBy } from '../discovery/site-files.js';
import { LIMITS } from '../limits.js';
import type { Capture, SkipReason, Visit, VisitSource } from '../model.js';
import { classify } from '../pipeline/classify.js';
import type { RobotsCache } from '../robots/cache.js';
import { normalise } from '../urls/normalise.js';

const RETRY_MS = 1000;

export class ExampleVisits implements VisitSource {
  /** What each URL came to, in their order. */
  readonly captures: Capture[] = [];
  readonly #listeners: (() => void)[] = [];
  #next?: Visit;
  #visits = 0;
  #hops = 0;
  #failures = 0;

  constructor(
    private readonly urls: readonly string[],
    private readonly robots: RobotsCache | undefined,
    private readonly rules: Pick<Options, 'delay' | 'retries'>,
    private readonly signal: AbortSignal,
  ) {
    void this.#offer(urls[0]);
  }

  take(): Visit | undefined {
    const visit = this.#next;
    this.#next = undefined;
    return visit;
  }

  started(): void {}

  async settle({ url }: Visit, capture: Capture): Promise<void> {
    const outcome = classify(capture, { ignoreRobots: true, linkedUrl: url, now: Date.now() });
    const isRetried = outcome.kind === 'fail' && outcome.passing && this.#failures++ < this.rules.retries;
    const answer = this.robots?.peek(new URL(url).origin);
    const asked = answer && 'rules' in answer ? answer.rules.crawlDelayMs : 0;
    const pause = Math.max(this.rules.delay, asked, isRetried ? (outcome.retryAfterMs ?? RETRY_MS) : 0);
    // The last page rests too, since the crawl may begin on the same host.
    await sleep(pause, undefined, { signal: this.signal }).catch(() => {});
    const to = outcome.kind === 'hop' ? normalise(outcome.to) : undefined;
    if (isRetried) await this.#offer(url);
    else if (!to) await this.#end(capture);
    else if (++this.#hops <= LIMITS.redirects) await this.#offer(to);
    else await this.#refuse({ reason: 'redirect-loop', message: `it redirects more than ${LIMITS.redirects} times` });
  }

  done(): boolean {
    return this.signal.aborted || this.captures.length === this.urls.length;
  }

  onChange(listener: () => void): void {
    this.#listeners.push(listener);
  }

  async #offer(url: string | undefined): Promise<void> {
    const refusal = url && this.robots && refusalBy(await this.robots.load(new URL(url).origin), url);
    if (refusal) return this.#refuse(refusal);
    if (url) this.#next = { id: ++this.#visits, url, fullLoad: true };
    for (const listener of this.#listeners) listener();
  }

  #refuse(refusal: SkipReason): Promise<void> {
    return this.#end({ kind: 'failure', fetchedBy: 'http', ...refusal });
  }

  #end(capture: Capture): Promise<void> {
    this.#hops = this.#failures = 0;
    return this.#offer(this.urls[this.captures.push(capture)]);
  }
}
