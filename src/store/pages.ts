import type { PageRecord } from '../model.js';
import { type PageTokens, pageTokens } from '../text/search-tokens.js';
import type { Database } from './database.js';
import type { Learned } from './learned.js';
import { Menus, withoutMenus } from './menus.js';
import { withoutMainText } from './page-text.js';
import { Recrawls } from './recrawls.js';
import { SearchIndex } from './search-index.js';

export type PageDetails = Pick<
  PageRecord,
  | 'description'
  | 'keywords'
  | 'language'
  | 'summary'
  | 'headings'
  | 'links'
  | 'fields'
  | 'items'
  | 'jsonLd'
  | 'openGraph'
  | 'cutShort'
  | 'similarTo'
  | 'mhtml'
  | 'pdf'
  | 'snapshot'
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
  readonly tokens: PageTokens;
}

/** The saved pages. Call within the transaction that sets the URL's state. */
export class Pages {
  readonly #index: SearchIndex;
  readonly #recrawls: Recrawls;

  readonly menus: Menus;

  constructor(
    private readonly db: Database,
    learned: Learned,
  ) {
    this.menus = new Menus(db, learned);
    this.#index = new SearchIndex(db);
    this.#recrawls = new Recrawls(db);
  }

  /** Replaces what was saved for the URL before. */
  save(id: number, { file, isHtml, title, details, terms, mainText, text, tokens }: SavedPage): void {
    this.#recrawls.keepEarlierPage(id);
    this.#remove(id);
    const { text: rest, mainTextAt } = withoutMainText(text, mainText);
    this.db
      .sql(`INSERT INTO pages (id, file, isHtml, title, details, terms, mainText, text, mainTextAt)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`)
      .run(id, file, Number(isHtml), title, JSON.stringify(details), JSON.stringify(terms), mainText, rest, mainTextAt);
    const { url, host } = this.db
      .sql<{ url: string; host: string }>('SELECT url, host FROM urls WHERE id = ?')
      .get(id) ?? { url: '', host: '' };
    const hasLearned = this.menus.learn(host, id, mainText);
    const menus = this.menus.of(host);
    this.#index.add(id, tokens.title, withoutMenus(mainText, tokens.lines, menus));
    if (hasLearned) this.#indexAgain(new URL(url).origin, menus);
  }

  /**
   * The URL has ended as failed or discarded, so what was saved for it before no longer stands. A page from before a
   * recrawl stays until that ends, when a retryable error is told from a page that is gone.
   */
  drop(id: number): void {
    if (!this.#recrawls.holdsPage(id)) this.#remove(id);
  }

  /** The first pages of a site were indexed before its menus were known. */
  #indexAgain(origin: string, menus: ReadonlySet<string>): void {
    const source = `SELECT id, title, mainText FROM urls JOIN pages USING (id)
      WHERE url >= :origin || '/' AND url < :origin || '0' AND isHtml`;
    for (const { id, title, mainText } of this.db
      .sql<{ id: number; title: string; mainText: string }>(source)
      .all({ origin })) {
      this.#index.remove(id);
      const tokens = pageTokens(title, mainText);
      this.#index.add(id, tokens.title, withoutMenus(mainText, tokens.lines, menus));
    }
  }

  #remove(id: number): void {
    if (this.db.sql('DELETE FROM pages WHERE id = ?').run(id).changes) this.#index.remove(id);
  }
}
