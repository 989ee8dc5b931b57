/** One screenful of a crawl's URLs, found by filters and by words. */
import { hitsOf, matchWords } from '../query/search/search.js';
import type { Snippet } from '../query/search/snippet.js';
import type { Database } from '../store/database.js';
import { Listing, type PageRow, type RowFilter, type Sort } from '../store/listing.js';
import { PageNames } from '../store/page-names.js';
import { SearchIndex } from '../store/search-index.js';

export interface TableQuery extends RowFilter {
  /** With words, the rows are saved pages, the best first. */
  readonly q?: string;
  readonly sort: Sort;
  readonly offset: number;
  readonly limit: number;
}

/** `name` tells a page from the others of its site, which its `title` may not. */
type NamedRow = PageRow & { readonly name?: string };

export interface Table {
  readonly total: number;
  /** The search had more hits than are listed, so `total` counts only those among the best. */
  readonly isCapped?: boolean;
  readonly pages: readonly (NamedRow & Partial<Snippet>)[];
}

const MAX_HITS = 2000;

export function tableOf(db: Database, { q, sort, offset, limit, ...filter }: TableQuery): Table {
  const listing = new Listing(db);
  const names = new PageNames(db);
  const named = (row: PageRow): NamedRow => ({ ...row, name: names.of(row.url) });
  if (q === undefined)
    return { total: listing.count(filter), pages: listing.rows(filter, sort, offset, limit).map(named) };
  const index = new SearchIndex(db);
  const { ranked, phrases } = matchWords(index, q, MAX_HITS + 1);
  const passed = ranked.slice(0, MAX_HITS).filter(({ id }) => listing.passes(id, filter));
  const pages = hitsOf(index, passed.slice(offset, offset + limit), phrases).flatMap(({ url, snippet, highlights }) => {
    const row = listing.row(url);
    return row ? [{ ...named(row), snippet, highlights }] : [];
  });
  return { total: passed.length, isCapped: ranked.length > MAX_HITS, pages };
}
