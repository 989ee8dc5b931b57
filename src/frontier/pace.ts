import type { Clock } from '../clock.js';
import { Throttle } from './throttle.js';

/** When the next request to a host may start. Whatever asks a host for pages goes by one of these. */
export class HostPace {
  /** From Retry-After. */
  notBefore = 0;
  /** When the latest turn began or will begin, and when the latest request really left. */
  #lastTurnAt = 0;
  #lastSentAt = 0;
  /** The visits whose request has not left yet. Until it has, the delay has no start to run from. */
  readonly #unsent = new Set<unknown>();

  /** `delayMs` is what the user or the host has asked for. The throttle may add to it. */
  constructor(
    public delayMs: number,
    readonly throttle = new Throttle(Number.POSITIVE_INFINITY),
  ) {}

  get currentDelayMs(): number {
    return Math.max(this.delayMs, this.throttle.delayMs);
  }

  /** Undefined while that depends on a request that has yet to leave. */
  get nextStart(): number | undefined {
    return this.currentDelayMs > 0 && this.#unsent.size > 0 ? undefined : this.#earliest();
  }

  noteLeased(visit: unknown): void {
    this.#unsent.add(visit);
  }

  /** Also for a visit that has ended with no request. Only the first call for a visit counts. */
  noteSent(visit: unknown, now: number): void {
    if (this.#unsent.delete(visit)) this.noteRequest(now);
  }

  noteRequest(now: number): void {
    this.#lastSentAt = now;
    this.#lastTurnAt = Math.max(this.#lastTurnAt, now);
  }

  /** Takes the next turn for a request that needs no lease, and gives the time at which it may leave. */
  reserve(now: number): number {
    this.#lastTurnAt = Math.max(this.#earliest(), this.#unsent.size ? now + this.currentDelayMs : now);
    return this.#lastTurnAt;
  }

  /** Resolves when a further request of `visit` may leave. */
  async turn(visit: unknown, clock: Clock, signal: AbortSignal): Promise<void> {
    // Another visit's request may leave late, and the delay then runs from that one.
    const isClear = (): boolean =>
      !this.currentDelayMs ||
      ((!this.#unsent.size || this.#unsent.has(visit)) && clock.now() + 1 >= this.#lastSentAt + this.currentDelayMs);
    do await clock.sleep(this.reserve(clock.now()) - clock.now(), signal);
    while (!isClear() && !signal.aborted);
    this.noteRequest(clock.now());
  }

  /** Applies what the host has asked for: a longer delay, or a pause. False if that changes nothing. */
  slowDown({ delayMs = 0, notBefore = 0 }: { delayMs?: number; notBefore?: number }): boolean {
    if (delayMs <= this.delayMs && notBefore <= this.notBefore) return false;
    this.delayMs = Math.max(this.delayMs, delayMs);
    this.notBefore = Math.max(this.notBefore, notBefore);
    return true;
  }

  #earliest(): number {
    return Math.max(this.#lastTurnAt + this.currentDelayMs, this.notBefore);
  }
}
