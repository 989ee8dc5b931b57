/** The table of URLs and the links between them. */
import type { FetchedBy, Link, Reason, State } from '../model.js';
import type { Database } from './database.js';

/** See `schema/urls.ts` for what each column means. */
export interface UrlRow {
  readonly id: number;
  readonly url: string;
  readonly host: string;
  readonly state: State;
  readonly reason: Reason | null;
  readonly message: string | null;
  readonly depth: number;
  readonly parentId: number | null;
  readonly via: Link['via'] | 'seed';
  readonly inlinks: number;
  readonly rank: number;
  readonly score: number;
  readonly scoreParts: string | null;
  readonly clues: string | null;
  readonly tunnel: number;
  readonly barren: number;
  readonly priority: number;
  readonly visitOrder: number | null;
  readonly failures: number;
  readonly notBefore: number;
  readonly fullLoad: 0 | 1;
  readonly hops: string | null;
  readonly validators: string | null;
  readonly finalUrl: string | null;
  readonly status: number | null;
  readonly contentType: string | null;
  readonly fetchedAt: number | null;
  readonly fetchedBy: FetchedBy | null;
  readonly relevance: number | null;
  readonly digest: number | null;
  readonly duplicateOf: number | null;
  readonly screenshot: string | null;
  readonly trace: string | null;
}

export type UrlChange = Partial<Omit<UrlRow, 'id' | 'url'>>;
export type NewUrl = Pick<UrlRow, 'url' | 'host' | 'state' | 'depth' | 'via'> & UrlChange;

/** What the frontier needs to know of a URL that has never been visited. */
export type WaitingRow = Pick<UrlRow, 'id' | 'url' | 'host' | 'depth' | 'score' | 'inlinks' | 'priority'>;

const FRESH = "state = 'waiting' AND visitOrder IS NULL";
const WAITING_COLUMNS = 'id, url, host, depth, score, inlinks, priority';

export class Urls {
  constructor(private readonly db: Database) {}

  get(id: number): UrlRow {
    const row = this.db.sql<UrlRow>('SELECT * FROM urls WHERE id = ?').get(id);
    if (!row) throw new Error(`the store has no URL with the id ${id}`);
    return row;
  }

  find(url: string): UrlRow | undefined {
    return this.db.sql<UrlRow>('SELECT * FROM urls WHERE url = ?').get(url);
  }

  /** The saved page that was loaded from `url`, whether it was linked so or arrived there by redirects. */
  savedAt(url: string): UrlRow | undefined {
    // A script may give many pages one address, so that alone makes no page its owner.
    const source =
      "SELECT * FROM urls WHERE finalUrl = ? AND state = 'done' AND finalUrl = ifnull(hops ->> '$[#-1]', url)";
    return this.db.sql<UrlRow>(source).get(url);
  }

  add(values: NewUrl): UrlRow {
    const names = Object.keys(values);
    const source = `INSERT INTO urls (${names}) VALUES (${names.map(() => '?')}) RETURNING *`;
    return this.db.sql<UrlRow>(source).get(Object.values(values)) as UrlRow;
  }

  change<Row extends Pick<UrlRow, 'id'>>(row: Row, change: UrlChange): Row {
    const source = `UPDATE urls SET ${Object.keys(change).map((name) => `${name} = ?`)} WHERE id = ?`;
    this.db.sql(source).run(Object.values(change), row.id);
    return { ...row, ...change };
  }

  /** Records a link. False if it was known. */
  link(fromId: number, toId: number, text: string): boolean {
    return this.db.sql('INSERT OR IGNORE INTO links VALUES (?, ?, ?)').run(fromId, toId, text).changes > 0;
  }

  /** The URLs that a page links to and that lie deeper than `depth`. */
  childrenDeeperThan(fromId: number, depth: number): UrlRow[] {
    return this.db
      .sql<UrlRow>('SELECT urls.* FROM links JOIN urls ON id = toId WHERE fromId = ? AND depth > ?')
      .all(fromId, depth);
  }

  /** The first in line of a host's unvisited URLs. */
  firstWaiting(host: string): WaitingRow | undefined {
    const source = `SELECT ${WAITING_COLUMNS} FROM urls WHERE ${FRESH} AND host = ? ORDER BY priority, id LIMIT 1`;
    return this.db.sql<WaitingRow>(source).get(host);
  }

  allWaiting(): Iterable<WaitingRow> {
    return this.db.sql<WaitingRow>(`SELECT ${WAITING_COLUMNS} FROM urls WHERE ${FRESH}`).iterate();
  }

  waitingHosts(): string[] {
    return this.db.sql<string>(`SELECT DISTINCT host FROM urls WHERE ${FRESH}`).pluck().all();
  }

  /** URLs that have been claimed and have no final state: leases, retries and redirects. */
  underWay(): UrlRow[] {
    return this.db
      .sql<UrlRow>("SELECT * FROM urls WHERE state IN ('waiting', 'processing') AND visitOrder IS NOT NULL")
      .all();
  }

  /** How many URLs have been charged to the page budget. */
  visitedCount(): number {
    return (
      this.db.sql<number>('SELECT ifnull(max(visitOrder), 0) FROM urls WHERE visitOrder IS NOT NULL').pluck().get() ?? 0
    );
  }

  seeds(): UrlRow[] {
    return this.db.sql<UrlRow>("SELECT * FROM urls WHERE via = 'seed'").all();
  }

  /** Puts back the failures, and the URLs refused with a message that contains `passingMark`. */
  requeueFailed(passingMark: string): void {
    this.db
      .sql(`UPDATE urls SET state = 'waiting', reason = NULL, message = NULL, failures = 0, notBefore = 0, hops = NULL
        WHERE state = 'failed' OR (reason = 'robots' AND instr(message, ?))`)
      .run(passingMark);
  }

  /** Applies another depth limit to the URLs that have not been visited. */
  limitDepth(depth: number, message: string): void {
    this.db
      .sql("UPDATE urls SET state = 'waiting', reason = NULL, message = NULL WHERE reason = 'too-deep' AND depth <= ?")
      .run(depth);
    this.db
      .sql(`UPDATE urls SET state = 'discarded', reason = 'too-deep', message = ? WHERE ${FRESH} AND depth > ?`)
      .run(message, depth);
  }
}
