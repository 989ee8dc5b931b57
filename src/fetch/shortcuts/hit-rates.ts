/** Where on a site plain HTTP is worth trying. A page that needs the browser after all costs a second request. Pure. */
import { LRUCache } from 'lru-cache';

const SCORE = { most: 16, least: -4 };
/** A miss costs more than a hit saves only where misses go on, so one that the browser then clears costs little. */
const CHANGES = { served: 1, servable: 1, missed: -2, cleared: 1, differed: -1, differedAtFirst: -0.25 };
/** Where trying has stopped, one full load in this many is still examined. */
const EXAMINE_EVERY = 10;

const folderOf = ({ pathname }: URL): string => /^\/([^/]*\/)?/.exec(pathname)?.[0] ?? '/';

export class HitRates {
  /** By first folder. The empty name holds the whole origin's. */
  readonly #scores = new LRUCache<string, number>({ max: 100 });
  #passedOver = 0;

  isWorthTrying(address: URL): boolean {
    return this.#scoreAt(address) > 0;
  }

  isWorthExamining(address: URL): boolean {
    return this.#scoreAt(address) > SCORE.least || ++this.#passedOver % EXAMINE_EVERY === 0;
  }

  /** The site has just earned the shortcut, so what went before says little. */
  restart(): void {
    this.#scores.clear();
    this.#scores.set('', SCORE.most);
  }

  note(address: URL, event: keyof typeof CHANGES): void {
    const moved = (score: number): number => Math.max(SCORE.least, Math.min(SCORE.most, score + CHANGES[event]));
    this.#scores.set(folderOf(address), moved(this.#scoreAt(address))).set('', moved(this.#scores.get('') ?? 0));
  }

  #scoreAt(address: URL): number {
    return this.#scores.get(folderOf(address)) ?? this.#scores.get('') ?? 0;
  }
}
