import type { Diagnostics, FetchedBy } from '../model.js';
import type { Database } from './database.js';

export interface Attempt {
  readonly at: number;
  readonly ms: number;
  readonly url: string;
  readonly fetchedBy: FetchedBy;
  /** `saved`, `redirect`, `unchanged`, `needs-browser`, or a reason. */
  readonly outcome: string;
  readonly status?: number;
  readonly message?: string;
  readonly screenshot?: string;
  readonly diagnostics?: Diagnostics;
}

export const withoutNulls = <T>(row: object): T =>
  Object.fromEntries(Object.entries(row).filter(([, value]) => value !== null && value !== undefined)) as T;

/** Every request made for a URL, with its evidence. */
export class Attempts {
  constructor(private readonly db: Database) {}

  add(urlId: number, { at, ms, url, fetchedBy, outcome, status, message, screenshot, diagnostics }: Attempt): void {
    this.db
      .sql('INSERT INTO attempts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)')
      .run(
        urlId,
        at,
        ms,
        url,
        fetchedBy,
        outcome,
        status,
        message,
        screenshot,
        diagnostics && JSON.stringify(diagnostics),
      );
  }

  of(urlId: number): Attempt[] {
    return this.db
      .sql<{ diagnostics: string | null }>(
        'SELECT at, ms, url, fetchedBy, outcome, status, message, screenshot, diagnostics FROM attempts WHERE urlId = ? ORDER BY rowid',
      )
      .all(urlId)
      .map((row) => withoutNulls({ ...row, diagnostics: JSON.parse(row.diagnostics ?? 'null') }));
  }

  /** The attempts on every URL that ended at an address, by redirects or not. */
  leadingTo(finalUrl: string): Attempt[] {
    const ids = this.db.sql<number>('SELECT id FROM urls WHERE finalUrl = ?').pluck().all(finalUrl);
    return ids.flatMap((id) => this.of(id));
  }

  /** The URL whose redirects led through an address. */
  urlIdAt(address: string): number | undefined {
    return this.db
      .sql<number>(
        'SELECT id FROM urls WHERE finalUrl = :address UNION ALL SELECT urlId FROM attempts WHERE url = :address',
      )
      .pluck()
      .get({ address });
  }
}
