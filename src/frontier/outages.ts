/** Tells a page's own network error from its whole site being out of reach, which is waited out. */
import { setTimeout as sleep } from 'node:timers/promises';

/** Long enough for a router to restart; short enough that a dead site does not hold a crawl for ever. */
const LONGEST_OUTAGE_MS = 90_000;
const PROBE_EVERY_MS = 2000;

export interface OutageWatch {
  answers(origin: string): Promise<boolean>;
  /** Stops the visits to an origin until the returned function is called. */
  pause(origin: string): () => void;
  readonly signal: AbortSignal;
}

export class Outages {
  readonly #answered = new Set<string>();
  readonly #probes = new Map<string, Promise<boolean>>();

  constructor(private readonly watch: OutageWatch) {}

  noteAnswer(origin: string): void {
    this.#answered.add(origin);
  }

  /** Whether a network error on this origin is part of an outage, and so not the page's fault. */
  async excuses(origin: string): Promise<boolean> {
    if (!this.#answered.has(origin)) return false;
    const probe = this.#probes.get(origin) ?? this.#probe(origin);
    this.#probes.set(origin, probe);
    return probe;
  }

  async #probe(origin: string): Promise<boolean> {
    const isDown = !(await this.watch.answers(origin));
    if (isDown) void this.#waitOut(origin);
    else this.#probes.delete(origin);
    return isDown;
  }

  async #waitOut(origin: string): Promise<void> {
    const { answers, pause, signal } = this.watch;
    const resume = pause(origin);
    const until = Date.now() + LONGEST_OUTAGE_MS;
    let isBack = false;
    while (!isBack && Date.now() < until && !signal.aborted) {
      await sleep(PROBE_EVERY_MS, undefined, { signal }).catch(() => {});
      isBack = await answers(origin);
    }
    if (!isBack) this.#answered.delete(origin);
    this.#probes.delete(origin);
    resume();
  }
}
