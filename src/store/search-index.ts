/** The full-text index of the saved pages. */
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
/**
 * Scoring is what a search costs. Words that more pages than this hold say little, so only this many are scored: the
 * first that the crawl found, and as many again of those that have the words in their title.
 */
const MOST_SCORED = 10_000;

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

  /** The best `most` pages for an FTS5 expression, by BM25. */
  best(expression: string, most: number): Ranked[] {
    const scored = `SELECT rowid AS id, -bm25(search, ${TITLE_WEIGHT}, 1) AS score FROM search WHERE search MATCH :expression`;
    const last = this.db
      .sql<number>(`SELECT rowid FROM search(?) LIMIT 1 OFFSET ${MOST_SCORED}`)
      .pluck()
      .get(expression);
    if (last === undefined)
      return this.db.sql<Ranked>(`${scored} ORDER BY score DESC, id LIMIT :most`).all({ expression, most });
    const titled = `SELECT rowid FROM search('title: (' || :expression || ')') WHERE rowid >= :last LIMIT ${MOST_SCORED}`;
    return this.db
      .sql<Ranked>(`${scored} AND (+rowid < :last OR +rowid IN (${titled})) ORDER BY score DESC, id LIMIT :most`)
      .all({ expression, most, last });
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
