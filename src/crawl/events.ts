import type { FetchedBy, Notice, Reason, State } from '../model.js';

/** A URL's state after a visit, or after it was skipped at its turn. `waiting` means a retry or a redirect. */
export interface Settled {
  readonly id: number;
  readonly url: string;
  readonly state: State;
  readonly reason?: Reason;
  readonly message?: string;
  readonly finalUrl?: string;
  readonly status?: number;
  readonly fetchedBy?: FetchedBy;
  readonly ms?: number;
}

export interface CrawlEvents {
  settled: [Settled];
  notice: [Notice];
}
