import type { Request } from '@crawlee/core';
import type { Visit, VisitSource } from '../model.js';
import { crawlee } from './crawlee.js';

/** A `VisitSource` in the shape of Crawlee's request queue, so that there is no second queue. */
export class SourceQueue {
  readonly #visits = new WeakMap<Request, Visit>();
  /** Crawlee asks whether there is work before it fetches it, and only a lease keeps that answer true. */
  #held?: Visit;

  constructor(private readonly source: VisitSource) {}

  visitOf(request: Request): Visit {
    return this.#visits.get(request) as Visit;
  }

  async isEmpty(): Promise<boolean> {
    this.#held ??= this.source.take();
    return !this.#held;
  }

  async isFinished(): Promise<boolean> {
    return this.source.done();
  }

  async fetchNextRequest(): Promise<Request | null> {
    const visit = this.#held ?? this.source.take();
    this.#held = undefined;
    if (!visit) return null;
    const request = new crawlee.Request({ url: visit.url, uniqueKey: String(visit.id), id: String(visit.id) });
    this.#visits.set(request, visit);
    return request;
  }

  // The source owns states and retries, so Crawlee's reports are of no use to it.
  async addRequest(): Promise<void> {}
  async markRequestHandled(): Promise<void> {}
  async reclaimRequest(): Promise<void> {}
}
