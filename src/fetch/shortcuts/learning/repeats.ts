import { LRUCache } from 'lru-cache';
import { digestOf } from './scripts.js';

const MAX_ENTRIES = 20_000;
const MANY = '';

/** Tells the requests and lines that several of a site's pages have had from those that are one page's own. Pure. */
export class Repeats {
  /** The one page that had each, or MANY. */
  readonly #pages = new LRUCache<string, string>({ maxSize: MAX_ENTRIES, sizeCalculation: () => 1 });

  constructor(saved: readonly string[] = []) {
    for (const digest of saved) this.#pages.set(digest, MANY);
  }

  note(texts: Iterable<string>, pageUrl: string): void {
    for (const text of texts) {
      const digest = digestOf(text);
      this.#pages.set(digest, (this.#pages.get(digest) ?? pageUrl) === pageUrl ? pageUrl : MANY);
    }
  }

  has(text: string): boolean {
    return this.#pages.get(digestOf(text)) === MANY;
  }

  save(): string[] {
    return [...this.#pages].flatMap(([digest, page]) => (page === MANY ? digest : []));
  }
}
