/** Every statement that writes to the table of URLs. It is no part of `Store`: only the frontier has one. */
import type { Database } from './database.js';
import { CHOSEN_FAILURES, type FailureChoice } from './failures.js';
import { HOST_OF_URL } from './schema/format-2.js';
import { UNVISITED, type UrlRow } from './urls.js';

export type UrlChange = Partial<Omit<UrlRow, 'id' | 'url'>>;

const WAIT_FROM_THE_START = `state = 'waiting', reason = NULL, message = NULL, failures = 0, notBefore = 0,
  redirects = NULL, duplicateOf = NULL, host = ${HOST_OF_URL}`;

export class UrlWriter {
  constructor(private readonly db: Database) {}

  /** A URL that is there already stays as it is. */
  insert(values: Pick<UrlRow, 'url' | 'host' | 'state' | 'depth' | 'via'> & UrlChange): UrlRow {
    const names = Object.keys(values);
    const source = `INSERT INTO urls (${names}) VALUES (${names.map(() => '?')})
      ON CONFLICT (url) DO UPDATE SET depth = depth RETURNING *`;
    return this.db.sql<UrlRow>(source).get(Object.values(values)) as UrlRow;
  }

  update<Row extends Pick<UrlRow, 'id'>>(row: Row, change: UrlChange): Row {
    const source = `UPDATE urls SET ${Object.keys(change).map((name) => `${name} = ?`)} WHERE id = ?`;
    this.db.sql(source).run(Object.values(change), row.id);
    return { ...row, ...change };
  }

  swapUrls(a: Pick<UrlRow, 'id' | 'url'>, b: Pick<UrlRow, 'id' | 'url'>): void {
    const setUrl = this.db.sql('UPDATE urls SET url = ? WHERE id = ?');
    // No two rows may have one URL, even for a moment.
    setUrl.run('', a.id);
    setUrl.run(a.url, b.id);
    setUrl.run(b.url, a.id);
  }

  countLink(ids: readonly number[], rank: number): void {
    this.db
      .sql('UPDATE urls SET inlinks = inlinks + 1, rank = rank + ? WHERE id IN (SELECT value FROM json_each(?))')
      .run(rank, JSON.stringify(ids));
  }

  endLeases(): void {
    const underWay = "state IN ('waiting', 'processing') AND visitOrder IS NOT NULL";
    this.db
      .sql(`UPDATE urls SET state = 'waiting', redirects = NULL, host = ${HOST_OF_URL}
        WHERE ${underWay} AND (+state = 'processing' OR redirects IS NOT NULL)`)
      .run();
  }

  requeueFailures({ url, reason }: FailureChoice): void {
    this.db.sql(`UPDATE urls SET ${WAIT_FROM_THE_START} WHERE ${CHOSEN_FAILURES}`).run(url, reason);
  }

  requeueVisited(): void {
    // Without a saved page, "not modified" would be no answer.
    this.db
      .sql(`UPDATE urls SET validators = iif(state = 'done', validators, NULL), ${WAIT_FROM_THE_START}
        WHERE (visitOrder IS NOT NULL OR reason = 'robots' OR state = 'failed') AND NOT (
          state <> 'done' AND maySetAside AND ifnull(pattern, '') IN (SELECT pattern FROM urls WHERE reason = 'low-yield'))`)
      .run();
  }

  requeueSetAside(): void {
    this.db.sql("UPDATE urls SET state = 'waiting', reason = NULL, message = NULL WHERE reason = 'low-yield'").run();
  }

  limitDepth(depth: number, message: string): void {
    this.db
      .sql("UPDATE urls SET state = 'waiting', reason = NULL, message = NULL WHERE reason = 'too-deep' AND depth <= ?")
      .run(depth);
    this.db
      .sql(`UPDATE urls SET state = 'discarded', reason = 'too-deep', message = ? WHERE ${UNVISITED} AND depth > ?`)
      .run(message, depth);
  }
}
