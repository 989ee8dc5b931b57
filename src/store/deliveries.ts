/** The saved pages that a program's loop has yet to get through. They are added in the transaction that saves them. */
import type { Database } from './database.js';
import type { UrlRow } from './urls.js';

/** Why a saved page may yet be found wrong, and be fetched again. */
export interface Doubts {
  /** The shortcut that served it, and has yet to pass its next check. */
  readonly shortcut?: string;
  /** A hash of its brief text. If the host's next pages have the same, it was a notice that stood in for them all. */
  readonly notice?: number;
}

export interface Delivery {
  readonly turn: number;
  readonly urlId: number;
}

const READY = 'SELECT turn, urlId FROM undelivered WHERE shortcut IS NULL AND notice IS NULL ORDER BY turn';

export class Deliveries {
  constructor(private readonly db: Database) {}

  add({ id, host }: Pick<UrlRow, 'id' | 'host'>, { shortcut, notice }: Doubts): void {
    this.#run(
      'UPDATE undelivered SET notice = NULL WHERE host = ? AND notice IS NOT NULL AND notice IS NOT ?',
      host,
      notice,
    );
    this.#run(
      'REPLACE INTO undelivered (urlId, host, shortcut, notice) VALUES (?, ?, ?, ?)',
      id,
      host,
      shortcut,
      notice,
    );
  }

  confirm(shortcut: string): void {
    this.#run('UPDATE undelivered SET shortcut = NULL WHERE shortcut = ?', shortcut);
  }

  /** The run has made all the checks that it will. */
  confirmAll(): void {
    this.#run('UPDATE undelivered SET shortcut = NULL, notice = NULL WHERE shortcut IS NOT NULL OR notice IS NOT NULL');
  }

  /** The earliest of those that are in no doubt. */
  ready(limit: number): Delivery[] {
    return this.db.sql<Delivery>(`${READY} LIMIT ?`).all(limit);
  }

  /** A page that has been saved again since then has another turn, and stays. */
  remove({ turn }: Delivery): void {
    this.#run('DELETE FROM undelivered WHERE turn = ?', turn);
  }

  clear(): void {
    this.#run('DELETE FROM undelivered');
  }

  #run(source: string, ...values: unknown[]): void {
    this.db.sql(source).run(values.map((value) => value ?? null));
  }
}
