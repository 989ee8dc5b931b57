import { LRUCache } from 'lru-cache';
import { digestOf } from './marks.js';

const MANY = '';

/** Tells the requests, lines and links that are a site's from those that are one page's own. Pure. */
export class SharedThings {
  /** The one page that had each, or MANY. */
  readonly #pages: LRUCache<string, string> = new LRUCache({ maxSize: 20_000, sizeCalculation: () => 1 });

  constructor(saved: readonly string[] = []) {
    for (const digest of saved) this.#pages.set(digest, MANY);
  }

  note(things: Iterable<string>, pageUrl: string): void {
    for (const thing of things) {
      const digest = digestOf(thing);
      this.#pages.set(digest, (this.#pages.get(digest) ?? pageUrl) === pageUrl ? pageUrl : MANY);
    }
  }

  has(thing: string): boolean {
    return this.#pages.get(digestOf(thing)) === MANY;
  }

  save(): string[] {
    return [...this.#pages].flatMap(([digest, page]) => (page === MANY ? digest : []));
  }
}
