/** Gives chosen failures another go. */
import type { Reason } from '../model.js';
import type { Database } from './database.js';

/** With neither, every failure. */
export interface FailureChoice {
  readonly url?: string;
  readonly reason?: Reason;
}

const CHOSEN = "state = 'failed' AND url = ifnull(?, url) AND reason = ifnull(?, reason)";

export const countFailures = (db: Database, { url, reason }: FailureChoice): number =>
  db.sql<number>(`SELECT count(*) FROM urls WHERE ${CHOSEN}`).pluck().get(url, reason) ?? 0;

export function requeueFailures(db: Database, { url, reason }: FailureChoice): void {
  db.sql(`UPDATE urls SET state = 'waiting', reason = NULL, message = NULL, failures = 0, notBefore = 0, hops = NULL
    WHERE ${CHOSEN}`).run(url, reason);
}
