/** One run of a crawl: wires the parts over an open store, drives them, and records how it ended. */
import { type EventEmitter, setMaxListeners } from 'node:events';
import type { Options } from '../config/options.js';
import { Admission } from '../discovery/admission.js';
import { SiteFiles } from '../discovery/site-files.js';
import { CrawlError, causeOf, UsageError } from '../errors.js';
import { Frontier } from '../frontier/frontier.js';
import { Outages } from '../frontier/outages.js';
import type { Order, VisitSource } from '../model.js';
import { kindsOfSeeds, type Resolver, systemResolver } from '../net/address-guard.js';
import { HttpClient } from '../net/http-client.js';
import { booksOf } from '../pipeline/pipeline.js';
import { concludeRecrawl } from '../recrawl/conclude.js';
import { RobotsCache } from '../robots/cache.js';
import type { Ending } from '../store/meta.js';
import type { Store } from '../store/store.js';
import { normalise } from '../urls/normalise.js';
import { Scope } from '../urls/scope.js';
import { drive } from './drive.js';
import type { CrawlEvents, Notice } from './events.js';
import { identityOf } from './identity.js';
import { keepLog } from './log.js';
import { Scheduler } from './scheduler.js';

export interface Run {
  readonly store: Store;
  readonly options: Options;
  readonly order?: Order;
  readonly events: EventEmitter<CrawlEvents>;
  readonly signal: AbortSignal;
  readonly resolver?: Resolver;
  readonly wrapSource?: (source: VisitSource) => VisitSource;
}

/** How often the time spent is written down, for `status` and for a run that is killed. */
const CLOCK_MS = 1000;

function wire(run: Run, client: HttpClient, stop: AbortController): { scheduler: Scheduler; frontier: Frontier } {
  const { store, options, events } = run;
  const { signal } = stop;
  store.db.keepJournalsInMemory();
  const failed = (error: unknown): void => stop.abort(error);
  const notice = (each: Notice): void => void events.emit('notice', each);
  const changed = (): void => scheduler.changed();
  const roots = [...options.seeds, ...(store.meta.get('landings') ?? [])].flatMap(
    (url) => normalise(url, options.ignoreParam) ?? [],
  );
  const admission = new Admission(new Scope(options.scope, roots), options);
  const frontier = new Frontier(store, { ...options, order: run.order });
  const { discovery, ledger } = booksOf(store, frontier, admission, options);
  const robots = new RobotsCache(client, options, signal);
  const siteFiles = new SiteFiles(
    { store, frontier, discovery, client, robots, signal, changed, failed, notice },
    options,
  );
  const outages = new Outages({
    signal,
    answers: (origin) => robots.answers(origin),
    pause(origin): () => void {
      notice({ url: origin, message: 'the site is out of reach; waiting for it to come back' });
      const release = frontier.hold(new URL(origin).host);
      return () => {
        release();
        changed();
      };
    },
  });
  const scheduler = new Scheduler({
    frontier,
    ledger,
    siteFiles,
    outages: options.retries > 0 ? outages : undefined,
    events,
    signal,
    hasBudget: options.maxPages !== undefined,
    failed,
  });
  store.db.transaction(() => discovery.addSeeds(options.seeds));
  // An earlier run may have been stopped before it had read the sitemaps of the seeds that it visited.
  for (const { finalUrl } of store.urls.seeds()) if (finalUrl) siteFiles.readSitemaps(new URL(finalUrl).origin);
  return { scheduler, frontier };
}

async function crawlUntilStopped(run: Run, stop: AbortController): Promise<Ending> {
  const { store, options, resolver, events } = run;
  const kinds =
    store.meta.get('addressKinds') ??
    (await kindsOfSeeds(options.seeds, options.proxy ? undefined : (resolver ?? systemResolver)));
  store.meta.set({ addressKinds: kinds, ending: null, error: null });
  const client = new HttpClient(identityOf(options, kinds), resolver);
  let timeLimit: NodeJS.Timeout | undefined;
  let ranOutOfTime = false;
  try {
    const { scheduler, frontier } = wire(run, client, stop);
    const windDown = (): void => {
      ranOutOfTime = true;
      scheduler.windDown();
    };
    if (options.timeLimit) timeLimit = setTimeout(windDown, options.timeLimit);
    const notice = (each: Notice): void => void events.emit('notice', each);
    await drive({
      source: run.wrapSource?.(scheduler) ?? scheduler,
      options,
      identity: client.identity,
      store,
      resolver,
      signal: stop.signal,
      notice,
    }).catch((error: unknown) => stop.abort(error));
    if (stop.signal.aborted && !run.signal.aborted) throw stop.signal.reason;
    scheduler.releaseLeases();
    if (!store.stats.states().waiting && !run.signal.aborted) return 'complete';
    return run.signal.aborted ? 'interrupted' : frontier.budgetIsSpent || !ranOutOfTime ? 'max-pages' : 'time-limit';
  } finally {
    clearTimeout(timeLimit);
    stop.abort();
    await client.close();
  }
}

function requireFetchedSeed({ urls, stats }: Store): void {
  const seeds = urls.seeds();
  const wasFetched = seeds.some(
    ({ state, reason }) => state === 'waiting' || reason === 'off-topic' || reason === 'duplicate',
  );
  const { done } = stats.states();
  const isNoindex = seeds.some(({ reason, status }) => reason === 'robots' && status === 200);
  if (done || wasFetched || isNoindex || !seeds[0]) return;
  throw new CrawlError(`no seed was fetched. ${seeds[0].url}: ${seeds[0].message} (${seeds[0].reason})`);
}

function explained(error: unknown, dir: string): Error {
  if (error instanceof CrawlError || error instanceof UsageError) return error;
  const code = (error as NodeJS.ErrnoException | undefined)?.code ?? '';
  const isFull = /^(ENOSPC|EDQUOT|EFBIG|SQLITE_FULL|SQLITE_IOERR_(WRITE|SHMSIZE))$/.test(code);
  const cause = isFull ? `the disk is full (${causeOf(error)})` : causeOf(error);
  return new CrawlError(`${cause}. What was saved is safe: "dowser resume ${dir}" goes on`, { cause: error });
}

export async function runCrawl(run: Run): Promise<Ending> {
  const { meta, db } = run.store;
  const stop = new AbortController();
  setMaxListeners(0, stop.signal);
  const interrupt = (): void => stop.abort();
  run.signal.addEventListener('abort', interrupt);
  if (run.signal.aborted) interrupt();
  const zero = Date.now() - (meta.get('elapsedMs') ?? 0);
  const note = (values: Parameters<typeof meta.set>[0] = {}): void => {
    try {
      meta.set({ ...values, elapsedMs: Date.now() - zero });
    } catch (error) {
      stop.abort(error);
    }
  };
  const clock = setInterval(note, CLOCK_MS);
  let closeLog: (() => void) | undefined;
  try {
    closeLog = keepLog(db.dir, run.events);
    const ending = await crawlUntilStopped(run, stop);
    if (ending !== 'interrupted') requireFetchedSeed(run.store);
    if (ending !== 'interrupted') concludeRecrawl(run.store);
    note({ ending });
    return ending;
  } catch (cause) {
    const error = explained(cause, db.dir);
    note({ ending: 'error', error: error.message });
    throw error;
  } finally {
    clearInterval(clock);
    run.signal.removeEventListener('abort', interrupt);
    closeLog?.();
  }
}
