/** The frontier as a `VisitSource`: it leases each URL at its turn, and hands what comes back to the pipeline. */
import type { Clock } from '../clock.js';
import type { Options } from '../config/options.js';
import { matchesAny } from '../config/rules.js';
import type { SiteFiles } from '../discovery/site-files.js';
import type { Frontier } from '../frontier/frontier.js';
import type { Outages } from '../frontier/outages.js';
import type { Capture, Notice, PageCapture, Visit, VisitSource } from '../model.js';
import { classify } from '../pipeline/classify.js';
import type { VisitResult } from '../pipeline/decision.js';
import type { Pipeline } from '../pipeline/pipeline.js';
import type { Store } from '../store/store.js';
import { addressOf, type UrlRow } from '../store/urls.js';
import { originOf } from '../urls/parameters.js';
import { ClosingChecks } from './closing-checks.js';
import type { Begun } from './host-health.js';
import { HostHealth } from './host-health.js';
import { NotFoundCheck } from './not-found-check.js';
import type { PageFeed } from './page-feed.js';
import { Probes } from './probes.js';

export interface SchedulerParts {
  readonly store: Pick<Store, 'urls' | 'fingerprints' | 'shortcuts'>;
  readonly frontier: Frontier;
  readonly pipeline: Pipeline;
  readonly siteFiles: SiteFiles;
  readonly outages: Outages;
  readonly clock: Clock;
  readonly signal: AbortSignal;
  readonly feed?: Pick<PageFeed, 'isFull'>;
  /** `ms` is absent for a URL that has ended with no visit. */
  settled(row: UrlRow, ms?: number): void;
  failed(error: unknown): void;
  notice(notice: Notice): void;
}

export type SchedulerRules = Pick<Options, 'maxPages' | 'retries' | 'ignoreRobots' | 'overrule'>;

interface Lease extends Begun {
  /** `checking`: its capture is in, and waits for a probe to tell what it means. */
  phase: 'loading' | 'checking' | 'recording';
  /** It met an outage, so its URL is to start again. */
  isVoid: boolean;
}

const isOnlyListed = (row: UrlRow): boolean => row.via === 'sitemap' && row.inlinks === 0;

export class Scheduler implements VisitSource {
  readonly #leases = new Map<number, Lease>();
  readonly #listeners: (() => void)[] = [];
  readonly #visitedOrigins = new Set<string>();
  readonly #probes: Probes;
  readonly #health: HostHealth;
  readonly #notFound: NotFoundCheck;
  readonly #closingChecks = new ClosingChecks((url) => this.#checkShortcut(url).catch(this.parts.failed));
  #alarm?: NodeJS.Timeout;
  #isWindingDown = false;
  #hasEndedVisit = false;

