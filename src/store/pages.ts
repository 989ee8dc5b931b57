import { withoutMenus } from '../content/site.js';
import type { PageKind, PageRecord, PageResponse } from '../model.js';
import { type PageTokens, pageTokens } from '../text/search-tokens.js';
import type { Database } from './database.js';
import type { Checksums } from './files.js';
import type { Learned } from './learned.js';
import { LinkLists } from './link-lists.js';
import { Menus } from './menus.js';
import { withoutMainText } from './page-text.js';
import { Recrawls } from './recrawls.js';
import { SearchIndex } from './search-index.js';

export type PageDetails = Pick<
  PageRecord,
  | 'author'
  | 'publishedAt'
  | 'modifiedAt'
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
  readonly kind: PageKind;
  readonly title: string;
  readonly text: string;
  readonly mainText: string;
  readonly details: PageDetails;
  readonly responses?: readonly PageResponse[];
  /** The page's term vector. */
  readonly terms: Readonly<Record<string, number>>;
  readonly tokens: PageTokens;
  /** Alike for two versions of a page in which a recrawl would find no change. */
  readonly changeDigest: number;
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
  save(id: number, page: SavedPage, checksums: Checksums = {}): void {
    const { file, kind, title, details, terms, mainText, text, changeDigest } = page;
    this.#recrawls.keepEarlierPage(id);
    this.#remove(id);
    const columns = {
      ...{ id, file, kind, title, mainText, changeDigest, ...withoutMainText(text, mainText) },
      isHtml: Number(kind !== 'file'),
      details: JSON.stringify({
        ...details,
        links: undefined,
        linkRuns: new LinkLists(this.db).add(details.links ?? []),
      }),
      terms: JSON.stringify(terms),
      checksums: JSON.stringify(checksums),
      responses: page.responses && JSON.stringify(page.responses),
    };
    const names = Object.keys(columns);
    this.db.sql(`INSERT INTO pages (${names}) VALUES (${names.map((name) => `:${name}`)})`).run(columns);
    this.#addToIndex(id, page);
  }

  /** Gives a saved page another main text, with all that follows from it. The details that are not given stay. */
  revise(id: number, page: Omit<SavedPage, 'file' | 'title' | 'changeDigest'>): void {
    const { kind, mainText, text, details, terms } = page;
    const json = { details: JSON.stringify(details), terms: JSON.stringify(terms) };
    this.db
      .sql(`UPDATE pages SET kind = :kind, mainText = :mainText, text = :text, mainTextAt = :mainTextAt, terms = :terms,
        details = json_patch(details, :details) WHERE id = :id`)
      .run({ id, kind, mainText, ...withoutMainText(text, mainText), ...json });
    this.#index.remove(id);
    this.#addToIndex(id, page);
  }

  /**
   * The URL has ended as failed or discarded, so what was saved for it before no longer stands. A page from before a
   * recrawl stays until that ends, when a retryable error is told from a page that is gone.
   */
  drop(id: number): void {
    if (!this.#recrawls.holdsPage(id)) this.#remove(id);
  }

  /** The pages that were saved within `ms` of the last visit, with the checksums of their files. */
  savedLast(ms: number): { id: number; checksums: Checksums }[] {
    const source = `SELECT id, checksums FROM urls CROSS JOIN pages USING (id)
      WHERE state = 'done' AND fetchedAt >= (SELECT max(fetchedAt) FROM urls) - ? AND checksums IS NOT NULL`;
    const rows = this.db.sql<{ id: number; checksums: string }>(source).all(ms);
    return rows.map(({ id, checksums }) => ({ id, checksums: JSON.parse(checksums) }));
  }

  #addToIndex(id: number, { mainText, tokens }: Pick<SavedPage, 'mainText' | 'tokens'>): void {
    const { url, host } = this.db
      .sql<{ url: string; host: string }>('SELECT url, host FROM urls WHERE id = ?')
      .get(id) ?? { url: '', host: '' };
    const hasLearned = this.menus.learn(host, id, mainText);
    const menus = this.menus.of(host);
    this.#index.add(id, tokens.title, withoutMenus(mainText, tokens.lines, menus));
    if (hasLearned) this.#indexAgain(new URL(url).origin, menus);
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
