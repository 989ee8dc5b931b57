import type { Database } from './database.js';

/** What a host has asked of the crawler, kept so that a resumed crawl honours it too. */
export interface AskedPace {
  readonly host: string;
  readonly delayMs: number;
  readonly notBefore: number;
}

export class Hosts {
  constructor(private readonly db: Database) {}

  all(): AskedPace[] {
    return this.db.sql<AskedPace>('SELECT host, delayMs, notBefore FROM hosts').all();
  }

  save({ host, delayMs, notBefore }: AskedPace): void {
    this.db.sql('INSERT OR REPLACE INTO hosts VALUES (?, ?, ?)').run(host, Math.round(delayMs), Math.round(notBefore));
  }
}
