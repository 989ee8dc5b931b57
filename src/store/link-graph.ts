/** The links between a crawl's URLs. */
import type { Reason } from '../model.js';
import { withoutNulls } from './attempts.js';
import type { Database } from './database.js';

/** A page that holds a link, and the link's text. */
export interface LinkSource {
  readonly url: string;
  readonly text: string;
}

export interface BrokenLink {
  readonly url: string;
  readonly reason: Reason;
  readonly message?: string;
  readonly status?: number;
  /** How many pages link to it. */
  readonly inlinks: number;
  /** The first of those pages. */
  readonly linkedFrom: readonly LinkSource[];
}

export interface OutLink {
  readonly id: number;
  readonly url: string;
  readonly duplicateOf: number | null;
  readonly text: string;
}

/** A page that was blank, crashed or turned the crawler away may well work for a visitor. */
const BROKEN = `state = 'failed' AND reason IN ('http-error', 'soft-404', 'network', 'timeout', 'redirect-loop')
  AND ifnull(status, 0) NOT IN (401, 429)`;

export class LinkGraph {
  constructor(private readonly db: Database) {}

  add(fromId: number, toId: number, text: string): void {
    this.db.sql('INSERT OR IGNORE INTO links VALUES (?, ?, ?)').run(fromId, toId, text);
  }

  idsFrom(id: number): number[] {
    return this.db.sql<number>('SELECT toId FROM links WHERE fromId = ?').pluck().all(id);
  }

  /** The ids of the URLs that a page links to, and whose `measure` is more than `most`. */
  childrenBeyond(fromId: number, measure: 'depth' | 'tunnel', most: number): number[] {
    const source = `SELECT id FROM links JOIN urls ON id = toId WHERE fromId = ? AND ${measure} > ?`;
    return this.db.sql<number>(source).pluck().all(fromId, most);
  }

  from(id: number): OutLink[] {
    return this.db
      .sql<OutLink>('SELECT id, url, duplicateOf, text FROM links JOIN urls ON id = toId WHERE fromId = ?')
      .all(id);
  }

  to(id: number, most: number): LinkSource[] {
    return this.db
      .sql<LinkSource>('SELECT url, text FROM links CROSS JOIN urls ON id = fromId WHERE toId = ? LIMIT ?')
      .all(id, most);
  }

  textOf(fromId: number, toId: number): string | undefined {
    return this.db.sql<string>('SELECT text FROM links WHERE fromId = ? AND toId = ?').pluck().get(fromId, toId);
  }

  failed(): { url: string; message: string }[] {
    return this.db.sql<{ url: string; message: string }>(`SELECT url, message FROM urls WHERE ${BROKEN}`).all();
  }

  /** The most linked first, each with up to `mostSources` of the pages that hold it. */
  broken(mostSources: number): BrokenLink[] {
    type Row = Omit<BrokenLink, 'linkedFrom'> & { id: number };
    const targets = this.db.sql<Row>(`SELECT id, url, reason, message, status FROM urls WHERE ${BROKEN}`).all();
    if (!targets.length) return [];
    const found = new Map(
      targets.map(({ id, ...row }) => [id, { ...row, inlinks: 0, linkedFrom: [] as LinkSource[] }]),
    );
    const links = this.db.sql<LinkSource & { toId: number }>(
      `SELECT toId, url, text FROM links CROSS JOIN urls ON id = fromId WHERE +toId IN (SELECT id FROM urls WHERE ${BROKEN})`,
    );
    for (const { toId, ...source } of links.iterate()) {
      const target = found.get(toId);
      if (target && target.inlinks++ < mostSources) target.linkedFrom.push(source);
    }
    return [...found.values()]
      .filter(({ inlinks }) => inlinks > 0)
      .sort((a, b) => b.inlinks - a.inlinks)
      .map((each) => withoutNulls(each));
  }
}
