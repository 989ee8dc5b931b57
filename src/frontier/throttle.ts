/** Eases off from a host that refuses requests or slows down under them, and returns to the full pace as it recovers. Pure. */

export interface HostAnswer {
  readonly sentAt: number;
  /** How many of the host's pages were loading when it was asked for, itself included. */
  readonly inFlight: number;
  /** The status with which the host turned the request down for now. */
  readonly refusal?: 429 | 503;
  /** How long the host took to begin its answer. */
  readonly latencyMs?: number;
}

/** A 503 may also be one page's own fault, so it does not slow a crawl as far as a 429 does. */
const MAX_DELAY_MS = { 429: 10_000, 503: 2000 };
const MIN_DELAY_MS = 100;
/** What is left of the added delay after each good answer. `--delay auto` speeds up faster, until it first eases off. */
const DECAY = { usual: 0.95, atStart: 0.7 };
const AUTO_FIRST_DELAY_MS = 250;
/** The good answers after which one more page may load at once. The count doubles whenever that proves too many. */
const ANSWERS_PER_SLOT = { min: 10, max: 160 };
/** A host has slowed down if it takes this many times its best latency, and at least this long. */
const SLOW = { usual: { factor: 3, ms: 1000 }, auto: { factor: 2, ms: 200 } };
/** The weight of the latest answer in the mean latency. */
const SMOOTHING = 0.3;

export class Throttle {
  /** How many pages may load at once. */
  slots: number;
  delayMs: number;
  #easedAt = 0;
  #goodAnswers = 0;
  #answersPerSlot = ANSWERS_PER_SLOT.min;
  #hasAddedSlot = false;
  #latencyMs?: number;
  #bestLatencyMs = Number.POSITIVE_INFINITY;

  constructor(
    private readonly maxSlots: number,
    private readonly isAuto = false,
  ) {
    this.slots = maxSlots;
    this.delayMs = isAuto ? AUTO_FIRST_DELAY_MS : 0;
  }

  get hasEased(): boolean {
    return this.#easedAt > 0;
  }

  /** `minDelayMs` is the delay that holds anyway. */
  note({ sentAt, inFlight, refusal, latencyMs }: HostAnswer, minDelayMs: number, now: number): void {
    // A request that left before the last change says nothing of the pace since.
    if (sentAt < this.#easedAt) return;
    if (refusal) {
      const doubled = Math.max(2 * this.delayMs, 2 * minDelayMs, MIN_DELAY_MS);
      this.delayMs = Math.max(this.delayMs, Math.min(doubled, MAX_DELAY_MS[refusal]));
      this.#takeSlot(inFlight, now);
    } else if (latencyMs === undefined || !this.#isSlowWith(latencyMs)) this.#recover();
    else if (inFlight > 1) this.#takeSlot(inFlight, now);
    else {
      // The host is as slow with nothing else to do, so the crawl is not the cause.
      this.#bestLatencyMs = this.#latencyMs ?? latencyMs;
      this.slots = this.maxSlots;
    }
  }

  #isSlowWith(latencyMs: number): boolean {
    const { factor, ms } = SLOW[this.isAuto ? 'auto' : 'usual'];
    const mean = SMOOTHING * latencyMs + (1 - SMOOTHING) * (this.#latencyMs ?? latencyMs);
    this.#latencyMs = mean;
    this.#bestLatencyMs = Math.min(this.#bestLatencyMs, mean);
    return Math.min(mean, latencyMs) > Math.max(factor * this.#bestLatencyMs, ms);
  }

  #takeSlot(inFlight: number, now: number): void {
    if (this.#hasAddedSlot) this.#answersPerSlot = Math.min(2 * this.#answersPerSlot, ANSWERS_PER_SLOT.max);
    this.slots = Math.max(1, Math.min(this.slots, inFlight) - 1);
    this.#easedAt = now;
    this.#goodAnswers = 0;
    this.#hasAddedSlot = false;
  }

  #recover(): void {
    this.delayMs = Math.floor(this.delayMs * DECAY[this.hasEased ? 'usual' : 'atStart']);
    if (++this.#goodAnswers < this.#answersPerSlot) return;
    // The slot that was added last has been borne for a whole round.
    if (this.#hasAddedSlot) this.#answersPerSlot = ANSWERS_PER_SLOT.min;
    this.#hasAddedSlot = this.slots < this.maxSlots;
    this.slots = Math.min(this.slots + 1, this.maxSlots);
    this.#goodAnswers = 0;
  }
}
