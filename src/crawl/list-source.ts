/** A `VisitSource` of a few URLs that belong to no crawl, one at a time. It follows redirects, and is as polite. */
import { type Clock, systemClock } from '../clock.js';
import { minDelayMs } from '../config/groups/pace.js';
import type { Options } from '../config/options.js';
import { HostPace } from '../frontier/pace.js';
import type { Capture, SkipReason, Visit, VisitSource } from '../model.js';
import { classify } from '../pipeline/classify.js';
import { decideFailure, hostPauseMs } from '../pipeline/decide.js';
import { redirectLoop } from '../pipeline/redirects.js';
import { type RobotsCache, robotsRefusal } from '../robots/cache.js';

export interface ListSettings extends Pick<Options, 'delay' | 'retries'> {
  /** Absent if robots.txt is not asked. */
  readonly robots?: RobotsCache;
  readonly signal: AbortSignal;
}

export interface ListResult {
  /** The URL and each place that it redirected to. */
  readonly path: readonly string[];
  readonly capture: Capture;
}

export class ListSource implements VisitSource {
  /** What each URL came to, in their order. */
  readonly results: ListResult[] = [];
  readonly #listeners: (() => void)[] = [];
  /** One for all hosts, since the visits take turns anyway. */
  readonly #pace: HostPace;
  #next?: Visit;
  #path: string[] = [];
  #visits = 0;
  #failures = 0;

  constructor(
    private readonly urls: readonly string[],
    private readonly settings: ListSettings,
    private readonly clock: Clock = systemClock,
  ) {
    this.#pace = new HostPace(minDelayMs(settings.delay));
    void this.#beginNext();
  }

  take(): Visit | undefined {
    const visit = this.#next;
    this.#next = undefined;
    if (visit) this.#pace.noteLeased(visit.id);
    return visit;
  }

  started({ id }: Visit): void {
    this.#pace.noteSent(id, this.clock.now());
  }

  async settle(visit: Visit, capture: Capture): Promise<void> {
    this.started(visit);
    const now = this.clock.now();
    const outcome = classify(capture, { ignoreRobots: true, linkedUrl: this.#path[0] ?? visit.url, now });
    if (outcome.kind === 'redirect' && /^https?:/.test(outcome.to)) {
      const loop = redirectLoop(this.#path, outcome.to);
      if (loop) return this.#fail(loop, capture.fetchedBy);
      this.#path.push(outcome.to);
      return this.#offer(outcome.to);
    }
    if (outcome.kind !== 'fail') return this.#end(capture);
    const facts = { isBlameless: false, earlierCrashes: 0, now };
    const next = decideFailure({ failures: this.#failures }, outcome, facts, this.settings);
    if (next.kind !== 'retry') return this.#end(capture);
    this.#pace.slowDown({ notBefore: Math.max(next.notBefore, now + hostPauseMs(outcome, capture, this.#failures++)) });
    return this.#offer(visit.url);
  }

  done(): boolean {
    return this.settings.signal.aborted || this.results.length === this.urls.length;
  }

  onChange(listener: () => void): void {
    this.#listeners.push(listener);
  }

  /** Resolves when the next request may leave. */
  nextTurn(): Promise<void> {
    return this.clock.sleep((this.#pace.nextStart ?? 0) - this.clock.now(), this.settings.signal);
  }

  async #beginNext(): Promise<void> {
    const url = this.urls[this.results.length];
    this.#failures = 0;
    this.#path = url ? [url] : [];
    if (url) await this.#offer(url);
    else this.#changed();
  }

  async #offer(url: string): Promise<void> {
    const answer = await this.settings.robots?.load(new URL(url).origin);
    const refused = answer && robotsRefusal(answer, url);
    if (refused) return this.#fail(refused, 'http');
    if (answer && 'rules' in answer) this.#pace.slowDown({ delayMs: answer.rules.crawlDelayMs });
    await this.nextTurn();
    this.#next = { id: ++this.#visits, url, fullLoad: true };
    this.#changed();
  }

  #fail({ reason, message }: SkipReason, fetchedBy: Capture['fetchedBy']): Promise<void> {
    return this.#end({ kind: 'failure', fetchedBy, reason, message });
  }

  #end(capture: Capture): Promise<void> {
    this.results.push({ path: this.#path, capture });
    return this.#beginNext();
  }

  #changed(): void {
    for (const listener of this.#listeners) listener();
  }
}
