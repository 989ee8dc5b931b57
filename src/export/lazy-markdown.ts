/** Gives a record a `markdown` that is made only if it is read, even after its crawl has been closed. */

import type { ReadPage } from '../config/read-page.js';
import type { PageRecord } from '../model.js';
import { Database } from '../store/database.js';
import { storeOn } from '../store/store.js';
import { markdownPageOf } from './page-markdown.js';
import { Selection } from './selection.js';

function markdownOf(record: PageRecord, open: Database): string {
  const db = open.isOpen ? open : Database.openForReading(open.dir);
  try {
    return markdownPageOf(record, new Selection(storeOn(db), {})).markdown;
  } finally {
    if (db !== open) db.close();
  }
}

/** The property is not enumerable, so that copying or printing a record converts nothing. */
export function withMarkdown(record: PageRecord, db: Database): ReadPage {
  let markdown: string | undefined;
  return Object.defineProperty(record, 'markdown', { get: () => (markdown ??= markdownOf(record, db)) }) as ReadPage;
}
