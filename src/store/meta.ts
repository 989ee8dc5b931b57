import type { ListChoice } from '../content/lists/choice.js';
import type { Notice } from '../model.js';
import type { AddressKind } from '../net/address-guard.js';
import type { Database } from './database.js';

/** The weighted terms that the user gave or showed, strongest first. They never change. */
export type TopicTerms = readonly (readonly [term: string, weight: number])[];

/** Why a run ended. */
export type Ending = 'complete' | 'max-pages' | 'time-limit' | 'interrupted' | 'error';

/** A cluster's worker, as its coordinator last saw it. */
export interface WorkerReport {
  readonly name: string;
  readonly concurrency: number;
  readonly pages: number;
  readonly pagesPerSecond: number;
  readonly isConnected: boolean;
}

export interface MetaValues {
  /** Names the crawl wherever its folder is moved. */
  id: string;
  createdAt: number;
  /** Without hooks and credentials. */
  options: Record<string, unknown>;
  hasSecrets: boolean;
  /** The names of the hooks that the latest run was given. */
  hooks: string[];
  /** A program has looped over the crawl's pages, and is owed those that it has not had. */
  isLoopedOver: boolean;
  /** The `drop` option by which the main text of every saved page has been read. */
  appliedDrop: string[];
  addressKinds: AddressKind[];
  /** From `--topic` and `--like`. */
  topicTerms: TopicTerms;
  /** Where seeds have redirected to. */
  landings: string[];
  /** The origins whose sitemaps have been read to the end. */
  sitemapsRead: string[];
  /** When the unfinished recrawl began, if it is a quick one. */
  quickSince: number | null;
  /** The sitemaps that met a retryable error in the latest run. The next run asks for them again. */
  unreadSitemaps: Notice[];
  /** The sitemaps of which a part was past a limit. */
  sitemapsPastLimit: Notice[];
  /** What `--item auto` has chosen for each template. */
  lists: ListChoice[];
  /** The pages of listings that `--include` left out, as far as was known when the latest run ended. */
  excludedListings: Notice[];
  /** How many visits a second the running crawl has ended of late. Null until that can be told. */
  recentRate: number | null;
  /** The sites that the running crawl waits for, each with what it answers in place of its pages. */
  outages: Notice[];
  /** The selectors and rules that had matched nothing when the latest run ended. */
  unmatched: string[];
  /** The time spent crawling, over all runs. */
  elapsedMs: number;
  /** Of the latest run. Null while it runs, and after it was killed. */
  ending: Ending | null;
  error: string | null;
  workers: WorkerReport[];
}

/** Single values about a crawl, as JSON. A feature with values of its own passes their type. */
export class Meta<Values = MetaValues> {
  constructor(private readonly db: Database) {}

  get<Key extends keyof Values & string>(key: Key): Values[Key] | undefined {
    const row = this.db.sql<{ value: string }>('SELECT value FROM meta WHERE key = ?').get(key);
    return row && JSON.parse(row.value);
  }

  set(values: Partial<Values>): void {
    this.db.transaction(() => {
      for (const [key, value] of Object.entries(values)) {
        this.db.sql('INSERT OR REPLACE INTO meta VALUES (?, ?)').run(key, JSON.stringify(value ?? null));
      }
    });
  }
}
