/** The one owner of URL state: every change to a URL's row is a method here. */
import type { SkipReason } from '../model.js';
import type { Database } from '../store/database.js';
import type { FailureChoice } from '../store/failures.js';
import { type UrlChange, UrlWriter } from '../store/url-writer.js';
import { addressOf, redirectsOf, type UrlRow, type WaitingRow } from '../store/urls.js';
import { type LaterTurn, postponedPriority } from './priority.js';

/** What gives a URL its place in its queue. */
export type Score = Pick<UrlRow, 'score' | 'scoreParts' | 'priority'>;

/** How a URL is reached, and what that says of it. */
export type LinkEvidence = Partial<
  Score &
    Pick<
      UrlRow,
      'depth' | 'parentId' | 'inlinks' | 'rank' | 'linkFeatures' | 'tunnel' | 'pagesWithNothingNew' | 'maySetAside'
    >
>;

export interface NewUrl extends LinkEvidence, Pick<UrlRow, 'url' | 'via'> {
  readonly depth: number;
  /** Given if it is only to be recorded, and not to wait. */
  readonly skipped?: SkipReason;
}

/** What a visit has shown of a URL, whatever then becomes of it. */
export type Observation = Partial<
  Pick<
    UrlRow,
    | 'fetchedAt'
    | 'fetchedBy'
    | 'finalUrl'
    | 'status'
    | 'contentType'
    | 'screenshot'
    | 'trace'
    | 'digest'
    | 'relevance'
    | 'validators'
  >
>;

/** Is told of each row that has changed, and of what it now waits for in its host's queue, if anything. */
export type RowListener = (row: WaitingRow, waitsFor?: 'first-visit' | 'another-visit') => void;

const WAITING = { state: 'waiting', reason: null, message: null } as const;

const stateFor = (skipped?: SkipReason): Pick<UrlRow, 'state' | 'reason' | 'message'> =>
  skipped ? { state: 'discarded', reason: skipped.reason, message: skipped.message } : WAITING;

const pathTo = ({ via, depth, parentId }: UrlRow): Pick<UrlRow, 'via' | 'depth' | 'parentId'> => ({
  via,
  depth,
  parentId,
});

export class UrlStates {
  readonly #writer: UrlWriter;

  constructor(
    db: Database,
    private readonly changed: RowListener = () => {},
  ) {
    this.#writer = new UrlWriter(db);
  }

  // Before a visit.

  /** Gives its row. A URL that is known stays as it is. */
  enqueue({ skipped, ...values }: NewUrl): UrlRow {
    return this.#told(this.#writer.insert({ host: new URL(values.url).host, ...values, ...stateFor(skipped) }));
  }

