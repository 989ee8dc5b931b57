import type { PageRecord } from '../model.js';
import type { Database } from './database.js';
import { Recrawls } from './recrawls.js';
import { SearchIndex } from './search-index.js';

export type PageDetails = Pick<
  PageRecord,
  | 'description'
  | 'keywords'
  | 'language'
  | 'summary'
  | 'links'
  | 'fields'
  | 'jsonLd'
  | 'openGraph'
  | 'cutShort'
  | 'mhtml'
  | 'archive'
>;

export interface SavedPage {
  readonly file: string;
  readonly isHtml: boolean;
  readonly title: string;
  readonly text: string;
  readonly mainText: string;
  readonly details: PageDetails;
  /** The page's term vector. */
  readonly terms: Readonly<Record<string, number>>;
}

/** The saved pages. Call within the transaction that sets the URL's state. */
export class Pages {
  readonly #index: SearchIndex;
  readonly #recrawls: Recrawls;

  constructor(private readonly db: Database) {
    this.#index = new SearchIndex(db);
    this.#recrawls = new Recrawls(db);
  }

  /** Replaces what was saved for the URL before. */
  save(id: number, { file, isHtml, title, details, terms, mainText, text }: SavedPage): void {
    this.#recrawls.keepEarlierPage(id);
    this.#remove(id);
    this.db
      .sql('INSERT INTO pages VALUES (?, ?, ?, ?, ?, ?, ?, ?)')
      .run(id, file, Number(isHtml), title, JSON.stringify(details), JSON.stringify(terms), mainText, text);
    this.#index.add(id, title, mainText);
  }

  /**
   * The URL has ended as failed or discarded, so what was saved for it before no longer stands. A page from before a
   * recrawl stays until that ends, when a passing error is told from a page that is gone.
   */
  drop(id: number): void {
    if (!this.#recrawls.holdsPage(id)) this.#remove(id);
  }

  #remove(id: number): void {
    if (this.db.sql('DELETE FROM pages WHERE id = ?').run(id).changes) this.#index.remove(id);
  }
}
