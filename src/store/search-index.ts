/** The full-text index of the saved pages. */
import type { PageKind } from '../model.js';
import type { Database } from './database.js';

export interface Ranked {
  readonly id: number;
  readonly score: number;
}

export interface IndexedPage {
  readonly url: string;
  readonly title: string;
  readonly mainText: string;
}

const TITLE_WEIGHT = 8;

export class SearchIndex {
  constructor(private readonly db: Database) {}

  /**
   * Takes tokens, as `indexText` gives them. FTS5 writes a segment whenever another statement follows, so the pages of a
   * transaction are added at its end.
   */
  add(id: number, title: string, body: string): void {
    const insert = this.db.sql('INSERT INTO search (rowid, title, body) VALUES (?, ?, ?)');
    this.db.writeLast(() => insert.run(id, title, body));
  }

  remove(id: number): void {
    this.db.writeLast(() => this.db.sql('DELETE FROM search WHERE rowid = ?').run(id));
  }

  /** The pages that match an FTS5 expression, best first by BM25. All are scored, however few are asked for. */
  best(expression: string, most = -1): Ranked[] {
    // One JSON text crosses from SQLite several times as fast as an object for each row.
    const source = `SELECT json_group_array(json_array(id, score)) FROM (
      SELECT rowid AS id, -bm25(search, ${TITLE_WEIGHT}, 1) AS score FROM search(?) ORDER BY score DESC, id LIMIT ?)`;
    const rows: [number, number][] = JSON.parse(this.db.sql<string>(source).pluck().get(expression, most) ?? '[]');
    return rows.map(([id, score]) => ({ id, score }));
  }

  kind(id: number): PageKind | undefined {
    return this.db.sql<PageKind>('SELECT kind FROM pages WHERE id = ?').pluck().get(id);
  }

  /** Ids in order of how near their pages are to the seeds: by links followed, then by the length of the address. */
  nearestFirst(ids: readonly number[]): number[] {
    const source = 'SELECT urls.id FROM json_each(?) JOIN urls ON urls.id = value ORDER BY depth, length(url), key';
    return this.db.sql<number>(source).pluck().all(JSON.stringify(ids));
  }

  /** The ids of what a page links to. A link to a duplicate counts as one to its original. */
  linkedFrom(id: number): number[] {
    const source = 'SELECT ifnull(duplicateOf, id) FROM links JOIN urls ON id = toId WHERE fromId = ?';
    return this.db.sql<number>(source).pluck().all(id);
  }

  /** Whether a link between the pages has the words with which its target's title begins, and its own page's does not. */
  linksByTitle(fromId: number, toId: number): boolean {
    const source = `SELECT 1 FROM links JOIN pages own ON own.id = fromId JOIN pages target ON target.id = toId
      WHERE fromId = ? AND toId = ? AND instr(target.title, links.text) = 1 AND instr(own.title, links.text) != 1`;
    return this.db.sql(source).get(fromId, toId) !== undefined;
  }

  /** How many pages an expression matches, counting no further than `most`. */
  count(expression: string, most: number): number {
    return (
      this.db.sql<number>('SELECT count(*) FROM (SELECT 1 FROM search(?) LIMIT ?)').pluck().get(expression, most) ?? 0
    );
  }

  page(id: number): IndexedPage | undefined {
    return this.db.sql<IndexedPage>('SELECT url, title, mainText FROM pages JOIN urls USING (id) WHERE id = ?').get(id);
  }

  terms(id: number): Record<string, number> | undefined {
    const json = this.db.sql<string>('SELECT terms FROM pages WHERE id = ?').pluck().get(id);
    return json === undefined ? undefined : JSON.parse(json);
  }
}
