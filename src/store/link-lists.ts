/** The links of saved pages. A run of links that many pages have, as a menu's, is stored once. */

import { hash } from 'node:crypto';
import { hashText } from '../text/hash.js';
import type { Database } from './database.js';

/** About one link in this many ends a run. The link itself decides, so a menu is cut alike on every page. */
const MEAN_RUN = 16;

export class LinkLists {
  constructor(private readonly db: Database) {}

  /** Gives the ids of the runs that make up the list. */
  add(links: readonly string[]): number[] {
    const runs: string[][] = [[]];
    for (const link of links) {
      runs.at(-1)?.push(link);
      if (hashText(link) % MEAN_RUN === 0) runs.push([]);
    }
    return runs.flatMap((run) => (run.length ? this.#idOf(JSON.stringify(run)) : []));
  }

  get(ids: readonly number[]): string[] {
    const run = this.db.sql<string>('SELECT links FROM linkRuns WHERE id = ?').pluck();
    return ids.flatMap((id): string[] => JSON.parse(run.get(id) ?? '[]'));
  }

  /** The id is made from the run, and is the next free one if another run has that. */
  #idOf(json: string): number {
    for (let id = hash('sha1', json, 'buffer').readUIntBE(0, 6); ; id++) {
      const known = this.db.sql<string>('SELECT links FROM linkRuns WHERE id = ?').pluck().get(id);
      if (known === undefined) this.db.sql('INSERT INTO linkRuns VALUES (?, ?)').run(id, json);
      if ((known ?? json) === json) return id;
    }
  }
}
