/** How fast a run is ending its visits, by the latest of them. Pure. */

const MAX_SAMPLES = 200;
/** Fewer say little, since the first visits of a run wait for the browser. */
const MIN_SAMPLES = 5;

export class RecentRate {
  readonly #times: number[] = [];

  note(now: number): void {
    if (this.#times.push(now) > MAX_SAMPLES) this.#times.shift();
  }

  perSecond(now: number): number | undefined {
    const [first = now] = this.#times;
    return this.#times.length >= MIN_SAMPLES && now > first
      ? (1000 * (this.#times.length - 1)) / (now - first)
      : undefined;
  }
}
