/** Keeps the pages that one visit's steps and handler ask for to robots.txt and to their host's pace. */

import type { SkipReason, Visit } from '../../model.js';
import { type RobotsCache, robotsRefusal } from '../../robots/cache.js';
import { originOf } from '../../urls/parameters.js';
import type { Turns } from '../turns.js';

export class Permits {
  /** What each origin's robots.txt asks for. */
  readonly #delays = new Map<string, number>();

  /** `robots` is absent if robots.txt is not obeyed. */
  constructor(
    private readonly turns: Turns,
    private readonly visit?: Visit,
    private readonly robots?: RobotsCache,
  ) {}

  /** Why a URL may not be loaded, if it may not. */
  async check(url: string): Promise<SkipReason | undefined> {
    const answer = await this.robots?.load(originOf(url));
    if (answer && 'rules' in answer) this.#delays.set(originOf(url), answer.rules.crawlDelayMs);
    return answer && robotsRefusal(answer, url);
  }

  delayAt(url: string): number {
    return Math.max(this.turns.delayOf(this.visit), this.#delays.get(originOf(url)) ?? 0);
  }

  turn(url: string): Promise<void> {
    return this.turns.take(url, this.visit, this.#delays.get(originOf(url)));
  }
}
