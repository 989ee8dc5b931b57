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
