/** Keeps the further requests of a visit, such as those of its steps, to their host's pace. */
import { LRUCache } from 'lru-cache';
import { systemClock } from '../clock.js';
import { HostPace } from '../frontier/pace.js';
import type { Visit, VisitSource } from '../model.js';

export class Turns {
  /** For a source that keeps no pace within reach, as on a cluster's worker. */
  readonly #paces = new LRUCache<string, HostPace>({ max: 1000, memoMethod: () => new HostPace(0) });

  constructor(
    private readonly source: Pick<VisitSource, 'turn'>,
    private readonly delayMs: number,
    private readonly signal: AbortSignal,
  ) {}

  delayOf(visit?: Visit): number {
    return visit?.delayMs ?? this.delayMs;
  }

  /** A visit's own request has left. */
  noteSent(url: string): void {
    this.#paceAt(url).noteRequest(Date.now());
  }

  /** Resolves when the request may leave. `askedMs` is the delay that robots.txt asks for. */
  take(url: string, visit?: Visit, askedMs = 0): Promise<void> {
    if (visit && this.source.turn) return this.source.turn(visit, url, askedMs);
    const pace = this.#paceAt(url);
    pace.delayMs = Math.max(this.delayOf(visit), askedMs);
    return pace.turn(undefined, systemClock, this.signal);
  }

  #paceAt(url: string): HostPace {
    return this.#paces.memo(new URL(url).host);
  }
}
