import type { Memory } from '../text/memory.js';
import type { Database } from './database.js';

const MOST_CACHED = 50_000;

/** What the crawl has learned. Reads are cached, so only the process that holds the folder's lock may use it. */
export class Lessons implements Memory {
  readonly #cache = new Map<string, unknown>();

  constructor(private readonly db: Database) {}

  get<Value>(key: string): Value | undefined {
    let value = this.#cache.get(key);
    if (value === undefined) {
      const json = this.db.sql<{ value: string }>('SELECT value FROM lessons WHERE key = ?').get(key)?.value;
      value = JSON.parse(json ?? 'null');
      this.#keep(key, value);
    }
    return (value ?? undefined) as Value | undefined;
  }

  set(key: string, value: unknown): void {
    if (this.#cache.get(key) === value) return;
    this.db.sql('INSERT OR REPLACE INTO lessons VALUES (?, ?)').run(key, JSON.stringify(value));
    this.#keep(key, value);
  }

  #keep(key: string, value: unknown): void {
    if (this.#cache.size >= MOST_CACHED) this.#cache.clear();
    this.#cache.set(key, value);
  }
}
