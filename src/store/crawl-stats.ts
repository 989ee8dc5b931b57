/** Counts over a crawl. */
import type { FetchedBy, Reason, State } from '../model.js';
import type { Database } from './database.js';

export type StateCounts = Readonly<Record<State, number>>;

export interface ReasonCount {
  readonly state: State;
  readonly reason: Reason;
  readonly count: number;
}

export interface HostCount {
  readonly host: string;
  readonly waiting: number;
  readonly done: number;
  readonly failed: number;
  /** What the host asked for, if more than the crawl's own delay. */
  readonly delayMs: number | null;
}

export interface PatternCount {
  /** An address with `*` for its varying parts. */
  readonly pattern: string;
  readonly count: number;
}

export class CrawlStats {
  constructor(private readonly db: Database) {}

  states(): StateCounts {
    const counts = { waiting: 0, processing: 0, done: 0, failed: 0, discarded: 0 };
    for (const { state, n } of this.db.sql<{ state: State; n: number }>('SELECT state, n FROM counts').all())
      counts[state] += n;
    return counts;
  }

  reasons(): ReasonCount[] {
    return this.db
      .sql<ReasonCount>(
        "SELECT state, reason, n AS count FROM counts WHERE reason <> '' AND n > 0 ORDER BY state DESC, n DESC",
      )
      .all();
  }

  /** The share of the pages with a relevance in which it is at least `least`. Undefined if none has one. */
  shareRelevant(least: number): number | undefined {
    const source = 'SELECT total(n * (relevance >= ?)) / sum(n) FROM relevances';
    return this.db.sql<number | null>(source).pluck().get(least) ?? undefined;
  }

  /** The first URL that ended for a reason, with its message. */
  example(state: State, reason: Reason): { url: string; message: string | null } | undefined {
    return this.db
      .sql<{ url: string; message: string | null }>(
        'SELECT url, message FROM urls WHERE state = ? AND reason = ? LIMIT 1',
      )
      .get(state, reason);
  }

  /** How many saved pages have a `cutShort`, and the first of them. */
  cutShort(): { count: number; example?: { url: string; message: string } } {
    const pages = "pages INDEXED BY pagesCutShort JOIN urls USING (id) WHERE details ->> 'cutShort' IS NOT NULL";
    return {
      count: this.db.sql<number>(`SELECT count(*) FROM ${pages}`).pluck().get() ?? 0,
      example: this.db
        .sql<{ url: string; message: string }>(`SELECT url, details ->> 'cutShort' AS message FROM ${pages} LIMIT 1`)
        .get(),
    };
  }

  /** The patterns with which most URLs were set aside. */
  setAside(most: number): PatternCount[] {
    const source = `SELECT pattern, count(*) AS count FROM urls INDEXED BY urlsByPattern
      WHERE pattern IS NOT NULL AND visitOrder IS NULL AND reason = 'low-yield' GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT ?`;
    return this.db.sql<PatternCount>(source).all(most);
  }

  ways(): Partial<Record<FetchedBy, number>> {
    const source = "SELECT fetchedBy, count(*) FROM urls WHERE visitOrder IS NOT NULL AND state = 'done' GROUP BY 1";
    return Object.fromEntries(this.db.sql<[FetchedBy, number]>(source).raw().all());
  }

  /** The busiest hosts that have anything but discarded URLs. */
  hosts(most: number): HostCount[] {
    return this.db
      .sql<HostCount>(`SELECT host, sum(state IN ('waiting', 'processing')) AS waiting, sum(state = 'done') AS done,
          sum(state = 'failed') AS failed, (SELECT delayMs FROM hosts WHERE hosts.host = urls.host) AS delayMs
        FROM urls WHERE state <> 'discarded' GROUP BY host ORDER BY count(*) DESC, host LIMIT ?`)
      .all(most);
  }
}
