import { resolve } from 'node:path';
import type { Dataset } from '@crawlee/core';
import type { ReadPage } from '../config/read-page.js';
import { type Status, statusOf } from '../crawl/status.js';
import { CrawlError, UsageError } from '../errors.js';
import type { ExportFormat } from '../export/formats.js';
import { itemRows } from '../export/items.js';
import type { ReadOptions } from '../export/options.js';
import { checkParts, type ExportOptions } from '../export/options.js';
import { Selection } from '../export/selection.js';
import { writeExport } from '../export/write.js';
import type { Item, PageRecord } from '../model.js';
import { Database } from '../store/database.js';
import type { ItemRow } from '../store/items.js';
import { type BrokenLink, LinkGraph } from '../store/link-graph.js';
import { PageNames } from '../store/page-names.js';
import type { RecordFilter } from '../store/records.js';
import { SearchIndex } from '../store/search-index.js';
import { type Store, storeOn } from '../store/store.js';
import { type Change, type ChangeOptions, changesOf } from './changes.js';
import { datasetOf } from './dataset.js';
import { type Explanation, explanationOf } from './explanation.js';
import { rowOf } from './lookup.js';
import type { ProblemReport } from './problems/report.js';
import { type SearchHit, type SearchOptions, searchSimilar, searchWords } from './search/search.js';

/** A crawl's folder, open for reading. The crawl may be running meanwhile. */
export class StoredCrawl<Row extends object = Item> {
  readonly dir: string;
  readonly #store: Store;

  constructor(dir: string) {
    this.dir = resolve(dir);
    this.#store = storeOn(Database.openForReading(dir));
  }

  status(): Status {
    return { ...statusOf(this.#store), dir: this.dir };
  }

  /** In the order of discovery. */
  pages(filter?: RecordFilter): Iterable<PageRecord> {
    return this.#store.records.all(filter);
  }

  /** The items of those pages, each with its `pageUrl`. */
  items(
    options: RecordFilter & Pick<ExportOptions, 'unique' | 'uniqueBy'> = {},
  ): Iterable<Row & Pick<ItemRow, 'pageUrl'>> {
    return itemRows(this.#store, options) as Iterable<Row & ItemRow>;
  }

  /** The pages that hold every word of the query, best first. Any text is a valid query. */
  search(query: string, options: SearchOptions = {}): SearchHit[] {
    return this.#named(searchWords(new SearchIndex(this.#store.db), query, options));
  }

  /** The pages most like a saved one. */
  similar(url: string, options: SearchOptions = {}): SearchHit[] {
    const index = new SearchIndex(this.#store.db);
    const row = rowOf(this.#store, url);
    const id = row.duplicateOf ?? row.id;
    const terms = index.terms(id);
    if (!terms) throw new UsageError(`${row.url} is not a saved page: it is ${row.state}`);
    return this.#named(searchSimilar(index, id, terms, options));
  }

  /** A saved page with its Markdown. Rejects with a CrawlError if `content` matches nothing in it. */
  async read(url: string, { from, ...parts }: ReadOptions = {}): Promise<ReadPage> {
    checkParts(parts);
    const { markdownPageOf } = await import('../export/page-markdown.js');
    const row = rowOf(this.#store, url);
    const selection = await Selection.of(this.#store, parts);
    const record = selection.byId(row.duplicateOf ?? row.id);
    if (!record) throw new CrawlError(`nothing in ${row.url} matches ${parts.content?.join(', ')}`);
    if (!record.file) throw new UsageError(`${row.url} is not a saved page: it is ${row.state}`);
    return { ...record, markdown: markdownPageOf(record, selection, { from }).markdown };
  }

  /** Throws a UsageError for a URL that the crawl does not know. */
  explain(url: string): Explanation {
    return explanationOf(this.#store, rowOf(this.#store, url));
  }

  /** The linked URLs that failed, the most linked first, each with up to `mostPages` of the pages that hold it. */
  brokenLinks(mostPages = 100): BrokenLink[] {
    return new LinkGraph(this.#store.db).broken(mostPages);
  }

  /** What is wrong across the site, each cause once, and what was not looked at. It reads every saved page. */
  async problems(): Promise<ProblemReport> {
    return (await import('./problems/report.js')).problemsOf(this.#store);
  }

  /** What a recrawl found. */
  changes(options: ChangeOptions = {}): Iterable<Change> {
    return changesOf(this.#store, options);
  }

  /**
   * Writes to a path, or to a stream, which is then ended. A name in `.gz` is compressed; otherwise a path for
   * `markdown`, `llms-txt` or `site` is a folder, unless it is a `site` in `.zip`.
   * Gives the number of records that passed the filter.
   */
  export(format: ExportFormat, to: string | NodeJS.WritableStream, options?: ExportOptions): Promise<number>;
  export(format: ExportFormat, to: string | NodeJS.WritableStream, filter?: RecordFilter): Promise<number>;
  export(format: ExportFormat, to: string | NodeJS.WritableStream, options: ExportOptions = {}): Promise<number> {
    return writeExport(this.#store, format, to, options);
  }

  dataset(): Dataset<PageRecord & Record<string, unknown>> {
    return datasetOf(this.#store.db);
  }

  close(): void {
    this.#store.db.close();
  }

  [Symbol.dispose](): void {
    this.close();
  }

  #named(hits: readonly SearchHit[]): SearchHit[] {
    const names = new PageNames(this.#store.db);
    return hits.map((hit) => ({ ...hit, title: names.of(hit.url) ?? hit.title }));
  }
}

/** Close it afterwards, or declare it with `using`. The type argument is that of its items. */
export const openCrawl = <Row extends object = Item>(dir: string): StoredCrawl<Row> => new StoredCrawl(dir);
