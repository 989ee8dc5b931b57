import { resolve } from 'node:path';
import type { Dataset } from '@crawlee/core';
import { type Status, statusOf } from '../crawl/status.js';
import type { PageRecord } from '../model.js';
import { Database } from '../store/database.js';
import { datasetOf } from '../store/dataset.js';
import type { RecordFilter } from '../store/records.js';
import { type Store, storeOn } from '../store/store.js';

/** A crawl's folder, open for reading. The crawl may be running meanwhile. */
export class StoredCrawl {
  readonly dir: string;
  readonly #store: Store;

  constructor(dir: string) {
    this.dir = resolve(dir);
    this.#store = storeOn(Database.open(dir));
  }

  status(): Status {
    return { ...statusOf(this.#store), dir: this.dir };
  }

  /** In the order of discovery. */
  pages(filter?: RecordFilter): Iterable<PageRecord> {
    return this.#store.records.all(filter);
  }

  dataset(): Dataset<PageRecord & Record<string, unknown>> {
    return datasetOf(this.#store.db);
  }

  close(): void {
    this.#store.db.close();
  }
}

export const openCrawl = (dir: string): StoredCrawl => new StoredCrawl(dir);
