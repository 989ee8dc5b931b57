import type { Capture, Visit, VisitSource } from '../model.js';

interface Caller {
  started(): void;
  resolve(capture: Capture | undefined): void;
}

/** A worker's `VisitSource`: it gives the pool the visits that arrive as jobs. */
export class Inbox implements VisitSource {
  readonly #waiting: Visit[] = [];
  /** By object, not by id: an old lease and a new one of the same URL may both be here. */
  readonly #callers = new Map<Visit, Caller>();
  readonly #listeners: (() => void)[] = [];
  #isClosed = false;

  /** Gives nothing if the inbox closes first. */
  render(visit: Visit, started: () => void): Promise<Capture | undefined> {
    if (this.#isClosed) return Promise.resolve(undefined);
    return new Promise((resolve) => {
      this.#callers.set(visit, { started, resolve });
      this.#waiting.push(visit);
      for (const listener of this.#listeners) listener();
    });
  }

  close(): void {
    this.#isClosed = true;
    this.#waiting.length = 0;
    for (const { resolve } of this.#callers.values()) resolve(undefined);
    this.#callers.clear();
  }

  take(): Visit | undefined {
    return this.#waiting.shift();
  }

  started(visit: Visit): void {
    this.#callers.get(visit)?.started();
  }

  async settle(visit: Visit, capture: Capture): Promise<void> {
    this.#callers.get(visit)?.resolve(capture);
    this.#callers.delete(visit);
  }

  done(): boolean {
    return this.#isClosed;
  }

  onChange(listener: () => void): void {
    this.#listeners.push(listener);
  }
}
