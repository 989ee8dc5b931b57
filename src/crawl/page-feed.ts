/** Hands a crawl's pages to a program's loop: each at least once, over all runs, and no faster than the loop takes them. */
import type { ReadPage } from '../config/read-page.js';
import { Database } from '../store/database.js';
import type { Store } from '../store/store.js';
import { storeOn } from '../store/store.js';

/** With so many pages waiting for the loop, no further visit begins. */
const MAX_BACKLOG = 20;

export class PageFeed {
  /** Called when the loop has got through a page. */
  onProgress = (): void => {};
  #store?: Store;
  #hasBegun = false;
  #hasEnded = false;
  #isLooping = false;
  #wake = (): void => {};

  constructor(private readonly dir: string) {}

  get isFull(): boolean {
    return this.#isLooping && this.#store?.deliveries.ready(MAX_BACKLOG).length === MAX_BACKLOG;
  }

  begin(store: Store): void {
    if (!store.meta.get('isLoopedOver')) store.deliveries.clear();
    if (this.#isLooping) store.meta.set({ isLoopedOver: true });
    this.#store = store;
    this.#hasBegun = true;
    this.wake();
  }

  end(): void {
    this.#store = undefined;
    this.#hasEnded = true;
    this.wake();
  }

  wake(): void {
    this.#wake();
  }

  /** A page counts as delivered when the loop asks for the next one. */
  async *pages(): AsyncGenerator<ReadPage> {
    this.#isLooping = true;
    const { withMarkdown } = await import('../export/lazy-markdown.js');
    while (!this.#hasBegun && !this.#hasEnded) await this.#sleep();
    if (!this.#hasBegun) return;
    // The loop may outlast the run, so it has a connection of its own.
    const db = Database.open(this.dir);
    try {
      const { deliveries, records, meta } = storeOn(db);
      meta.set({ isLoopedOver: true });
      for (;;) {
        const [next] = deliveries.ready(1);
        if (!next && this.#hasEnded) return;
        if (!next) await this.#sleep();
        else {
          const record = records.byId(next.urlId);
          if (record?.state === 'done') yield withMarkdown(record, db);
          deliveries.remove(next);
          this.onProgress();
        }
      }
    } finally {
      this.#isLooping = false;
      db.close();
    }
  }

  #sleep(): Promise<void> {
    return new Promise((wake) => (this.#wake = wake));
  }
}
