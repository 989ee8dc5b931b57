/** Reads the store as the records that users get. */
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { PageRecord, State } from '../model.js';
import { withoutNulls } from './attempts.js';
import type { Database } from './database.js';

export interface RecordFilter {
  /** Saved pages only, unless this says otherwise. */
  readonly states?: readonly State[];
}

interface Row {
  readonly id: number;
  readonly fetchedAt: number | null;
  readonly details: string | null;
  readonly file: string | null;
  readonly isHtml: number | null;
}

const SELECT = `
  SELECT u.id, u.url, u.finalUrl, u.state, u.reason, u.message, u.status, u.contentType, u.fetchedAt, u.fetchedBy,
    u.depth, parent.url AS parent, u.score, u.relevance, original.url AS duplicateOf,
    p.title, p.details, p.text, p.mainText, p.file, p.isHtml, u.screenshot, u.trace
  FROM urls u
  LEFT JOIN pages p ON p.id = u.id
  LEFT JOIN urls parent ON parent.id = u.parentId
  LEFT JOIN urls original ON original.id = u.duplicateOf`;

export class Records {
  constructor(private readonly db: Database) {}

  byId(id: number): PageRecord | undefined {
    const row = this.db.sql<Row>(`${SELECT} WHERE u.id = ?`).get(id);
    return row && this.#record(row);
  }

  /** In the order of discovery. No statement stays open between records, so a crawl can go on writing. */
  *all({ states = ['done'] }: RecordFilter = {}): Generator<PageRecord> {
    const next = this.db.sql<Row>(`${SELECT} WHERE u.id > ? AND instr(?, u.state) ORDER BY u.id LIMIT 1`);
    for (let row = next.get(0, states.join()); row; row = next.get(row.id, states.join())) yield this.#record(row);
  }

  #record({ id: _id, details, isHtml, fetchedAt, ...row }: Row): PageRecord {
    const path = isHtml && row.file ? join(this.db.dir, row.file) : undefined;
    return withoutNulls({
      ...row,
      fetchedAt: fetchedAt && new Date(fetchedAt).toISOString(),
      ...JSON.parse(details ?? '{}'),
      html: path && existsSync(path) ? new TextDecoder().decode(readFileSync(path)) : undefined,
    });
  }
}
