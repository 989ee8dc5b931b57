/** What the library's hooks are given. */
import type { Page } from 'playwright';
import type { Enqueued, Item } from '../model.js';
import type { ReadPage } from './read-page.js';

// biome-ignore lint/suspicious/noExplicitAny: it is the caller's own JSON, as JSON.parse gives it
export type AnyData = any;

export interface PageContext<Data = AnyData, Row = object> {
  /** The address that was loaded. */
  readonly url: string;
  readonly depth: number;
  /** What `enqueue` was given for this URL. */
  readonly data: Data | undefined;
  /** Adds to the page's `items`. They are stored with the page, or not at all. */
  pushData(items: Row | readonly Row[]): Promise<void>;
  /** Adds to the crawl once the page is stored. A URL may be relative to the page. */
  enqueue(urls: string | URL | readonly (string | URL)[], options?: { readonly data?: Data }): Promise<void>;
}

export type PageHandler<Data = AnyData, Row = object> = (page: Page, context: PageContext<Data, Row>) => unknown;

export type RecordHandler<Data = AnyData, Row = object> = (
  record: ReadPage,
  context: PageContext<Data, Row>,
) => unknown;

/** What the hooks of one visit have pushed and enqueued. */
export interface HandlerOutput {
  readonly items: Item[];
  readonly enqueued: Enqueued[];
}
