/** What the library's `onPage` is given. */
import type { Page } from 'playwright';

export interface PageContext {
  /** The address that was loaded. */
  readonly url: string;
  readonly depth: number;
  /** What `enqueue` was given for this URL. */
  // biome-ignore lint/suspicious/noExplicitAny: it is the caller's own JSON, as JSON.parse gives it
  readonly data: any;
  /** Adds to the page's `items`. They are stored with the page, or not at all. */
  pushData(items: object | readonly object[]): Promise<void>;
  /** Adds to the crawl once the page is stored. A URL may be relative to the page. */
  enqueue(urls: string | URL | readonly (string | URL)[], options?: { readonly data?: unknown }): Promise<void>;
}

export type PageHandler = (page: Page, context: PageContext) => unknown;
