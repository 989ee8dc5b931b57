import { openSqlite } from './sqlite.js';

/** A set of texts in a temporary file, for an export that must sort or remember more than fits in memory. */
export class ScratchSet {
  readonly #db = openSqlite('').exec('CREATE TABLE texts (text TEXT PRIMARY KEY) WITHOUT ROWID; BEGIN');
  readonly #insert = this.#db.prepare('INSERT OR IGNORE INTO texts VALUES (?)');
  readonly #next = this.#db.prepare<[string], string>('SELECT min(text) FROM texts WHERE text > ?').pluck();

  /** False if it was there already. */
  add(text: string): boolean {
    return this.#insert.run(text).changes > 0;
  }

  /** In the order of their bytes. */
  *sorted(): Generator<string> {
    for (let text = this.#next.get(''); text; text = this.#next.get(text)) yield text;
  }

  close(): void {
    this.#db.close();
  }
}

/** Likewise, a map from texts to JSON. */
export class ScratchMap<Value> {
  readonly #db = openSqlite('').exec('CREATE TABLE pairs (key TEXT PRIMARY KEY, value TEXT) WITHOUT ROWID; BEGIN');
  readonly #set = this.#db.prepare('INSERT OR REPLACE INTO pairs VALUES (?, ?)');
  readonly #get = this.#db.prepare<[string], string>('SELECT value FROM pairs WHERE key = ?').pluck();

  set(key: string, value: Value): void {
    this.#set.run(key, JSON.stringify(value));
  }

  get(key: string): Value | undefined {
    const value = this.#get.get(key);
    return value === undefined ? undefined : JSON.parse(value);
  }

  close(): void {
    this.#db.close();
  }
}
