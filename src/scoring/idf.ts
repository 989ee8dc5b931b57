/** How rare each term is among a crawl's pages: the IDF of TF-IDF. */
import type { Learned } from '../store/learned.js';
import { strongest, type TermCounts } from '../text/passages.js';

/** Above zero even for a term that is on every page, since a whole site may be on the topic. */
export type Idf = (term: string) => number;

/** Later pages add little, and as a crawl closes in on its topic they would make the topic's own words look common. */
const SAMPLED_PAGES = 200;
const TERMS_PER_PAGE = 600;

const idfOf = (pages: number, pagesWithTerm: number): number => Math.log(1 + (pages + 4) / (pagesWithTerm + 2));

/** The terms by which a page counts in the sample. */
export const termsToSample = (counts: TermCounts): string[] =>
  counts.size > TERMS_PER_PAGE ? strongest(counts, TERMS_PER_PAGE).map(([term]) => term) : [...counts.keys()];

export class IdfSample {
  readonly #pagesWith = new Map<string, number>();
  #pages = 0;

  constructor(private readonly stored: Learned['idfSamples']) {
    for (let page = stored.get('0'); page; page = stored.get(String(this.#pages))) this.#count(page.terms.split(' '));
  }

  readonly idf: Idf = (term) => idfOf(this.#pages, this.#pagesWith.get(term) ?? 0);

  /** What `idf` will be once a page with these terms has been added. */
  including(terms: readonly string[]): Idf {
    if (this.#pages >= SAMPLED_PAGES) return this.idf;
    const added = new Set(terms);
    return (term) => idfOf(this.#pages + 1, (this.#pagesWith.get(term) ?? 0) + Number(added.has(term)));
  }

  add(terms: readonly string[]): void {
    if (this.#pages >= SAMPLED_PAGES) return;
    this.stored.set(String(this.#pages), { terms: terms.join(' ') });
    this.#count(terms);
  }

  #count(terms: readonly string[]): void {
    this.#pages++;
    for (const term of terms) this.#pagesWith.set(term, (this.#pagesWith.get(term) ?? 0) + 1);
  }
}
