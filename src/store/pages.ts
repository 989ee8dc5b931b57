import type { PageRecord } from '../model.js';
import type { Database } from './database.js';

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
  constructor(private readonly db: Database) {}

  /** Replaces what was saved for the URL before. */
  save(id: number, { file, isHtml, title, details, terms, mainText, text }: SavedPage): void {
    this.db
      .sql('INSERT OR REPLACE INTO pages VALUES (?, ?, ?, ?, ?, ?, ?, ?)')
      .run(id, file, Number(isHtml), title, JSON.stringify(details), JSON.stringify(terms), mainText, text);
  }

  /** The URL has ended as failed or discarded, so what was saved for it before no longer stands. */
  drop(id: number): void {
    this.db.sql('DELETE FROM pages WHERE id = ?').run(id);
  }
}
