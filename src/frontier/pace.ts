/** When the next request to a host may start. Whatever asks a host for pages goes by one of these. */
export class HostPace {
  /** From Retry-After. */
  notBefore = 0;
  #lastSentAt = 0;
  /** The visits whose request has not left yet. Until it has, the delay has no start to run from. */
  readonly #unsent = new Set<unknown>();

  constructor(public delayMs: number) {}

  /** Undefined while that depends on a request that has yet to leave. */
  get nextStart(): number | undefined {
    return this.delayMs > 0 && this.#unsent.size > 0 ? undefined : this.#earliest();
  }

  noteLeased(visit: unknown): void {
    this.#unsent.add(visit);
  }

  /** Also for a visit that has ended with no request. Only the first call for a visit counts. */
  noteSent(visit: unknown, now: number): void {
    if (this.#unsent.delete(visit)) this.#lastSentAt = Math.max(this.#lastSentAt, now);
  }

  /** Takes the next turn for a request that needs no lease, and gives the time at which it may leave. */
  reserve(now: number): number {
    this.#lastSentAt = Math.max(this.#earliest(), this.#unsent.size ? now + this.delayMs : now);
    return this.#lastSentAt;
  }

  /** Applies what the host has asked for: a longer delay, or a pause. False if that changes nothing. */
  slowDown({ delayMs = 0, notBefore = 0 }: { delayMs?: number; notBefore?: number }): boolean {
    if (delayMs <= this.delayMs && notBefore <= this.notBefore) return false;
    this.delayMs = Math.max(this.delayMs, delayMs);
    this.notBefore = Math.max(this.notBefore, notBefore);
    return true;
  }

  #earliest(): number {
    return Math.max(this.#lastSentAt + this.delayMs, this.notBefore);
  }
}
