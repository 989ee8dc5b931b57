/** The two ways in which a crawl begins to run. Wrong options throw a UsageError at once. */
import { readSeedFile } from '../config/files.js';
import type { AnyData } from '../config/handler.js';
import type { ResumableKey } from '../config/options.js';
import { type CrawlOptions, parseOptions } from '../config/options.js';
import type { Hooks } from '../config/typed-options.js';
import { tooDeep } from '../discovery/thresholds.js';
import { UsageError } from '../errors.js';
import { UrlStates } from '../frontier/url-states.js';
import type { Reason, VisitSource } from '../model.js';
import type { Resolver } from '../net/address-guard.js';
import { Database } from '../store/database.js';
import { Meta } from '../store/meta.js';
import type { Store } from '../store/store.js';
import { checkFocus } from './focus-check.js';
import { createFolder, defaultDir, type Folder, openFolder, refuseIfTaken } from './folder.js';
import { RunningCrawl } from './running-crawl.js';
import { restoreOptions, storeOptions } from './stored-options.js';

export interface Caller {
  /** How the caller spells an option, for error messages. */
  label?(key: string): string;
  readonly resolver?: Resolver;
  /** Stands between the frontier and the renderer, as a pace that several crawls share must. */
  readonly wrapSource?: (source: VisitSource) => VisitSource;
}

export type ResumeOptions<Data = AnyData, Row = object> = {
  [Key in keyof Pick<CrawlOptions, ResumableKey>]: CrawlOptions[Key] | null;
} & Pick<CrawlOptions, 'scoreLink' | 'filterLink' | 'rules' | 'signal'> &
  Hooks<Data, Row> & {
    /** Gives failed URLs another go. */
    readonly retryFailed?: boolean;
    /** Goes on without the hooks that the crawl had, and that are not passed again. */
    readonly withoutHooks?: boolean;
  };

/** A system writes its buffers to the disk within this time, so a power cut can damage only the files of the last pages. */
const UNFLUSHED_MS = 2 * 60_000;

export function startCrawl(input: CrawlOptions, { label, ...caller }: Caller = {}): RunningCrawl {
  const parsed = parseOptions(input, label);
  const seeds = [...new Set([...parsed.seeds, ...(parsed.seedFile ? readSeedFile(parsed.seedFile) : [])])];
  if (!seeds[0] && parsed.signIn) seeds.push(parsed.signIn);
  if (!seeds[0]) throw new UsageError('give at least one URL to start from', { seeds: 'give at least one URL' });
  const options = { ...parsed, seeds };
  checkFocus(options, label);
  const dir = options.out ?? defaultDir(seeds[0]);
  refuseIfTaken(dir);
  return new RunningCrawl({ dir, options, ...caller, open: () => createFolder(dir, options) });
}

const GUESSES: readonly (Reason | null)[] = ['blocked', 'blank', 'soft-404', 'unsafe', 'trap', 'low-yield'];

function requeueOverruled({ records, urls }: Store, states: UrlStates, include: readonly string[]): void {
  for (const id of include.length ? records.ids({ states: ['failed', 'discarded'], include }) : []) {
    const row = urls.get(id);
    if (GUESSES.includes(row.reason)) states.restart(row);
  }
}

/** `prepare` may change the store, under its lock, before the run begins. */
export function resumeCrawl(
  dir: string,
  { retryFailed, ...changes }: ResumeOptions = {},
  { label, ...caller }: Caller = {},
  prepare?: (store: Store) => void,
): RunningCrawl {
  const db = Database.open(dir);
  try {
    const options = restoreOptions(new Meta(db), changes, label);
    const open = (): Folder => {
      const folder = openFolder(dir);
      const { store } = folder;
      try {
        const damaged = store.pages
          .savedLast(UNFLUSHED_MS)
          .flatMap(({ id, checksums }) => (store.files.areWhole(checksums) ? [] : id));
        store.db.transaction(() => {
          storeOptions(store.meta, options);
          const states = new UrlStates(store.db);
          // A crawl whose seeds have failed has nothing else to go on with.
          const { done, waiting, processing } = store.stats.states();
          const isEmpty = done + waiting + processing === 0;
          if (retryFailed || isEmpty) states.requeueFailures();
          if (isEmpty) store.meta.set({ sitemapsRead: [] });
          if (options.exhaustive) states.requeueSetAside();
          if (changes.overrule) requeueOverruled(store, states, options.overrule);
          if (changes.depth !== undefined)
            states.limitDepth(options.depth ?? Number.MAX_SAFE_INTEGER, tooDeep(options.depth));
          prepare?.(store);
          for (const id of damaged) states.refetch(store.urls.get(id));
        });
      } catch (error) {
        folder.close();
        throw error;
      }
      return folder;
    };
    return new RunningCrawl({ dir, options, ...caller, open });
  } finally {
    db.close();
  }
}
