/** Rows by a text key: in the store, or as a draft of changes to it. */
import { LRUCache } from 'lru-cache';
import type { Database } from './database.js';

/** A `Map` is one. */
export interface Table<Row> {
  get(key: string): Row | undefined;
  set(key: string, row: Row): unknown;
}

const MOST_CACHED = 20_000;

/** A table with the column `key`. Reads are cached, so only the process that holds the folder's lock may use it. */
export class StoredTable<Row extends object> implements Table<Row> {
  /** Made at the first use, since a reader of the crawl needs none. `false` stands for a key with no row. */
  #cache?: LRUCache<string, Row | false>;

  constructor(
    private readonly db: Database,
    private readonly name: string,
    private readonly jsonColumns: readonly (keyof Row & string)[] = [],
  ) {}

  get(key: string): Row | undefined {
    let row = this.#cached().get(key);
    if (row === undefined) {
      row = this.#read(key);
      this.#cached().set(key, row);
    }
    return row || undefined;
  }

  set(key: string, row: Row): void {
    const values: Record<string, unknown> = { ...row, key };
    for (const column of this.jsonColumns) values[column] = JSON.stringify(row[column]);
    const columns = Object.keys(values);
    this.db.sql(`REPLACE INTO ${this.name} (${columns}) VALUES (${columns.map(() => '?')})`).run(Object.values(values));
    this.#cached().set(key, row);
  }

  #cached(): LRUCache<string, Row | false> {
    this.#cache ??= new LRUCache({ maxSize: MOST_CACHED, sizeCalculation: () => 1 });
    return this.#cache;
  }

  #read(key: string): Row | false {
    const found = this.db.sql<Record<string, unknown>>(`SELECT * FROM ${this.name} WHERE key = ?`).get(key);
    if (!found) return false;
    const { key: _key, ...row } = found;
    for (const column of this.jsonColumns) row[column] = JSON.parse(row[column] as string);
    return row as Row;
  }
}

/** Reads through to another table, and keeps what is set to itself until it is saved. */
export class DraftTable<Row> implements Table<Row> {
  readonly #changes = new Map<string, Row>();

  constructor(private readonly base: Table<Row>) {}

  get(key: string): Row | undefined {
    return this.#changes.get(key) ?? this.base.get(key);
  }

  set(key: string, row: Row): void {
    this.#changes.set(key, row);
  }

  save(): void {
    for (const [key, row] of this.#changes) this.base.set(key, row);
  }
}
