/** Visits a crawl's URLs again. */

import { UrlStates } from '../frontier/url-states.js';
import { concludeRecrawl } from '../recrawl/conclude.js';
import { Recrawls, type Unchecked } from '../store/recrawls.js';
import type { Store } from '../store/store.js';
import { openFolder } from './folder.js';
import type { RunningCrawl } from './running-crawl.js';
import { type Caller, type ResumeOptions, resumeCrawl } from './start.js';
import { type Status, statusOf } from './status.js';

export interface RecrawlStatus extends Status {
  /** False if the run was stopped early. The next recrawl then goes on with this one. */
  readonly isConcluded: boolean;
  /** The pages that could not be checked. They are kept as they were. */
  readonly unchecked: readonly Unchecked[];
}

/** A recrawl under way. Once it has concluded, `openCrawl(dir).changes()` gives what it found. */
export interface RunningRecrawl extends RunningCrawl {
  readonly finished: Promise<RecrawlStatus>;
}

export type RecrawlOptions = Omit<ResumeOptions, 'retryFailed'> & {
  /** Visits only the seeds, what is new, and what a sitemap or a feed dates after its last visit. */
  readonly quick?: boolean;
};

function beginUnlessBegun({ db, files, meta, urls }: Store, isQuick = false): void {
  const recrawls = new Recrawls(db);
  if (recrawls.unfinished()) return;
  recrawls.begin();
  const states = new UrlStates(db);
  if (isQuick) for (const seed of urls.seeds()) states.revisit(seed);
  else states.requeueVisited();
  meta.set({ sitemapsRead: [], sitemapsPastLimit: [], quickSince: isQuick ? Date.now() : null });
  files.versions.begin();
}

/** A run concludes the recrawl by itself, unless it has failed. */
function statusAfter(dir: string, hasFailed: boolean): RecrawlStatus {
  const { store, close } = openFolder(dir);
  try {
    if (hasFailed) concludeRecrawl(store);
    const unchecked = new Recrawls(store.db).unchecked();
    return { ...statusOf(store, false), isConcluded: unchecked !== undefined, unchecked: unchecked ?? [] };
  } finally {
    close();
  }
}

export function startRecrawl(
  dir: string,
  { quick, ...options }: RecrawlOptions = {},
  caller: Caller = {},
): RunningRecrawl {
  let hasBegun = false;
  const running = resumeCrawl(dir, options, caller, (store) => {
    beginUnlessBegun(store, quick);
    hasBegun = true;
  });
  const finished = running.finished.then(
    () => statusAfter(dir, false),
    (error: unknown) => {
      // A run fails if it fetches no seed. That is a finding if all the pages are gone, and an error if the site is down.
      const status = hasBegun ? statusAfter(dir, true) : undefined;
      if (status?.isConcluded && !status.unchecked.length && !status.states.done) return status;
      throw error;
    },
  );
  // A caller who only loops is given the error there.
  finished.catch(() => {});
  return Object.assign(running, { finished }) as RunningRecrawl;
}