  /** For a URL that waits for its first visit. */
  rescore(row: WaitingRow, score: Score): void {
    this.changed(this.#writer.update(row, score), 'first-visit');
  }

  /** Gives a later turn, for its pattern's sake, to a URL that waits in best-first order for its first visit. */
  postpone(row: UrlRow, turn: LaterTurn, pattern: string): UrlRow {
    return this.#change(row, { priority: postponedPriority(turn, row.score), pattern });
  }

  setAside(row: UrlRow, pattern: string, message: string): UrlRow {
    return this.#change(row, { ...stateFor({ reason: 'low-yield', message }), pattern });
  }

  /** Undoes both of those. */
  reopen(row: UrlRow): UrlRow {
    const isPostponed = row.priority >= postponedPriority('after-content', row.score) && row.inlinks > 0;
    return this.#change(row, { ...WAITING, pattern: null, ...(isPostponed && { priority: -row.score }) });
  }

  /** A better link or path to it has been found. With `admission`, that also decides anew whether it waits. */
  addEvidence(row: UrlRow, evidence: LinkEvidence, admission?: { readonly skipped?: SkipReason }): UrlRow {
    return this.#change(row, { ...evidence, ...(admission && stateFor(admission.skipped)) });
  }

  /** A handler has enqueued it. */
  setData(row: UrlRow, data: string): UrlRow {
    return this.#change(row, { data });
  }

  /** Gives each URL one more in-link and `rank` more rank, and leaves its place as it is. */
  countLink(ids: readonly number[], rank: number): void {
    if (ids.length) this.#writer.countLink(ids, rank);
  }

  /** The link features of a visited URL also keep what it has been rewarded with. */
  setLinkFeatures(id: number, linkFeatures: string): void {
    this.#writer.update({ id }, { linkFeatures });
  }

  /** `visitOrder` is for a URL that has none yet. */
  lease(row: UrlRow, visitOrder: number): UrlRow {
    return this.#change(row, { state: 'processing', visitOrder: row.visitOrder ?? visitOrder });
  }

  // A URL waits again.

  /** At no cost to its retries. */
  requeue(row: UrlRow, how: Partial<Pick<UrlRow, 'fullLoad' | 'notBefore'>> = {}): UrlRow {
    return this.#change(row, { ...WAITING, duplicateOf: null, ...how });
  }

  /** From its linked address, with its failures forgotten. */
  restart(row: UrlRow): UrlRow {
    const afresh = { redirects: null, host: new URL(row.url).host, failures: 0, notBefore: 0, duplicateOf: null };
    return this.#change(row, { ...WAITING, ...afresh });
  }

  /** For a recrawl. Without a saved page, "not modified" would be no answer. */
  revisit(row: UrlRow): UrlRow {
    return this.restart(row.state === 'done' ? row : this.#change(row, { validators: null }));
  }

  /** Its files are damaged, so "not modified" would be no answer. */
  refetch(row: UrlRow): UrlRow {
    return this.restart(this.#change(row, { validators: null }));
  }

  retry(row: UrlRow, retry: Pick<UrlRow, 'failures' | 'message' | 'notBefore'>, seen: Observation): UrlRow {
    return this.#change(row, { ...seen, state: 'waiting', ...retry });
  }

  /** It waits in the queue of its target's host. */
  redirect(row: UrlRow, to: string, seen: Observation): UrlRow {
    const next = { redirects: JSON.stringify([...redirectsOf(row), to]), host: new URL(to).host, finalUrl: to };
    return this.#change(row, { ...seen, state: 'waiting', notBefore: 0, ...next });
  }

  // A URL ends.

  complete(row: UrlRow, seen: Observation): UrlRow {
    const done = { state: 'done', reason: null, message: null, duplicateOf: null, failures: 0 } as const;
    return this.#change(row, { ...seen, ...done });
  }

  skip(row: UrlRow, skipped: SkipReason, seen: Observation = {}): UrlRow {
    return this.#change(row, { relevance: null, ...seen, ...stateFor(skipped), duplicateOf: null });
  }

  markDuplicate(row: UrlRow, originalId: number, message: string, seen: Observation = {}): UrlRow {
    const state = stateFor({ reason: 'duplicate', message });
    return this.#change(row, { ...seen, ...state, duplicateOf: originalId, relevance: null });
  }

  fail(row: UrlRow, { reason, message }: SkipReason, failures: number, seen: Observation = {}): UrlRow {
    return this.#change(row, { ...seen, state: 'failed', reason, message, failures, relevance: null });
  }

  /**
   * Files a page that was reached by a redirect under its own address, and makes the linked URL its duplicate. The two
   * rows trade their URLs, so all that is stored of the page keeps its id. `own` is the row that has that address.
   */
  refile(page: UrlRow, own: UrlRow | undefined, relation: string): void {
    const url = addressOf(page);
    const other = own ?? this.#writer.insert({ url, host: page.host, state: 'discarded', ...pathTo(page) });
    this.#writer.swapUrls(page, other);
    this.#change({ ...page, url }, { redirects: null, ...(other.depth <= page.depth && pathTo(other)) });
    const { finalUrl, fetchedAt, fetchedBy } = page;
    const linked = { ...pathTo(page), host: new URL(page.url).host, visitOrder: other.visitOrder ?? page.visitOrder };
    const alias = this.#change({ ...other, url: page.url }, linked);
    this.markDuplicate(alias, page.id, `${relation} ${url}`, { finalUrl, fetchedAt, fetchedBy });
  }

  /** Puts back what a row was before a recrawl. */
  restore(row: UrlRow, { id: _id, url: _url, ...earlier }: Partial<UrlRow>): UrlRow {
    return this.#change(row, earlier);
  }

  // Many URLs at once, between runs. No listener is told.

  /** Takes back a run's leases. A URL that was being redirected starts again, since the cause may have passed. */
  endLeases(): void {
    this.#writer.endLeases();
  }

  requeueFailures(choice: FailureChoice = {}): void {
    this.#writer.requeueFailures(choice);
  }

  /** For a recrawl: every URL that was visited or that robots.txt forbade, but for the samples of what was set aside. */
  requeueVisited(): void {
    this.#writer.requeueVisited();
  }

  requeueSetAside(): void {
    this.#writer.requeueSetAside();
  }

  /** Applies another depth limit to the URLs that have not been visited. */
  limitDepth(depth: number, tooDeep: SkipReason): void {
    this.#writer.limitDepth(depth, tooDeep.message);
  }

  #change(row: UrlRow, change: UrlChange): UrlRow {
    // A row that moves to another host leaves the queue of its old one.
    if (change.host && change.host !== row.host) this.changed(row);
    return this.#told(this.#writer.update(row, change));
  }

  #told(row: UrlRow): UrlRow {
    const visit = row.visitOrder === null ? 'first-visit' : 'another-visit';
    this.changed(row, row.state === 'waiting' ? visit : undefined);
    return row;
  }
}
