/** The frontier as a `VisitSource`: leases, robots.txt at each URL's turn, and the end of a run. */
import type { EventEmitter } from 'node:events';
import type { SiteFiles } from '../discovery/site-files.js';
import { addressOf, type Frontier } from '../frontier/frontier.js';
import type { Outages } from '../frontier/outages.js';
import type { Capture, Visit, VisitSource } from '../model.js';
import type { ResultRecorder } from '../pipeline/result-recorder.js';
import { withoutNulls } from '../store/attempts.js';
import type { UrlRow } from '../store/urls.js';
import type { CrawlEvents } from './events.js';

export interface SchedulerParts {
  readonly frontier: Frontier;
  readonly ledger: ResultRecorder;
  readonly siteFiles: SiteFiles;
  /** Absent when failures are not to be tried again. */
  readonly outages?: Outages;
  readonly events: EventEmitter<CrawlEvents>;
  readonly signal: AbortSignal;
  readonly hasBudget: boolean;
  failed(error: unknown): void;
}

interface Lease {
  readonly row: UrlRow;
  readonly visit: Visit;
  readonly at: number;
  isSettling: boolean;
}

const isOnlyListed = (row: UrlRow): boolean => row.via === 'sitemap' && row.inlinks === 0;

export class Scheduler implements VisitSource {
  readonly #leases = new Map<number, Lease>();
  readonly #listeners: (() => void)[] = [];
  #alarm?: NodeJS.Timeout;
  #isWindingDown = false;

  constructor(private readonly parts: SchedulerParts) {
    parts.signal.addEventListener('abort', () => {
      clearTimeout(this.#alarm);
      this.changed();
    });
  }

  take(): Visit | undefined {
    if (this.#isWindingDown || this.parts.signal.aborted) return undefined;
    try {
      return this.#next();
    } catch (error) {
      this.parts.failed(error);
      return undefined;
    }
  }

  started({ id }: Visit): void {
    const lease = this.#leases.get(id);
    if (lease) this.parts.frontier.sent(lease.row);
    this.changed();
  }

  async settle({ id }: Visit, capture: Capture): Promise<void> {
    const { frontier, ledger, outages, signal, failed } = this.parts;
    const lease = this.#leases.get(id);
    if (!lease || lease.isSettling || signal.aborted) return;
    lease.isSettling = true;
    try {
      const { origin } = new URL(lease.visit.url);
      if ('status' in capture) outages?.noteAnswer(origin);
      const isExcused = capture.kind === 'failure' && capture.reason === 'network' && (await outages?.excuses(origin));
      if (signal.aborted) return;
      const row = isExcused ? ledger.requeue(id) : await ledger.settle(id, capture, lease.at);
      this.#leases.delete(id);
      frontier.release(lease.row);
      this.#report(row, Date.now() - lease.at);
    } catch (error) {
      failed(error);
    }
    this.changed();
  }

  done(): boolean {
    const { frontier, siteFiles, signal, failed } = this.parts;
    if (signal.aborted) return true;
    if (this.#leases.size) return false;
    try {
      return this.#isWindingDown || (frontier.isFinished && (frontier.budgetIsSpent || !siteFiles.isReadingSitemaps));
    } catch (error) {
      failed(error);
      return true;
    }
  }

  onChange(listener: () => void): void {
    this.#listeners.push(listener);
  }

  changed(): void {
    for (const listener of this.#listeners) listener();
  }

  /** Lets the pages in flight finish, and starts no more. */
  windDown(): void {
    this.#isWindingDown = true;
    this.changed();
  }

  /** Puts back whatever is still leased, once nothing renders any more. */
  releaseLeases(): void {
    for (const id of this.#leases.keys()) this.parts.ledger.requeue(id);
    this.#leases.clear();
  }

  #next(): Visit | undefined {
    const { frontier, ledger, siteFiles, hasBudget } = this.parts;
    for (let row = frontier.peek(); row; row = frontier.peek()) {
      // A page in flight may bring links, which have the first claim on a budget.
      if (hasBudget && isOnlyListed(row) && [...this.#leases.values()].some((lease) => !isOnlyListed(lease.row))) break;
      const needless = ledger.screen(row);
      if (needless) {
        this.#report(needless);
        queueMicrotask(() => this.changed());
        continue;
      }
      const url = new URL(addressOf(row));
      if (row.via === 'seed') siteFiles.readSitemaps(url.origin);
      const verdict = siteFiles.check(url);
      if (verdict === 'allowed') return this.#lease(frontier.claim(row));
      if (verdict === 'unknown') continue;
      this.#report(ledger.refuse(row, verdict));
      queueMicrotask(() => this.changed());
    }
    clearTimeout(this.#alarm);
    const opening = frontier.nextOpening;
    if (opening !== undefined) this.#alarm = setTimeout(() => this.changed(), opening - Date.now() + 1);
    return undefined;
  }

  #lease(row: UrlRow): Visit {
    // A redirect may now lead elsewhere, and one address's validators say nothing of another.
    const { url: validated, ...known } = JSON.parse(row.validators ?? '{}');
    const validators = validated === addressOf(row) && !row.fullLoad ? known : undefined;
    const visit = { id: row.id, url: addressOf(row), fullLoad: row.fullLoad === 1, validators };
    this.#leases.set(row.id, { row, visit, at: Date.now(), isSettling: false });
    return visit;
  }

  #report({ id, url, state, reason, message, finalUrl, status, fetchedBy }: UrlRow, ms?: number): void {
    const landed = finalUrl === url ? null : finalUrl;
    this.parts.events.emit(
      'settled',
      withoutNulls({ id, url, state, reason, message, finalUrl: landed, status, fetchedBy, ms }),
    );
  }
}
