import type { PageRecord } from '../model.js';

export interface ReadPage extends PageRecord {
  /** Its main content, with no front matter. */
  readonly markdown: string;
}

/** A page whose `items`, or whose `fields` if the crawl has no `item`, have a known type. */
export type PageWith<Row> = [Row] extends [never]
  ? ReadPage
  : Omit<ReadPage, 'items' | 'fields'> & { readonly items?: readonly Row[]; readonly fields?: Partial<Row> };
