import type { Database } from 'better-sqlite3';
import { CrawlError } from '../errors.js';
import { PAGE_TABLES } from './schema/format-1-pages.js';
import { URL_TABLES } from './schema/format-1-urls.js';
import { FORMAT_2 } from './schema/format-2.js';
import { toFormat3 } from './schema/format-3.js';

/** SQL, or a function that may also read the crawl's folder. */
type Step = string | ((db: Database, dir: string) => void);

/** Step N takes a store from format N to N + 1. A released step is never edited: a change is a new step. */
const STEPS: readonly Step[] = [URL_TABLES + PAGE_TABLES, FORMAT_2, toFormat3];

/** Brings a store to the newest format, wholly or not at all. */
export function migrate(db: Database, dir: string, steps: readonly Step[] = STEPS): void {
  const format = (): number => db.pragma('user_version', { simple: true }) as number;
  if (format() > steps.length) {
    throw new CrawlError(
      `${db.name} has format ${format()}, and this Dowser reads up to ${steps.length}. Upgrade Dowser to open it.`,
    );
  }
  if (format() === steps.length) return;
  db.transaction(() => {
    for (const step of steps.slice(format())) {
      if (typeof step === 'string') db.exec(step);
      else step(db, dir);
    }
    db.pragma(`user_version = ${steps.length}`);
  }).immediate();
}
