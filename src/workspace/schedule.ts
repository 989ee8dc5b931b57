/** The crawls that are recrawled at an interval, for as long as their workspace is open. */

import { causeOf } from '../errors.js';
import { readList, writeList } from './json-file.js';

export interface Repeat {
  readonly everyMs: number;
  /** When the next recrawl is due. Absent while the crawl is under way, since the interval counts from its end. */
  readonly dueAt?: number;
}

export interface ScheduleParts {
  /** A crawl is `busy` while it runs or is queued, and also while its user has it paused or stopped. */
  standingOf(id: string): 'gone' | 'busy' | 'ended';
  recrawl(id: string): void;
  warn(message: string): void;
}

const POLL_MS = 1000;

export class Schedule {
  readonly #repeats: Map<string, Repeat>;
  readonly #timer: NodeJS.Timeout;

  constructor(
    private readonly path: string,
    private readonly parts: ScheduleParts,
  ) {
    this.#repeats = new Map(readList<[string, Repeat]>(path, 'schedule'));
    this.#timer = setInterval(() => {
      for (const [id, repeat] of this.#repeats) this.#advance(id, repeat);
    }, POLL_MS);
  }

  get(id: string): Repeat | undefined {
    return this.#repeats.get(id);
  }

  set(id: string, repeat?: Repeat): void {
    if (repeat) this.#repeats.set(id, repeat);
    else this.#repeats.delete(id);
    writeList(this.path, this.#repeats);
  }

  close(): void {
    clearInterval(this.#timer);
  }

  #advance(id: string, { everyMs, dueAt }: Repeat): void {
    try {
      const standing = this.parts.standingOf(id);
      if (standing === 'gone') this.set(id);
      else if (standing === 'busy') {
        if (dueAt) this.set(id, { everyMs });
      } else if (!dueAt) this.set(id, { everyMs, dueAt: Date.now() + everyMs });
      else if (dueAt <= Date.now()) {
        this.set(id, { everyMs });
        this.parts.recrawl(id);
      }
    } catch (error) {
      this.parts.warn(`cannot recrawl ${id} on its schedule: ${causeOf(error)}`);
    }
  }
}
