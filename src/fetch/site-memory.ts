/** Carries what is learned of a site's controls and of its router from one run to the next. */

import { LRUCache } from 'lru-cache';
import type { Capture, Visit } from '../model.js';
import { originOf } from '../urls/parameters.js';

interface Learner {
  save(origin: string): string;
  restore(origin: string, saved?: string): void;
}

/** What is learned is saved after each of a site's first full loads, and then after one in this many. */
const SAVE_EVERY = 16;

export class SiteMemory {
  readonly #loads = new LRUCache<string, number>({ max: 200 });

  constructor(
    private readonly controls: Learner,
    private readonly router: Learner,
  ) {}

  restore({ url, learned }: Visit): void {
    if (!learned) return;
    this.controls.restore(originOf(url), learned.controls);
    this.router.restore(originOf(url), learned.router);
  }

  /** The capture with what is now known, if it is time to save that. */
  withLearned({ url }: Visit, capture: Capture): Capture {
    if (capture.kind !== 'page' || capture.fetchedBy !== 'browser') return capture;
    const origin = originOf(url);
    const loads = (this.#loads.get(origin) ?? 0) + 1;
    this.#loads.set(origin, loads);
    if (loads > SAVE_EVERY && loads % SAVE_EVERY && !capture.disproved?.length) return capture;
    const parts = { ...capture.learned?.parts, controls: this.controls.save(origin), router: this.router.save(origin) };
    return { ...capture, learned: { origin, parts } };
  }
}
