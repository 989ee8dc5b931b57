/** How a crawl is getting on: its next URLs, its yield so far and its hosts' pace. */
import type { Options } from '../config/options.js';
import type { Database } from './database.js';
import type { AskedPace } from './hosts.js';
import { Meta } from './meta.js';

export interface FrontierEntry {
  readonly url: string;
  readonly score: number;
  readonly depth: number;
  readonly inlinks: number;
}

/** A run of consecutive visits that have ended. */
export interface Stretch {
  readonly visits: number;
  readonly saved: number;
  /** The visits whose page was judged against the topic. */
  readonly judged: number;
  readonly harvested: number;
}

export class Overview {
  constructor(private readonly db: Database) {}

  /** As stored: without hooks and credentials. */
  options(): Partial<Options> {
    return new Meta(this.db).get('options') ?? {};
  }

  paceOf(host: string, leastDelayMs: number): Omit<AskedPace, 'host'> {
    const asked = this.db.sql<AskedPace>('SELECT * FROM hosts WHERE host = ?').get(host);
    return { delayMs: Math.max(leastDelayMs, asked?.delayMs ?? 0), notBefore: asked?.notBefore ?? 0 };
  }

  /** The unvisited URLs that the built-in order puts first. */
  frontier(most: number): FrontierEntry[] {
    return this.db
      .sql<FrontierEntry>(`SELECT url, score, depth, inlinks FROM urls WHERE id IN (
          SELECT id FROM urls WHERE state = 'waiting' AND visitOrder IS NULL ORDER BY priority, id LIMIT ?)
        ORDER BY priority, id`)
      .all(most);
  }

  /** In the order of the visits. A page is harvested if its relevance is `onTopic` or more. */
  stretches(length: number, onTopic: number): Stretch[] {
    return this.db
      .sql<Stretch>(`SELECT count(*) AS visits, total(state = 'done') AS saved, count(relevance) AS judged,
          total(relevance >= :onTopic) AS harvested
        FROM urls WHERE visitOrder IS NOT NULL AND state NOT IN ('waiting', 'processing')
        GROUP BY (visitOrder - 1) / CAST(:length AS INTEGER) ORDER BY min(visitOrder)`)
      .all({ length, onTopic });
  }
}
