/** The hosts that are out of reach. Their URLs keep waiting, while each is asked now and then whether it is back. */
import type { Clock } from '../clock.js';
import type { Notice } from '../model.js';
import type { Frontier, Pause } from './frontier.js';

export interface Outage {
  readonly origin: string;
  /** What the host answers in place of its pages. */
  readonly cause: string;
  /** How long a run that has nothing else to do waits for it. */
  readonly patienceMs: number;
  isOver(): Promise<boolean>;
}

export interface OutageParts {
  readonly frontier: Pick<Frontier, 'pause' | 'hasWork'>;
  readonly clock: Clock;
  readonly signal: AbortSignal;
  /** The frontier may have a new answer. */
  changed(): void;
  notice(notice: Notice): void;
  /** Is given all the present outages, whenever one begins or ends. */
  report?(outages: Notice[]): void;
}

/** The gap between two questions is a quarter of the time that the outage has lasted, within these bounds. */
const GAP_MS = { least: 1000, most: 60_000 };

export class Outages {
  readonly #current = new Map<string, Outage>();

  readonly #afterwards = new Map<string, () => void>();

  constructor(private readonly parts: OutageParts) {}

  has(origin: string): boolean {
    return this.#current.has(origin);
  }

  /** Calls `then` before an origin's pages start again, or now if it is within reach. */
  whenOver(origin: string, then: () => void): void {
    if (this.has(origin)) this.#afterwards.set(origin, then);
    else then();
  }

  /** The outages that keep URLs from being visited. */
  blocking(): Outage[] {
    return [...this.#current.values()].filter(({ origin }) => this.parts.frontier.hasWork(new URL(origin).host));
  }

  begin(outage: Outage): void {
    const { origin, cause } = outage;
    if (this.has(origin)) return;
    this.#current.set(origin, outage);
    this.#report();
    this.parts.notice({ url: origin, message: `the site is out of reach, and its URLs keep waiting: ${cause}` });
    void this.#waitOut(outage, this.parts.frontier.pause(new URL(origin).host));
  }

  #report(): void {
    this.parts.report?.([...this.#current.values()].map(({ origin, cause }) => ({ url: origin, message: cause })));
  }

  async #waitOut({ origin, patienceMs, isOver }: Outage, pause: Pause): Promise<void> {
    const { clock, signal, changed, notice } = this.parts;
    const begun = clock.now();
    do {
      const lastedMs = clock.now() - begun;
      if (lastedMs >= patienceMs) {
        pause.suspend();
        queueMicrotask(changed);
      }
      const gapMs = Math.min(Math.max(lastedMs / 4, GAP_MS.least), GAP_MS.most);
      await clock.sleep(lastedMs < patienceMs ? Math.min(gapMs, patienceMs - lastedMs) : gapMs, signal);
    } while (!signal.aborted && !(await isOver()));
    if (signal.aborted) return;
    this.#current.delete(origin);
    this.#report();
    this.#afterwards.get(origin)?.();
    this.#afterwards.delete(origin);
    pause.end();
    notice({ url: origin, message: 'the site is back' });
    changed();
  }
}
