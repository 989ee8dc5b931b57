/** Reads bounded sets of the waiting URLs that have link features, to be scored again. */
import type { Database } from './database.js';
import { UNVISITED, type UrlRow, type WaitingRow } from './urls.js';

/** Enough of a URL to score it. */
export type ScoredRow = WaitingRow & Pick<UrlRow, 'rank' | 'linkFeatures'>;

const SCORED = `${UNVISITED} AND linkFeatures IS NOT NULL`;
/** One JSON text crosses from SQLite several times as fast as an object for each row. */
const ROWS = 'SELECT json_group_array(json_array(id, url, host, depth, inlinks, rank, score, priority, linkFeatures))';

export class RescoringCandidates {
  constructor(private readonly db: Database) {}

  /** The first in a host's queue. */
  first(host: string, most: number): ScoredRow[] {
    const source = `(SELECT * FROM urls WHERE ${SCORED} AND host = :host ORDER BY priority, id LIMIT :most)`;
    return this.#rows(source, { host, most });
  }

  /** Among the URLs on either side of `url` in alphabetical order: its folder, and names like its own. */
  beside(url: string, reach: number): ScoredRow[] {
    const source = `urls NOT INDEXED WHERE ${SCORED} AND id IN (
      SELECT * FROM (SELECT id FROM urls WHERE url > :url ORDER BY url LIMIT :reach) UNION ALL
      SELECT * FROM (SELECT id FROM urls WHERE url < :url ORDER BY url DESC LIMIT :reach))`;
    return this.#rows(source, { url, reach });
  }

  /** Among the links of a hub that were found just before and after the URL `id`. */
  siblings(hubId: number, id: number, reach: number): ScoredRow[] {
    const source = `urls NOT INDEXED WHERE ${SCORED} AND id IN (
      SELECT * FROM (SELECT toId FROM links WHERE fromId = :hubId AND toId > :id ORDER BY toId LIMIT :reach) UNION ALL
      SELECT * FROM (SELECT toId FROM links WHERE fromId = :hubId AND toId < :id ORDER BY toId DESC LIMIT :reach))`;
    return this.#rows(source, { hubId, id, reach });
  }

  /** Among `count` ids, which go round all URLs as `turn` counts up. */
  inTurn(turn: number, count: number): ScoredRow[] {
    const last = this.db.sql<{ id: number }>('SELECT max(id) AS id FROM urls').get()?.id ?? 0;
    const from = (turn % (Math.floor(last / count) + 1)) * count;
    return this.#rows(`urls NOT INDEXED WHERE id >= :from AND id < :to AND ${SCORED}`, { from, to: from + count });
  }

  #rows(from: string, values: object): ScoredRow[] {
    const rows: never[][] = JSON.parse(this.db.sql<string>(`${ROWS} FROM ${from}`).pluck().get(values) ?? '[]');
    return rows.map(
      ([id, url, host, depth, inlinks, rank, score, priority, linkFeatures]) =>
        ({ id, url, host, depth, inlinks, rank, score, priority, linkFeatures }) as unknown as ScoredRow,
    );
  }
}
