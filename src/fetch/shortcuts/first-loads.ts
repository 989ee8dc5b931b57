/** Holds a site's visits back while its first few full loads show whether they need a tab at all. */

/** A load keeps its place for this long after its request has left, so that a slow server still gets more tabs. */
const TURN_MS = 2500;
/** Two loads keep two cores busy, and a further tab costs more than it saves. */
const MOST_AT_ONCE = 2;

export class FirstLoads {
  readonly #waiting: (() => void)[] = [];
  #running = 0;

  /** `wanted` gives how many more loads could spare the others a tab, or 0 when there is no reason to wait. */
  constructor(private readonly wanted: () => number) {}

  /** `work` calls its argument when its request leaves. */
  async run<T>(work: (started: () => void) => Promise<T>): Promise<T> {
    await new Promise<void>((resolve) => {
      this.#waiting.push(resolve);
      this.#admit();
    });
    let timer: NodeJS.Timeout | undefined;
    let hasLeft = false;
    const leave = (): void => {
      if (hasLeft) return;
      hasLeft = true;
      clearTimeout(timer);
      this.#running--;
      this.#admit();
    };
    return work(() => {
      timer ??= setTimeout(leave, TURN_MS).unref();
    }).finally(leave);
  }

  #admit(): void {
    const wanted = this.wanted();
    while (this.#waiting.length && (!wanted || this.#running < Math.min(wanted, MOST_AT_ONCE))) {
      this.#running++;
      this.#waiting.shift()?.();
    }
  }
}
