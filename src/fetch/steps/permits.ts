/** Keeps the pages that steps and handlers ask for to robots.txt and to their host's pace. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { SkipReason } from '../../model.js';
import { type RobotsCache, robotsRefusal } from '../../robots/cache.js';

export interface PermitRules {
  readonly delay: number;
  /** Absent if robots.txt is not obeyed. */
  readonly robots?: RobotsCache;
}

interface Host {
  /** Zero until a step or a handler has asked for a page, since the frontier paces all others. */
  delayMs: number;
  lastSentAt: number;
  /** Resolves when the last request in line has left. */
  line?: Promise<void>;
}

export class Permits {
  readonly #hosts = new Map<string, Host>();

  constructor(private readonly rules: PermitRules) {}

  /** Why a URL may not be loaded, if it may not. Also learns its host's delay. */
  async check(url: string): Promise<SkipReason | undefined> {
    const answer = await this.rules.robots?.load(new URL(url).origin);
    const asked = answer && 'rules' in answer ? answer.rules.crawlDelayMs : 0;
    this.#hostOf(url).delayMs = Math.max(this.rules.delay, asked ?? 0);
    return answer && robotsRefusal(answer, url);
  }

  delayAt(url: string): number {
    return this.#hostOf(url).delayMs;
  }

  /** Waits for the host's turn. Call the result once the request has left, or never will. */
  async turn(url: string): Promise<() => void> {
    const host = this.#hostOf(url);
    let resolve = (): void => {};
    const promise = new Promise<void>((left) => {
      resolve = left;
    });
    const ahead = host.line;
    host.line = Promise.all([ahead, promise]).then(() => {});
    if (host.delayMs) {
      await ahead;
      await sleep(Math.max(0, host.lastSentAt + host.delayMs - Date.now()), undefined, { ref: false });
    }
    let hasLeft = false;
    return (): void => {
      if (!hasLeft) host.lastSentAt = Date.now();
      hasLeft = true;
      resolve();
    };
  }

  #hostOf(url: string): Host {
    const name = new URL(url).host;
    const host = this.#hosts.get(name) ?? { delayMs: 0, lastSentAt: 0 };
    this.#hosts.set(name, host);
    return host;
  }
}
