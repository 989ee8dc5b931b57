import { CrawlError, causeOf } from '../errors.js';
import type { Capture, Visit, VisitSource } from '../model.js';

/** A page's fault is a failure capture. It throws only when the crawl cannot go on. */
export type Fetch = (visit: Visit, started: () => void) => Promise<Capture>;

/** Makes a pool's visits and settles them, until the first error or the signal ends the work. */
export class VisitRunner {
  #isOver = false;
  #fail = (_error: unknown): void => {};

  constructor(
    private readonly source: VisitSource,
    private readonly fetch: Fetch,
  ) {}

  get isOver(): boolean {
    return this.#isOver;
  }

  /** Never rejects: an error ends `supervise` instead. */
  async run(visit: Visit): Promise<void> {
    try {
      const capture = await this.fetch(visit, () => this.source.started(visit));
      if (!this.#isOver) await this.source.settle(visit, capture);
    } catch (error) {
      this.#fail(
        error instanceof CrawlError ? error : new CrawlError(`${visit.url}: ${causeOf(error)}`, { cause: error }),
      );
    }
  }

  /** Runs the pool's `work`. Visits that are in flight when it ends are dropped, not settled. */
  async supervise(signal: AbortSignal, work: () => Promise<void>): Promise<void> {
    let abort = (): void => {};
    const ended = new Promise<void>((resolve, reject) => {
      abort = (): void => resolve();
      this.#fail = reject;
    });
    signal.addEventListener('abort', abort);
    try {
      if (!signal.aborted) await Promise.race([work(), ended]);
    } finally {
      this.#isOver = true;
      signal.removeEventListener('abort', abort);
    }
  }
}
