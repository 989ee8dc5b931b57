/** Chooses among the URLs that have failed. */
import type { Reason } from '../model.js';
import type { Database } from './database.js';

/** With neither, every failure. */
export interface FailureChoice {
  readonly url?: string;
  readonly reason?: Reason;
}

/** Its parameters are the choice's `url` and `reason`. */
export const CHOSEN_FAILURES = "state = 'failed' AND url = ifnull(?, url) AND reason = ifnull(?, reason)";

export const countFailures = (db: Database, { url, reason }: FailureChoice): number =>
  db.sql<number>(`SELECT count(*) FROM urls WHERE ${CHOSEN_FAILURES}`).pluck().get(url, reason) ?? 0;
