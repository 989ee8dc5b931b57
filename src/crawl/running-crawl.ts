import { EventEmitter } from 'node:events';
import { resolve } from 'node:path';
import { accountOf } from '../config/credentials.js';
import { loadComparator } from '../config/files.js';
import type { Options } from '../config/options.js';
import type { PageWith } from '../config/read-page.js';
import type { Store } from '../store/store.js';
import { checkRenderer } from './drive.js';
import type { CrawlEvents } from './events.js';
import type { Folder } from './folder.js';
import { identityOf } from './identity.js';
import { PageFeed } from './page-feed.js';
import type { Run } from './run.js';
import { type Progress, type ProgressRules, progressOf, type Status, statusOf } from './status.js';

export interface Launch extends Pick<Run, 'resolver' | 'wrapSource' | 'render'> {
  readonly dir: string;
  readonly options: Options;
  /** Called once the options have proved usable, so that a mistake leaves no folder behind. */
  open(): Folder;
}

/** A crawl under way. Looping over it gives each page as it is saved; leaving the loop stops the crawl. */
export class RunningCrawl<Row = never> extends EventEmitter<CrawlEvents> implements AsyncIterable<PageWith<Row>> {
  /** The crawl's folder. */
  readonly dir: string;
  /** Resolves when the crawl ends or is stopped, and rejects if it could not run. */
  readonly finished: Promise<Status>;
  readonly #stop = new AbortController();
  readonly #feed: PageFeed;
  readonly #rules: ProgressRules;
  #store?: Store;

  constructor(launch: Launch) {
    super();
    this.dir = resolve(launch.dir);
    this.#rules = launch.options;
    this.#feed = new PageFeed(this.dir);
    this.on('settled', () => this.#feed.wake());
    const { signal } = launch.options;
    const stop = (): void => this.#stop.abort();
    signal?.addEventListener('abort', stop);
    if (signal?.aborted) stop();
    this.finished = this.#run(launch).finally(() => {
      this.#feed.end();
      signal?.removeEventListener('abort', stop);
    });
    // A caller who only loops is given the error there.
    this.finished.catch(() => {});
  }

  /** Undefined before the crawl has begun and after it has ended. */
  progress(): Progress | undefined {
    return this.#store && progressOf(this.#store, this.#rules);
  }

  /** Stops at once. The pages in flight wait again, and the crawl can be resumed. */
  stop(): Promise<Status> {
    this.#stop.abort();
    return this.finished;
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<PageWith<Row>> {
    try {
      yield* this.#feed.pages() as AsyncGenerator<PageWith<Row>>;
    } finally {
      await this.stop();
    }
  }

  async #run({ options, open, resolver, wrapSource, render }: Launch): Promise<Status> {
    const order =
      typeof options.compare === 'string' ? await loadComparator(resolve(options.compare)) : options.compare;
    identityOf(options, []);
    accountOf(options);
    await checkRenderer(options);
    const { runCrawl } = await import('./run.js');
    const { topicTermsFor } = await import('./examples.js');
    const topicTerms = await topicTermsFor(this.dir, options, this.#stop.signal, resolver);
    const { store, close } = open();
    try {
      this.#store = store;
      if (topicTerms) store.meta.set({ topicTerms });
      this.#feed.begin(store);
      const { signal } = this.#stop;
      await runCrawl({ store, options, order, resolver, wrapSource, render, events: this, feed: this.#feed, signal });
      return statusOf(store, false);
    } finally {
      this.#store = undefined;
      close();
    }
  }
}
