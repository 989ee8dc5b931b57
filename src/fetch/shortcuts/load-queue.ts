/** Lets only a few of a site's full loads run at once, where most of its pages may need no tab. A new tab costs as much as several loads. */

/** A load keeps its place for this long after its request has left, so that a slow server still gets more tabs. */
const TURN_MS = 2500;

export class LoadQueue {
  readonly #waiting: (() => void)[] = [];
  #running = 0;

  constructor(private readonly maxAtOnce: () => number) {}

  get isFull(): boolean {
    return this.#running >= this.maxAtOnce();
  }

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
    while (this.#waiting.length && this.#running < this.maxAtOnce()) {
      this.#running++;
      this.#waiting.shift()?.();
    }
  }
}
