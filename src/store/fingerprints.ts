/** The index by which a page's likely copies are found. A key may be stale, so a hit is only a candidate. */
import type { Database } from './database.js';
import type { UrlRow } from './urls.js';

export interface Original extends Pick<UrlRow, 'id' | 'url' | 'finalUrl' | 'digest' | 'state' | 'via'> {
  readonly title: string;
  readonly mainText: string;
}

/** Bounds the work for a key that a whole template shares. */
const PAGES_PER_KEY = 8;

export class Fingerprints {
  constructor(private readonly db: Database) {}

  add(urlId: number, keys: readonly number[]): void {
    for (const key of keys) this.db.sql('INSERT OR IGNORE INTO fingerprints VALUES (?, ?)').run(key, urlId);
  }

  /** The ids of the other pages that have at least `least` of the keys, those with the most first. */
  sharing(urlId: number, keys: readonly number[], least = 1): number[] {
    const source = `SELECT urlId FROM fingerprints WHERE key = ? AND urlId <> ? LIMIT ${PAGES_PER_KEY}`;
    const shared = new Map<number, number>();
    for (const key of keys) {
      for (const id of this.db.sql<number>(source).pluck().all(key, urlId)) shared.set(id, (shared.get(id) ?? 0) + 1);
    }
    return [...shared]
      .filter(([, count]) => count >= least)
      .sort((a, b) => b[1] - a[1] || a[0] - b[0])
      .map(([id]) => id);
  }

  /** A page that is saved, or that was and waits to be visited again. */
  original(id: number): Original | undefined {
    const source = `SELECT id, url, finalUrl, digest, state, via, title, mainText FROM urls JOIN pages USING (id)
      WHERE id = ? AND state NOT IN ('failed', 'discarded')`;
    return this.db.sql<Original>(source).get(id);
  }

  duplicatesOf(urlId: number): UrlRow[] {
    return this.db.sql<UrlRow>("SELECT * FROM urls WHERE duplicateOf = ? AND state = 'discarded'").all(urlId);
  }
}
