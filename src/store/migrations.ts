import type { Database } from 'better-sqlite3';
import { CrawlError } from '../errors.js';
import { PAGE_TABLES } from './schema/format-1-pages.js';
import { URL_TABLES } from './schema/format-1-urls.js';
import { FORMAT_2 } from './schema/format-2.js';

/** Step N takes a store from format N to N + 1. A released step is never edited: a change is a new step. */
const STEPS: readonly string[] = [URL_TABLES + PAGE_TABLES, FORMAT_2];

/** Brings a store to the newest format, wholly or not at all. */
export function migrate(db: Database, steps: readonly string[] = STEPS): void {
  const format = (): number => db.pragma('user_version', { simple: true }) as number;
  if (format() > steps.length) {
    throw new CrawlError(
      `${db.name} has format ${format()}, and this Dowser reads up to ${steps.length}. Upgrade Dowser to open it.`,
    );
  }
  if (format() === steps.length) return;
  db.transaction(() => {
    for (const step of steps.slice(format())) db.exec(step);
    db.pragma(`user_version = ${steps.length}`);
  }).immediate();
}
