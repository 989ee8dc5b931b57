/** Visits that are no part of the crawl, and only tell how a site answers. They go to the renderer like any other. */
import type { Clock } from '../clock.js';
import type { Frontier } from '../frontier/frontier.js';
import type { Capture, Visit } from '../model.js';

export interface ProbeParts {
  readonly frontier: Pick<Frontier, 'reserveTurn'>;
  readonly clock: Clock;
  readonly signal: AbortSignal;
  /** There is a visit to take. */
  changed(): void;
}

export class Probes {
  readonly #ready: Visit[] = [];
  readonly #callers = new Map<number, (capture: Capture) => void>();
  /** A probe's id is below zero, so that it is no URL's. */
  #lastId = 0;

  constructor(private readonly parts: ProbeParts) {}

  /** Loads one address, in full unless `purpose` says otherwise, at its host's pace. It never settles if the run ends first. */
  async fetch(
    url: string,
    purpose: Partial<Pick<Visit, 'isCheck' | 'isOutageProbe' | 'fullLoad'>> = {},
  ): Promise<Capture> {
    const { frontier, clock, signal, changed } = this.parts;
    await clock.sleep(frontier.reserveTurn(new URL(url).host), signal);
    return new Promise((resolve) => {
      this.#callers.set(--this.#lastId, resolve);
      this.#ready.push({ id: this.#lastId, url, linkedUrl: url, fullLoad: true, ...purpose });
      changed();
    });
  }

  take(): Visit | undefined {
    return this.#ready.shift();
  }

  /** False if the visit is no probe. */
  settle({ id }: Visit, capture: Capture): boolean {
    this.#callers.get(id)?.(capture);
    return this.#callers.delete(id);
  }
}
