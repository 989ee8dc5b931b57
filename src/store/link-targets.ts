/** Reads of many URLs at once, each bounded and in few columns: a page's links, and the URLs to score again. */
import type { Database } from './database.js';
import type { UrlRow, WaitingRow } from './urls.js';

/** Enough of a URL to score it. */
export type Lead = WaitingRow & Pick<UrlRow, 'rank' | 'clues'>;

/** Enough of a URL to tell whether one more link to it changes anything. */
export interface Target extends Pick<UrlRow, 'id' | 'depth' | 'inlinks' | 'tunnel' | 'barren' | 'clues'> {
  /** It has not been visited, and waits or may yet be let in. */
  readonly isOpen: 0 | 1;
}

const SCORED = "state = 'waiting' AND visitOrder IS NULL AND clues IS NOT NULL";
const OPEN = `visitOrder IS NULL AND via <> 'seed'
  AND (state = 'waiting' OR reason IN ('too-deep', 'off-topic', 'low-score') OR (reason = 'trap' AND barren > 0))`;
/** One JSON text crosses from SQLite several times as fast as an object for each row. */
const LEADS = 'SELECT json_group_array(json_array(id, url, host, depth, inlinks, rank, score, priority, clues))';

export class Leads {
  constructor(private readonly db: Database) {}

  /** For each URL, the page saved at it or else its own row, if either is known. See `Urls.savedAt`. */
  targets(urls: readonly string[]): (Target | undefined)[] {
    const source = `SELECT json_group_array(
        json_array(j.key, u.id, depth, inlinks, tunnel, barren, ifnull(${OPEN}, 0), iif(visitOrder IS NULL, clues, NULL)))
      FROM json_each(?) j CROSS JOIN urls u ON u.id = ifnull(
        (SELECT id FROM urls WHERE finalUrl = j.value AND state = 'done' AND finalUrl = ifnull(hops ->> '$[#-1]', url)),
        (SELECT id FROM urls WHERE url = j.value))`;
    const rows = JSON.parse(this.db.sql<string>(source).pluck().get(JSON.stringify(urls)) ?? '[]');
    const targets = new Array<Target | undefined>(urls.length);
    for (const [at, id, depth, inlinks, tunnel, barren, isOpen, clues] of rows) {
      targets[at] = { id, depth, inlinks, tunnel, barren, isOpen, clues };
    }
    return targets;
  }

  /** Gives each URL one more in-link, and `share` more rank. */
  countLink(ids: readonly number[], share: number): void {
    this.db
      .sql('UPDATE urls SET inlinks = inlinks + 1, rank = rank + ? WHERE id IN (SELECT value FROM json_each(?))')
      .run(share, JSON.stringify(ids));
  }

  /** The first in a host's line. */
  first(host: string, most: number): Lead[] {
    return this.#leads(`(SELECT * FROM urls WHERE ${SCORED} AND host = :host ORDER BY priority, id LIMIT :most)`, {
      host,
      most,
    });
  }

  /** Those that wait among the URLs on either side of `url` in alphabetical order: its folder, and names like its own. */
  beside(url: string, reach: number): Lead[] {
    const source = `urls NOT INDEXED WHERE ${SCORED} AND id IN (
      SELECT * FROM (SELECT id FROM urls WHERE url > :url ORDER BY url LIMIT :reach) UNION ALL
      SELECT * FROM (SELECT id FROM urls WHERE url < :url ORDER BY url DESC LIMIT :reach))`;
    return this.#leads(source, { url, reach });
  }

  /** Those that wait among the links of a hub that were found just before and after the URL `id`. */
  siblings(hubId: number, id: number, reach: number): Lead[] {
    const source = `urls NOT INDEXED WHERE ${SCORED} AND id IN (
      SELECT * FROM (SELECT toId FROM links WHERE fromId = :hubId AND toId > :id ORDER BY toId LIMIT :reach) UNION ALL
      SELECT * FROM (SELECT toId FROM links WHERE fromId = :hubId AND toId < :id ORDER BY toId DESC LIMIT :reach))`;
    return this.#leads(source, { hubId, id, reach });
  }

  /** Those that wait among `count` ids, which go round all URLs as `turn` counts up. */
  inTurn(turn: number, count: number): Lead[] {
    const last = this.db.sql<{ id: number }>('SELECT max(id) AS id FROM urls').get()?.id ?? 0;
    const from = (turn % (Math.floor(last / count) + 1)) * count;
    return this.#leads(`urls NOT INDEXED WHERE id >= :from AND id < :to AND ${SCORED}`, { from, to: from + count });
  }

  /** The URLs that start with `stem` and were refused because the pages before them had nothing new. */
  trappedUnder(stem: string): UrlRow[] {
    const source = `SELECT * FROM urls INDEXED BY urlsTrapped
      WHERE url >= ? AND url < ? AND reason = 'trap' AND barren > 0 AND visitOrder IS NULL`;
    return this.db.sql<UrlRow>(source).all(stem, `${stem}\x7f`);
  }

  /** The URLs that a page links to and that lie behind more than `tunnel` off-topic pages. */
  childrenBeyond(fromId: number, tunnel: number): number[] {
    const source = 'SELECT id FROM links JOIN urls ON id = toId WHERE fromId = ? AND tunnel > ?';
    return this.db.sql<number>(source).pluck().all(fromId, tunnel);
  }

  #leads(from: string, values: object): Lead[] {
    const rows: never[][] = JSON.parse(this.db.sql<string>(`${LEADS} FROM ${from}`).pluck().get(values) ?? '[]');
    return rows.map(
      ([id, url, host, depth, inlinks, rank, score, priority, clues]) =>
        ({ id, url, host, depth, inlinks, rank, score, priority, clues }) as unknown as Lead,
    );
  }
}
