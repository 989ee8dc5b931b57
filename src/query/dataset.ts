/** The saved pages as a Crawlee dataset, followed by the items that users have pushed to it. */

import type { Dataset } from '@crawlee/core';
import type { DatasetInfo, PaginatedList, StorageClient } from '@crawlee/types';
import { UsageError } from '../errors.js';
import { loadCrawleeCore } from '../fetch/crawlee-core.js';
import type { PageRecord } from '../model.js';
import type { Database } from '../store/database.js';
import { Meta } from '../store/meta.js';
import { BRIEF, Records } from '../store/records.js';
import { applyOptions, type DatasetItem, type ListOptions } from './dataset-options.js';

/** As a promise it gives one page of the list, and as an iterable all of it. */
type Listing<T> = Promise<PaginatedList<T>> & AsyncIterable<T>;

const PLACES = `SELECT 0 AS pushed, id FROM (${BRIEF}) WHERE isSaved UNION ALL SELECT 1, id FROM items`;
const BATCH = 100;

class SqliteDatasetClient {
  constructor(private readonly db: Database) {}

  async get(): Promise<DatasetInfo> {
    const meta = new Meta(this.db);
    const createdAt = new Date(meta.get('createdAt') ?? 0);
    return {
      id: meta.get('id') ?? '',
      createdAt,
      modifiedAt: createdAt,
      accessedAt: new Date(),
      itemCount: this.#total(),
    };
  }

  listItems(options: ListOptions = {}): Listing<DatasetItem> {
    return this.#listing(options, (item) => item);
  }

  listEntries(options: ListOptions = {}): Listing<[number, DatasetItem]> {
    return this.#listing(options, (item, index) => [(options.offset ?? 0) + index, item]);
  }

  async pushItems(payload: string): Promise<void> {
    this.db.transaction(() => {
      for (const item of [JSON.parse(payload)].flat())
        this.db.sql('INSERT INTO items (json) VALUES (?)').run(JSON.stringify(item));
    });
  }

  async delete(): Promise<void> {
    throw new UsageError(`this dataset is the crawl itself; to be rid of it, delete ${this.db.dir}`);
  }

  #listing<T>(options: ListOptions, entryOf: (item: DatasetItem, index: number) => T): Listing<T> {
    const page = Promise.resolve().then(() => {
      const listed = this.#list(options);
      return { ...listed, items: listed.items.map(entryOf) };
    });
    return Object.assign(page, { [Symbol.asyncIterator]: () => this.#iterate(options, entryOf) });
  }

  async *#iterate<T>(options: ListOptions, entryOf: (item: DatasetItem, index: number) => T): AsyncGenerator<T> {
    const { offset = 0, limit = Number.POSITIVE_INFINITY } = options;
    let index = 0;
    for (let read = 0; read < limit; read += BATCH) {
      const { items, count } = this.#list({ ...options, offset: offset + read, limit: Math.min(BATCH, limit - read) });
      if (!count) return;
      for (const item of items) yield entryOf(item, index++);
    }
  }

  #total(): number {
    return this.db.sql<number>(`SELECT count(*) FROM (${PLACES})`).pluck().get() ?? 0;
  }

  /** `offset`, `limit` and `count` are in stored items, before unwinding or skipping, since Crawlee pages by them. */
  #list(options: ListOptions): PaginatedList<DatasetItem> {
    const { offset = 0, limit, desc = false } = options;
    const records = new Records(this.db);
    const stored = this.db
      .sql<{ pushed: number; id: number }>(`${PLACES} ORDER BY ${desc ? '1 DESC, 2 DESC' : '1, 2'} LIMIT ? OFFSET ?`)
      .all(limit ?? -1, offset)
      .map(({ pushed, id }): DatasetItem => {
        if (!pushed) return { ...records.byId(id) };
        return JSON.parse(this.db.sql<string>('SELECT json FROM items WHERE id = ?').pluck().get(id) ?? '{}');
      });
    const items = stored.flatMap((item) => applyOptions(item, options));
    return { items, total: this.#total(), offset, count: stored.length, limit: limit ?? stored.length, desc };
  }
}

export function datasetOf(db: Database): Dataset<PageRecord & DatasetItem> {
  // Loaded here, so that reading a crawl in any other way does not pay for Crawlee.
  const crawlee = loadCrawleeCore();
  const client = { dataset: () => new SqliteDatasetClient(db) } as unknown as StorageClient;
  return new crawlee.Dataset(
    { id: new Meta(db).get('id') ?? '', client },
    new crawlee.Configuration({ purgeOnStart: false }),
  );
}