  constructor(
    private readonly parts: SchedulerParts,
    private readonly rules: SchedulerRules,
  ) {
    const { frontier, siteFiles, clock, signal } = parts;
    this.#probes = new Probes({ frontier, clock, signal, changed: () => this.changed() });
    this.#notFound = new NotFoundCheck({
      allows: (url) => siteFiles.allows(url),
      fetch: (url) => this.#probes.fetch(url),
    });
    this.#health = new HostHealth({ ...parts, probes: this.#probes, restart: (ids) => this.#restart(ids) }, rules);
    signal.addEventListener('abort', () => {
      clearTimeout(this.#alarm);
      this.changed();
    });
  }

  take(): Visit | undefined {
    if (this.#isWindingDown || this.parts.signal.aborted) return undefined;
    try {
      return this.#probes.take() ?? this.#next();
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

  preview({ id }: Visit, page: PageCapture): void {
    const { pipeline, clock, failed } = this.parts;
    const lease = this.#leases.get(id);
    if (!lease) return;
    const outcome = classify(page, {
      ...this.rules,
      linkedUrl: lease.row.url,
      now: clock.now(),
    });
    pipeline
      .followLinks(lease.row, { capture: page, outcome, startedAt: lease.at }, () => lease.phase === 'loading')
      .then(() => this.changed(), failed);
  }

  turn({ id }: Visit, url: string, delayMs: number): Promise<void> {
    const { frontier, clock, signal } = this.parts;
    const { host } = new URL(url);
    frontier.slowDown(host, { delayMs });
    return frontier.turn(id, host, clock, signal);
  }

  async settle(visit: Visit, capture: Capture): Promise<void> {
    const { signal, failed } = this.parts;
    const lease = this.#leases.get(visit.id);
    if (signal.aborted || this.#probes.settle(visit, capture) || lease?.phase !== 'loading') return;
    lease.phase = 'checking';
    try {
      this.#closingChecks.note(visit, capture);
      this.#restart(capture.outdated ?? []);
      const { row, at: startedAt } = lease;
      this.parts.frontier.sent(row);
      const { outcome, checking } = this.#health.assess(lease, capture);
      const result = { capture, outcome, startedAt };
      const confirming = matchesAny(this.rules.overrule, row.url)
        ? undefined
        : this.#notFound.confirm(result.outcome, row.url);
      if (!checking && !confirming) return await this.#record(lease, result);
      // A check needs a place in the renderer, so this visit must give up its own.
      Promise.all([confirming, checking])
        .then(([outcome = result.outcome]) => this.#record(lease, { ...result, outcome }))
        .catch(failed);
    } catch (error) {
      failed(error);
    }
    this.changed();
  }

  done(): boolean {
    const { signal, failed } = this.parts;
    if (signal.aborted) return true;
    if (this.#isWindingDown) return [...this.#leases.values()].every(({ phase }) => phase === 'checking');
    try {
      return this.#hasVisitedAll && this.#closingChecks.areDone;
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

  /** The run has got somewhere, so that dropping the pages in flight does not leave the next run where this one began. */
  get mayDropVisits(): boolean {
    return this.#hasEndedVisit;
  }

  get #hasVisitedAll(): boolean {
    const { frontier, siteFiles } = this.parts;
    return !this.#leases.size && frontier.isFinished && (frontier.budgetIsSpent || !siteFiles.isReadingSitemaps);
  }

  #next(): Visit | undefined {
    const { frontier, pipeline, siteFiles, clock, settled } = this.parts;
    for (let row = frontier.peek(); row; row = frontier.peek()) {
      if (this.parts.feed?.isFull) return undefined;
      // A page in flight may bring links, which have the first claim on a budget, or show a value to be a secret.
      const mustYield =
        isOnlyListed(row) && (this.rules.maxPages !== undefined || pipeline.safety.mayHoldSecret(row.url));
      if (mustYield && [...this.#leases.values()].some((lease) => !isOnlyListed(lease.row))) break;
      let ended = pipeline.screen(row);
      if (!ended) {
        const verdict = siteFiles.check(row);
        if (verdict === 'allowed') return this.#lease(frontier.lease(row));
        if (verdict !== 'paused') ended = pipeline.skip(row, verdict.why, verdict.as);
      }
      if (!ended || ended.state === 'waiting') continue;
      settled(ended);
      queueMicrotask(() => this.changed());
    }
    if (this.#hasVisitedAll) this.#closingChecks.start(() => this.changed());
    clearTimeout(this.#alarm);
    const opening = frontier.nextOpening;
    if (opening !== undefined) this.#alarm = setTimeout(() => this.changed(), opening - clock.now() + 1);
    return undefined;
  }

  #lease(row: UrlRow): Visit {
    const url = addressOf(row);
    // A redirect may now lead elsewhere, and one address's validators say nothing of another.
    const { url: validated, ...known } = JSON.parse(row.validators ?? '{}');
    const validators = validated === url && !row.fullLoad ? known : undefined;
    const { inFlight, delayMs } = this.parts.frontier.loadOf(row.host);
    this.#leases.set(row.id, { row, at: this.parts.clock.now(), inFlight, phase: 'loading', isVoid: false });
    const analysis = this.parts.pipeline.analysisSettingsFor(row.host);
    const origin = originOf(url);
    const learned = this.#visitedOrigins.has(origin) ? undefined : this.parts.store.shortcuts.learnedOf(origin);
    this.#visitedOrigins.add(origin);
    const linkedUrl = row.via === 'seed' ? undefined : row.url;
    const forHandler = { depth: row.depth, data: row.data ?? undefined };
    return {
      id: row.id,
      url,
      linkedUrl,
      delayMs,
      pattern: row.pattern ?? undefined,
      fullLoad: row.fullLoad === 1,
      validators,
      learned,
      analysis,
      ...forHandler,
    };
  }

  async #checkShortcut(url: string): Promise<void> {
    const { shortcuts } = this.parts.store;
    const { fetchedBy, learned, disproved = [], outdated = [] } = await this.#probes.fetch(url, { isCheck: true });
    this.#restart([...new Set([...outdated, ...disproved.flatMap((name) => shortcuts.servedBy(name))])]);
    // The check is no visit of a URL, so only what it says of the shortcuts is kept.
    shortcuts.note(0, { kind: 'unchanged', fetchedBy, learned, disproved });
  }

  async #record(lease: Lease, result: VisitResult): Promise<void> {
    const { frontier, pipeline, siteFiles, clock, signal, settled } = this.parts;
    lease.phase = 'recording';
    let row = lease.isVoid ? lease.row : await pipeline.process(lease.row, result);
    if (!row || signal.aborted) return;
    if (lease.isVoid) row = pipeline.restart(row.id);
    this.#leases.delete(row.id);
    this.#hasEndedVisit ||= row.state !== 'waiting';
    frontier.release(lease.row);
    siteFiles.noteVisited(row);
    settled(row, clock.now() - lease.at);
    this.changed();
  }

  #restart(ids: readonly number[]): void {
    // A probe that a shortcut has served is no URL.
    for (const id of ids.filter((each) => each > 0)) {
      const lease = this.#leases.get(id);
      if (lease) lease.isVoid = true;
      else this.parts.settled(this.parts.pipeline.restart(id));
    }
  }
}
