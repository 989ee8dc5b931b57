/** Which pages the shortcuts served, which shortcuts have proved wrong, and what was learned of each site. */
import type { Capture, LearnedParts } from '../model.js';
import type { Database } from './database.js';

export class Shortcuts {
  constructor(private readonly db: Database) {}

  /** Keeps what a visit says of the shortcuts. */
  note(urlId: number, { kind, shortcut, disproved = [], learned }: Capture): void {
    const run = (source: string, ...values: unknown[]): void => void this.db.sql(source).run(values);
    if (learned) {
      const parts = { ...this.learnedOf(learned.origin), ...learned.parts };
      run('REPLACE INTO siteModels VALUES (?, ?)', learned.origin, JSON.stringify(parts));
    }
    if (kind === 'page' && shortcut !== undefined) run('REPLACE INTO shortcutPages VALUES (?, ?)', urlId, shortcut);
    else if (kind === 'page') run('DELETE FROM shortcutPages WHERE urlId = ?', urlId);
    for (const name of disproved) {
      run('REPLACE INTO disprovedShortcuts VALUES (?)', name);
      run('DELETE FROM shortcutPages WHERE shortcut = ?', name);
    }
  }

  isDisproved(name: string): boolean {
    return this.db.sql('SELECT 1 FROM disprovedShortcuts WHERE name = ?').get(name) !== undefined;
  }

  /** The ids of the URLs that it served, in this run or an earlier one. */
  servedBy(name: string): number[] {
    return this.db.sql<number>('SELECT urlId FROM shortcutPages WHERE shortcut = ?').pluck().all(name);
  }

  learnedOf(origin: string): LearnedParts | undefined {
    const state = this.db.sql<string>('SELECT state FROM siteModels WHERE origin = ?').pluck().get(origin);
    return state === undefined ? undefined : JSON.parse(state);
  }

  /** The latest page that was saved from a full load, with why it needed one. */
  latestReason(): { url: string; message: string } | undefined {
    return this.db
      .sql<{
        url: string;
        message: string;
      }>(`SELECT url, message FROM (SELECT * FROM attempts ORDER BY rowid DESC LIMIT 1000)
        WHERE outcome = 'saved' AND fetchedBy = 'browser' AND message IS NOT NULL`)
      .get();
  }
}
