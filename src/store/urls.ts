/** Reads the table of URLs. Only the frontier writes to it: see `frontier/url-states.ts`. */

import type { FetchedBy, Link, Reason, State } from '../model.js';
import { placeOf } from '../urls/places.js';
import type { Database } from './database.js';

export interface UrlRow {
  readonly id: number;
  readonly url: string;
  /** Whose queue it waits in: the host of its latest redirect, if it has one. */
  readonly host: string;
  readonly state: State;
  readonly reason: Reason | null;
  readonly message: string | null;
  readonly depth: number;
  readonly parentId: number | null;
  readonly via: Link['via'] | 'seed';
  readonly inlinks: number;
  /** What the pages that link here have passed on. */
  readonly rank: number;
  readonly score: number;
  /** JSON: `{ name: number }`. */
  readonly scoreParts: string | null;
  /** JSON: what the links to it say of the topic. */
  readonly linkFeatures: string | null;
  /** The fewest off-topic pages in a row that lead here. */
  readonly tunnel: number;
  /** The fewest pages in a row with nothing new that lead here. */
  readonly pagesWithNothingNew: number;
  /** Neither a sitemap nor the content of a page with something new has named it. */
  readonly maySetAside: 0 | 1;
  /** The pattern for whose low yield it was last postponed or set aside. */
  readonly pattern: string | null;
  /** The lowest goes first. */
  readonly priority: number;
  /** Set at the first lease, which charges the URL to the page budget. */
  readonly visitOrder: number | null;
  readonly failures: number;
  readonly notBefore: number;
  readonly fullLoad: 0 | 1;
  /** JSON: the redirects of the current attempt. */
  readonly redirects: string | null;
  /** JSON: set only where a 304 can be trusted. */
  readonly validators: string | null;
  readonly finalUrl: string | null;
  readonly status: number | null;
  readonly contentType: string | null;
  readonly fetchedAt: number | null;
  readonly fetchedBy: FetchedBy | null;
  readonly relevance: number | null;
  /** A hash of the content that was last read. */
  readonly digest: number | null;
  readonly duplicateOf: number | null;
  readonly screenshot: string | null;
  readonly trace: string | null;
  /** JSON: what a handler enqueued it with. Null unless one did. */
  readonly data: string | null;
}

/** The `data` of a URL that was enqueued with none. */
export const NO_DATA = 'null';

/** What the frontier needs to know of a URL to give it its turn. */
export type WaitingRow = Pick<UrlRow, 'id' | 'url' | 'host' | 'depth' | 'score' | 'inlinks' | 'priority'>;

export interface SavedText {
  readonly url: string;
  readonly mainText: string;
}

export const UNVISITED = "state = 'waiting' AND visitOrder IS NULL";
/** Retries, redirects, recovered leases, and the pages of a recrawl. */
const WAITING_AGAIN = "state = 'waiting' AND visitOrder IS NOT NULL";
const WAITING_COLUMNS = 'id, url, host, depth, score, inlinks, priority';

/** A script may give many pages one address, so a page counts as saved only at the address that it was loaded from. */
export const SAVED_AT_FINAL_URL = "state = 'done' AND finalUrl = ifnull(redirects ->> '$[#-1]', url)";

export const redirectsOf = (row: Pick<UrlRow, 'redirects'>): string[] => JSON.parse(row.redirects ?? '[]');

/** The address that a row's next visit loads. */
export const addressOf = (row: Pick<UrlRow, 'url' | 'redirects'>): string => redirectsOf(row).at(-1) ?? row.url;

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
    return this.db.sql<UrlRow>(`SELECT * FROM urls WHERE finalUrl = ? AND ${SAVED_AT_FINAL_URL}`).get(url);
  }

  /** The page of an origin that was saved last, whole if one is, apart from these URLs and the pages that `skips`. */
  lastSavedUnder(
    origin: string,
    exceptIds: readonly number[] = [],
    skips: (page: SavedText) => boolean = () => false,
  ): SavedText | undefined {
    const ids = JSON.stringify(exceptIds);
    const listed = 'id IN (SELECT value FROM json_each(:ids))';
    const source = `SELECT finalUrl AS url, mainText FROM (
        SELECT id, finalUrl, state, fetchedAt FROM urls WHERE finalUrl >= :origin || '/' AND finalUrl < :origin || '0'
          AND id IN (SELECT id FROM pages) AND NOT ${listed}
        ORDER BY state = 'done' DESC, fetchedAt DESC LIMIT 200) AS saved
      CROSS JOIN pages USING (id) WHERE isHtml
      ORDER BY details ->> 'cutShort' IS NULL DESC, state = 'done' DESC, saved.fetchedAt DESC`;
    const saved = this.db.sql<SavedText>(source).all({ origin, ids });
    const others = this.db.sql<string>(`SELECT coalesce(finalUrl, url) FROM urls WHERE ${listed}`).pluck();
    const places = new Set(others.all({ ids }).map(placeOf));
    // One that differs from them in its parameters alone may well be the same page, so it is the last choice.
    return saved.find((page) => !places.has(placeOf(page.url)) && !skips(page)) ?? saved.find((page) => !skips(page));
  }

  /** The first in line of a host's unvisited URLs. */
  firstUnvisited(host: string): WaitingRow | undefined {
    const source = `SELECT ${WAITING_COLUMNS} FROM urls WHERE ${UNVISITED} AND host = ? ORDER BY priority, id LIMIT 1`;
    return this.db.sql<WaitingRow>(source).get(host);
  }

  /** The first that is due of a host's URLs that were leased before. */
  firstWaitingAgain(host: string): (WaitingRow & Pick<UrlRow, 'notBefore'>) | undefined {
    const source = `SELECT ${WAITING_COLUMNS}, notBefore FROM urls
      WHERE ${WAITING_AGAIN} AND host = ? ORDER BY notBefore, visitOrder LIMIT 1`;
    return this.db.sql<WaitingRow & Pick<UrlRow, 'notBefore'>>(source).get(host);
  }

  allUnvisited(): Iterable<WaitingRow> {
    return this.db.sql<WaitingRow>(`SELECT ${WAITING_COLUMNS} FROM urls WHERE ${UNVISITED}`).iterate();
  }

  waitingHosts(): string[] {
    const source = `SELECT host FROM urls WHERE ${UNVISITED} UNION SELECT host FROM urls WHERE ${WAITING_AGAIN}`;
    return this.db.sql<string>(source).pluck().all();
  }

  /** The URLs that were postponed or set aside with a pattern. */
  heldBackWith(pattern: string): UrlRow[] {
    const source = `SELECT * FROM urls INDEXED BY urlsByPattern
      WHERE pattern = ? AND visitOrder IS NULL AND (state = 'waiting' OR reason = 'low-yield')`;
    return this.db.sql<UrlRow>(source).all(pattern);
  }

  parentOf({ parentId }: Pick<UrlRow, 'parentId'>): UrlRow | undefined {
    return parentId ? this.get(parentId) : undefined;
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
}
