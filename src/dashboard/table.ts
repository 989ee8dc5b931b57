/** One screenful of a crawl's URLs, found by filters and by words. */
import { searchWords } from '../query/search/search.js';
import type { Snippet } from '../query/search/snippet.js';
import type { Database } from '../store/database.js';
import { Listing, type PageRow, type RowFilter, type Sort } from '../store/listing.js';
import { type Ranked, SearchIndex } from '../store/search-index.js';

export interface TableQuery extends RowFilter {
  /** With words, the rows are saved pages, the best first. */
  readonly q?: string;
  readonly sort: Sort;
  readonly offset: number;
  readonly limit: number;
}

export interface Table {
  readonly total: number;
  /** The search had more hits than are ranked, so `total` counts only those among the best. */
  readonly isCapped?: boolean;
  readonly pages: readonly (PageRow & Partial<Snippet>)[];
}

const MOST_HITS = 2000;

/** Holds back the hits that fail a filter before any snippet is made, and counts the rest. */
class FilteredIndex extends SearchIndex {
  total = 0;
  isCapped = false;

  constructor(
    db: Database,
    private readonly passes: (id: number) => boolean,
  ) {
    super(db);
  }

  override best(expression: string, most: number): Ranked[] {
    const ranked = super.best(expression, MOST_HITS + 1);
    const passed = ranked.slice(0, MOST_HITS).filter(({ id }) => this.passes(id));
    this.total = passed.length;
    this.isCapped = ranked.length > MOST_HITS;
    return passed.slice(0, most);
  }
}

export function tableOf(db: Database, { q, sort, offset, limit, ...filter }: TableQuery): Table {
  const listing = new Listing(db);
  if (q === undefined) return { total: listing.count(filter), pages: listing.rows(filter, sort, offset, limit) };
  const index = new FilteredIndex(db, (id) => listing.passes(id, filter));
  const pages = searchWords(index, q, { offset, limit }).flatMap(({ url, snippet, highlights }) => {
    const row = listing.row(url);
    return row ? [{ ...row, snippet, highlights }] : [];
  });
  return { total: index.total, isCapped: index.isCapped, pages };
}
