/** The pages that have been sent to the browser for something new. Others with the same can wait for the result. */

/** A page goes back through the frontier first, and may not be next, or may go to another worker. */
const WAIT_MS = { toBegin: 250, toEnd: 5000 };

interface PendingLoad {
  readonly signals: ReadonlySet<string>;
  readonly ended: Promise<void>;
  end(): void;
  timer: NodeJS.Timeout;
}

export class PendingLoads {
  readonly #loads = new Map<number, PendingLoad>();

  add(visitId: number, signals: readonly string[]): void {
    this.end(visitId);
    let end = (): void => {};
    const ended = new Promise<void>((resolve) => {
      end = resolve;
    });
    this.#loads.set(visitId, { signals: new Set(signals), ended, end, timer: this.#expire(visitId, WAIT_MS.toBegin) });
  }

  begin(visitId: number): void {
    const load = this.#loads.get(visitId);
    if (!load) return;
    clearTimeout(load.timer);
    load.timer = this.#expire(visitId, WAIT_MS.toEnd);
  }

  end(visitId: number): void {
    const load = this.#loads.get(visitId);
    this.#loads.delete(visitId);
    clearTimeout(load?.timer);
    load?.end();
  }

  /** Resolves when the loads that have all of `signals` between them have ended. Gives nothing if there are none. */
  covering(signals: readonly string[]): Promise<unknown> | undefined {
    const loads = [...this.#loads.values()];
    const found = signals.map((signal) => loads.find((load) => load.signals.has(signal))?.ended);
    return found.length && found.every(Boolean) ? Promise.all(new Set(found)) : undefined;
  }

  #expire(visitId: number, ms: number): NodeJS.Timeout {
    return setTimeout(() => this.end(visitId), ms).unref();
  }
}
