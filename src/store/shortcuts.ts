/** Which pages the shortcuts served, which shortcuts have proved wrong, and what was learned of each site. */
import type { Database } from './database.js';

export class Shortcuts {
  constructor(private readonly db: Database) {}

  /** `name` is absent for a page that was loaded in full. False if that shortcut has proved wrong. */
  noteServed(urlId: number, name: string | undefined): boolean {
    if (name === undefined) this.db.sql('DELETE FROM shortcutPages WHERE urlId = ?').run(urlId);
    else this.db.sql('REPLACE INTO shortcutPages VALUES (?, ?)').run(urlId, name);
    return name === undefined || !this.db.sql('SELECT 1 FROM disprovedShortcuts WHERE name = ?').get(name);
  }

  /** Gives the URLs that it served, in this run or an earlier one. */
  disprove(name: string): number[] {
    this.db.sql('REPLACE INTO disprovedShortcuts VALUES (?)').run(name);
    return this.db.sql<number>('DELETE FROM shortcutPages WHERE shortcut = ? RETURNING urlId').pluck().all(name);
  }

  learnedOf(origin: string): string | undefined {
    return this.db.sql<string>('SELECT state FROM siteModels WHERE origin = ?').pluck().get(origin);
  }

  keep({ origin, state }: { origin: string; state: string }): void {
    this.db.sql('REPLACE INTO siteModels VALUES (?, ?)').run(origin, state);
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
