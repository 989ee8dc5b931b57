/** The saved pages as a Crawlee dataset, followed by the items that users have pushed to it. */

import { createRequire } from 'node:module';
import type { Dataset } from '@crawlee/core';
import type { DatasetClientListOptions, DatasetInfo, PaginatedList, StorageClient } from '@crawlee/types';
import { UsageError } from '../errors.js';
import type { PageRecord } from '../model.js';
import type { Database } from './database.js';
import { Meta } from './meta.js';
import { BRIEF, Records } from './records.js';

type Item = Record<string, unknown>;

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

  listItems(options: DatasetClientListOptions = {}): Promise<PaginatedList<Item>> & AsyncIterable<Item> {
    const listing = Promise.resolve().then(() => this.#list(options, options.limit));
    return Object.assign(listing, { [Symbol.asyncIterator]: () => this.#items(options) });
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

  async *#items({
    offset = 0,
    limit = Number.POSITIVE_INFINITY,
    ...rest
  }: DatasetClientListOptions): AsyncGenerator<Item> {
    for (let given = 0; given < limit; given += BATCH) {
      const { items } = this.#list({ ...rest, offset: offset + given }, Math.min(BATCH, limit - given));
      if (!items.length) return;
      yield* items;
    }
  }

  #total(): number {
    return this.db.sql<number>(`SELECT count(*) FROM (${PLACES})`).pluck().get() ?? 0;
  }

  #list(
    { offset = 0, desc = false, fields }: DatasetClientListOptions & { fields?: string[] },
    limit = -1,
  ): PaginatedList<Item> {
    const records = new Records(this.db);
    const items = this.db
      .sql<{ pushed: number; id: number }>(`${PLACES} ORDER BY ${desc ? '1 DESC, 2 DESC' : '1, 2'} LIMIT ? OFFSET ?`)
      .all(limit, offset)
      .map(({ pushed, id }): Item => {
        if (!pushed) return { ...records.byId(id) };
        return JSON.parse(this.db.sql<string>('SELECT json FROM items WHERE id = ?').pluck().get(id) ?? '{}');
      })
      .map((item) => (fields ? Object.fromEntries(fields.map((field) => [field, item[field]])) : item));
    return { items, total: this.#total(), offset, count: items.length, limit: limit < 0 ? items.length : limit, desc };
  }
}

export function datasetOf(db: Database): Dataset<PageRecord & Item> {
  // Loaded here, so that reading a crawl in any other way does not pay for Crawlee.
  const crawlee: typeof import('@crawlee/core') = createRequire(import.meta.url)('@crawlee/core');
  const client = { dataset: () => new SqliteDatasetClient(db) } as unknown as StorageClient;
  return new crawlee.Dataset(
    { id: new Meta(db).get('id') ?? '', client },
    new crawlee.Configuration({ purgeOnStart: false }),
  );
}
