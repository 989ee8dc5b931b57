import type { FetchedBy, Reason, State } from '../model.js';

/** A URL's state after a visit, or after a refusal at its turn. `waiting` means a retry or a redirect. */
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

/** Something about the crawl as a whole that its user should hear. */
export interface Notice {
  readonly url: string;
  readonly message: string;
}

export interface CrawlEvents {
  settled: [Settled];
  notice: [Notice];
}
