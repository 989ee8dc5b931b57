/** What `--audit` found when it asked for the links that leave the scope. */

import type { Notice } from '../model.js';
import type { Database } from './database.js';

export interface LinkCheck {
  /** `unknown`: it was not asked for, or its server turned the crawler away. */
  readonly outcome: 'ok' | 'broken' | 'unknown';
  readonly message: string;
}

export interface OutsideLink {
  readonly id: number;
  readonly url: string;
  readonly parentId: number | null;
  /** Where it leads: a link within the scope may redirect out of it. */
  readonly finalUrl: string;
}

/** A recrawl asks for each again. A form's address is nothing that a visitor asks for as it stands. */
const UNCHECKED = `FROM urls LEFT JOIN linkChecks ON urlId = id WHERE reason = 'out-of-scope' AND via <> 'form'
  AND ifnull(at, -1) < (SELECT ifnull(max(startedAt), 0) FROM recrawls)`;

export class LinkChecks {
  constructor(private readonly db: Database) {}

  due(): OutsideLink[] {
    return this.db.sql<OutsideLink>(`SELECT id, url, parentId, ifnull(finalUrl, url) AS finalUrl ${UNCHECKED}`).all();
  }

  countDue(): number {
    return this.db.sql<number>(`SELECT count(*) ${UNCHECKED}`).pluck().get() ?? 0;
  }

  set(urlId: number, { outcome, message }: LinkCheck, at: number): void {
    this.db.sql('INSERT OR REPLACE INTO linkChecks VALUES (?, ?, ?, ?)').run(urlId, at, outcome, message);
  }

  withOutcome(outcome: LinkCheck['outcome']): { url: string; message: string }[] {
    const source = 'SELECT url, c.message FROM linkChecks c JOIN urls ON id = urlId WHERE outcome = ? ORDER BY id';
    return this.db.sql<{ url: string; message: string }>(source).all(outcome);
  }
}

/** What `--audit` found when it asked for the media that a browser may not have loaded. */
export class MediaChecks {
  constructor(private readonly db: Database) {}

  /** A recrawl asks for each again. */
  isDue(url: string): boolean {
    const source = 'SELECT 1 FROM mediaChecks WHERE url = ? AND at >= (SELECT ifnull(max(startedAt), 0) FROM recrawls)';
    return this.db.sql(source).get(url) === undefined;
  }

  set(url: string, { outcome, message }: LinkCheck, at: number): void {
    this.db.sql('INSERT OR REPLACE INTO mediaChecks VALUES (?, ?, ?, ?)').run(url, at, outcome, message);
  }

  withOutcome(outcome: LinkCheck['outcome']): Notice[] {
    return this.db.sql<Notice>('SELECT url, message FROM mediaChecks WHERE outcome = ?').all(outcome);
  }
}
