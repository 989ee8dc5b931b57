/** A crawl's URLs as the rows of a table: filtered, sorted and taken a page at a time. */
import type { PageKind, PageRecord, Reason, State } from '../model.js';
import { withoutNulls } from './attempts.js';
import type { Database } from './database.js';

export type PageRow = Pick<
  PageRecord,
  | 'url'
  | 'finalUrl'
  | 'state'
  | 'reason'
  | 'message'
  | 'status'
  | 'depth'
  | 'score'
  | 'relevance'
  | 'fetchedAt'
  | 'kind'
  | 'title'
  | 'language'
  | 'screenshot'
>;

export interface LinkRow extends Pick<PageRecord, 'url' | 'state' | 'reason' | 'score'> {
  readonly text: string;
}

export interface RowFilter {
  readonly state?: State;
  readonly reason?: Reason;
  readonly kind?: PageKind;
  /** In any case, with or without percent escapes. */
  readonly urlContains?: string;
  /** The exact start of the address at which its redirects ended. */
  readonly folder?: string;
  readonly minRelevance?: number;
  readonly hasScreenshot?: boolean;
  /** Done, or saved before a recrawl that has not judged it yet. */
  readonly isSaved?: boolean;
  readonly isCutShort?: boolean;
}

const ORDERS = {
  visit: 'visitOrder IS NULL, visitOrder',
  latest: 'fetchedAt DESC',
  relevance: 'relevance DESC',
  score: 'score DESC',
  depth: 'depth',
  url: 'url',
} as const;
export type Sort = keyof typeof ORDERS;
export const SORTS = Object.keys(ORDERS) as Sort[];

const ADDRESS = 'ifnull(finalUrl, url)';
const HELD_BY_RECRAWL = 'id IN (SELECT id FROM revisits WHERE earlierRow IS NOT NULL)';
const SAVED = `(state = 'done' OR ${HELD_BY_RECRAWL})`;

const CONDITIONS: Record<keyof RowFilter, string> = {
  state: 'state = :state',
  reason: 'reason = :reason',
  kind: '(SELECT kind FROM pages AS own WHERE own.id = urls.id) = :kind',
  urlContains: `(${['url', 'finalUrl'].flatMap((column) => [':typed', ':escaped'].map((text) => `${column} LIKE ${text} ESCAPE '\\'`)).join(' OR ')})`,
  folder: `substr(${ADDRESS}, 1, length(:folder)) = :folder`,
  minRelevance: 'ifnull(relevance, 0) >= :minRelevance',
  hasScreenshot: '(screenshot IS NOT NULL) = :hasScreenshot',
  isSaved: `${SAVED} = :isSaved`,
  isCutShort: `(id IN (SELECT id FROM pages INDEXED BY pagesCutShort WHERE details ->> 'cutShort' IS NOT NULL)) = :isCutShort`,
};

const ROW = `SELECT url, nullif(finalUrl, url) AS finalUrl, state, reason, message, status, depth, score, relevance, kind, title, screenshot,
  nullif(details ->> 'language', '') AS language,
  strftime('%Y-%m-%dT%H:%M:%fZ', fetchedAt / 1000.0, 'unixepoch') AS fetchedAt FROM urls LEFT JOIN pages USING (id)`;

const containing = (text: string): string => `%${text.replace(/[\\%_]/g, '\\$&')}%`;

function whereOf(filter: RowFilter): { where: string; values: object } {
  const keys = (Object.keys(CONDITIONS) as (keyof RowFilter)[]).filter((key) => filter[key] !== undefined);
  const text = filter.urlContains ?? '';
  return {
    where: keys.map((key) => CONDITIONS[key]).join(' AND ') || 'true',
    values: {
      ...filter,
      hasScreenshot: Number(filter.hasScreenshot),
      isSaved: Number(filter.isSaved),
      isCutShort: Number(filter.isCutShort),
      typed: containing(text),
      escaped: containing(encodeURI(text)),
    },
  };
}

export class Listing {
  constructor(private readonly db: Database) {}

  count(filter: RowFilter): number {
    const { where, values } = whereOf(filter);
    return this.db.sql<number>(`SELECT count(*) FROM urls WHERE ${where}`).pluck().get(values) ?? 0;
  }

  /** Only ids are sorted, so that a late page costs little more than the first. */
  rows(filter: RowFilter, sort: Sort, offset: number, limit: number): PageRow[] {
    const { where, values } = whereOf(filter);
    const row = this.db.sql<object>(`${ROW} WHERE id = ?`);
    return this.db
      .sql<number>(`SELECT id FROM urls WHERE ${where} ORDER BY ${ORDERS[sort]}, id LIMIT :limit OFFSET :offset`)
      .pluck()
      .all({ ...values, limit, offset })
      .map((id) => withoutNulls(row.get(id) as object));
  }

  passes(id: number, filter: RowFilter): boolean {
    const { where, values } = whereOf(filter);
    return this.db.sql(`SELECT 1 FROM urls WHERE id = :id AND ${where}`).get({ ...values, id }) !== undefined;
  }

  row(url: string): PageRow | undefined {
    const found = this.db.sql<object>(`${ROW} WHERE url = ?`).get(url);
    return found && withoutNulls(found);
  }

  /** A page's links, each with what became of its target. */
  linksFrom(id: number): LinkRow[] {
    return this.db
      .sql<object>('SELECT url, text, state, reason, score FROM links JOIN urls ON id = toId WHERE fromId = ?')
      .all(id)
      .map((row) => withoutNulls(row));
  }

  /** The saved pages that the unfinished recrawl has not saved again: how many, and the first `most`. */
  notSavedAgain(most: number): { total: number; pages: { url: string; message: string }[] } {
    const rows = `urls WHERE ${HELD_BY_RECRAWL} AND +state != 'done'`;
    return {
      total: this.db.sql<number>(`SELECT count(*) FROM ${rows}`).pluck().get() ?? 0,
      pages: this.db
        .sql<{ url: string; message: string }>(`SELECT url, ifnull(message, '') AS message FROM ${rows} LIMIT ?`)
        .all(most),
    };
  }

  /** The saved pages whose final address begins with `prefix`, each as that address and its relevance. */
  savedUnder(prefix: string): [url: string, relevance: number | null][] {
    return this.db
      .sql<[string, number | null]>(
        `SELECT ${ADDRESS}, relevance FROM urls WHERE ${ADDRESS} BETWEEN ? AND ? AND ${SAVED}`,
      )
      .raw()
      .all(prefix, `${prefix}\u{10ffff}`);
  }
}
