/** How rare each term is among a crawl's pages: the IDF of TF-IDF. */
import type { Memory } from '../text/memory.js';
import { damped, strongest, type TermCounts } from '../text/passages.js';

/** Later pages add little, and as a crawl closes in on its topic they would make the topic's own words look common. */
const SAMPLED_PAGES = 200;
const TERMS_PER_PAGE = 600;

export class Idf {
  readonly #pagesWith = new Map<string, number>();
  #pages = 0;

  constructor(private readonly memory: Memory) {
    const next = (): string | undefined => memory.get<string>(`sample ${this.#pages}`);
    for (let terms = next(); terms !== undefined; terms = next()) this.#count(terms);
  }

  sample(counts: TermCounts): void {
    if (this.#pages >= SAMPLED_PAGES) return;
    const terms = (counts.size > TERMS_PER_PAGE ? strongest(counts, TERMS_PER_PAGE) : [...counts]).map(
      ([term]) => term,
    );
    this.memory.set(`sample ${this.#pages}`, terms.join(' '));
    this.#count(terms.join(' '));
  }

  /** Above zero even for a term that is on every page, since a whole site may be on the topic. */
  of(term: string): number {
    return Math.log(1 + (this.#pages + 4) / ((this.#pagesWith.get(term) ?? 0) + 2));
  }

  /** A page's TF-IDF vector, of length 1. */
  vectorOf(counts: TermCounts): Map<string, number> {
    const vector = new Map<string, number>();
    let squares = 0;
    counts.forEach((count, term) => {
      const weight = damped(count) * this.of(term);
      vector.set(term, weight);
      squares += weight * weight;
    });
    const length = Math.sqrt(squares);
    vector.forEach((weight, term) => void vector.set(term, weight / length));
    return vector;
  }

  #count(terms: string): void {
    this.#pages++;
    for (const term of terms.split(' ')) this.#pagesWith.set(term, (this.#pagesWith.get(term) ?? 0) + 1);
  }
}
