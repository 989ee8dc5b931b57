import { resolve } from 'node:path';
import type { Dataset } from '@crawlee/core';
import { type Status, statusOf } from '../crawl/status.js';
import { UsageError } from '../errors.js';
import type { ExportFormat } from '../export/formats.js';
import { Selection } from '../export/selection.js';
import { writeExport } from '../export/write.js';
import type { PageRecord } from '../model.js';
import { Database } from '../store/database.js';
import { type BrokenLink, LinkGraph } from '../store/link-graph.js';
import type { RecordFilter } from '../store/records.js';
import { SearchIndex } from '../store/search-index.js';
import { type Store, storeOn } from '../store/store.js';
import { type Change, type ChangeOptions, changesOf } from './changes.js';
import { datasetOf } from './dataset.js';
import { type Explanation, explanationOf } from './explanation.js';
import { rowOf } from './lookup.js';
import { type SearchHit, type SearchOptions, searchSimilar, searchWords } from './search/search.js';

/** A crawl's folder, open for reading. The crawl may be running meanwhile. */
export class StoredCrawl {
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

  /** The pages that hold every word of the query, best first. Any text is a valid query. */
  search(query: string, options: SearchOptions = {}): SearchHit[] {
    return searchWords(new SearchIndex(this.#store.db), query, options);
  }

  /** The pages most like a saved one. */
  similar(url: string, options: SearchOptions = {}): SearchHit[] {
    const index = new SearchIndex(this.#store.db);
    const row = rowOf(this.#store, url);
    const id = row.duplicateOf ?? row.id;
    const terms = index.terms(id);
    if (!terms) throw new UsageError(`${row.url} is not a saved page: it is ${row.state}`);
    return searchSimilar(index, id, terms, options);
  }

  /** Throws a UsageError for a URL that the crawl does not know. */
  explain(url: string): Explanation {
    return explanationOf(this.#store, rowOf(this.#store, url));
  }

  /** The linked URLs that failed, the most linked first, each with up to `mostPages` of the pages that hold it. */
  brokenLinks(mostPages = 100): BrokenLink[] {
    return new LinkGraph(this.#store.db).broken(mostPages);
  }

  /** What a recrawl found. */
  changes(options: ChangeOptions = {}): Iterable<Change> {
    return changesOf(this.#store, options);
  }

  /**
   * Writes to a path, or to a stream, which is then ended. A name in `.gz` is compressed; otherwise a path for
   * `markdown` is a folder. Gives the number of records that passed the filter.
   */
  async export(format: ExportFormat, to: string | NodeJS.WritableStream, filter: RecordFilter = {}): Promise<number> {
    const selection = new Selection(this.#store, filter);
    await writeExport(selection, format, to);
    return selection.count;
  }

  dataset(): Dataset<PageRecord & Record<string, unknown>> {
    return datasetOf(this.#store.db);
  }

  close(): void {
    this.#store.db.close();
  }
}

export const openCrawl = (dir: string): StoredCrawl => new StoredCrawl(dir);
