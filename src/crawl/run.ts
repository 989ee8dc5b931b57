/** One run of a crawl: drives its parts over an open store, and records how it ended. */
import { setMaxListeners } from 'node:events';
import { systemClock } from '../clock.js';
import { CrawlError, causeOf, OutOfReachError, UsageError } from '../errors.js';
import { sandboxNotice } from '../fetch/browser/sandbox.js';
import { clientWithFallback } from '../fetch/http/client.js';
import type { Outage } from '../frontier/outages.js';
import type { Notice, VisitSource } from '../model.js';
import type { Resolver } from '../net/address-guard.js';
import { unusedProxyHint } from '../net/proxy/settings.js';
import type { Ending } from '../store/meta.js';
import { Recrawls } from '../store/recrawls.js';
import { normalise } from '../urls/normalise.js';
import { checkLinksAndMedia } from './audit.js';
import { type Drive, drive } from './drive.js';
import { applyDrop } from './dropped-parts.js';
import { excludedListingsIn } from './excluded-listings.js';
import { addressKindsOf, identityOf } from './identity.js';
import { keepLog } from './log.js';
import { RecentRate } from './recent-rate.js';
import { signedIn } from './sign-in/wiring.js';
import { unmatchedIn } from './unmatched.js';
import { type WiredRun, type Wiring, wire } from './wiring.js';

export interface Run extends Wiring, Pick<Drive, 'render'> {
  readonly signal: AbortSignal;
  readonly resolver?: Resolver;
  readonly wrapSource?: (source: VisitSource) => VisitSource;
}

/** How often the time spent is written down, for `status` and for a run that is killed. */
const CLOCK_MS = 1000;

/** At the time limit, the pages in flight get this long to finish. The others wait for the next run. */
const OVERTIME_MS = 3000;

const HOSTS_NAMED = 5;

/** Steps and handlers may send a form, which another visit would send again. */
const actsOnPages = ({ onPage, rules }: Run['options']): boolean =>
  Boolean(onPage) || rules.some(({ steps }) => steps.length);

/** The code that compares pages and pictures is loaded only for a recrawl. */
async function concludeRecrawl(store: Run['store'], outage?: string): Promise<boolean> {
  if (!new Recrawls(store.db).unfinished()) return false;
  return (await import('../recrawl/conclude.js')).concludeRecrawl(store, outage);
}

/** Only hosts that are out of reach have URLs left. A recrawl that could check no page at all has ended too. */
async function outOfReach({ store, options }: Run, outages: readonly Outage[]): Promise<CrawlError> {
  const { done, waiting } = store.stats.states();
  const causes = outages.slice(0, HOSTS_NAMED).map(({ origin, cause }) => `${origin} is out of reach: ${cause}`);
  const more = outages.length > HOSTS_NAMED ? [`So are ${outages.length - HOSTS_NAMED} more sites`] : [];
  const next = (await concludeRecrawl(store, outages[0]?.cause))
    ? `No page could be checked, and all are kept as they were: "dowser recrawl ${store.db.dir}" tries again`
    : `${done} saved, and ${waiting} still waiting: "dowser resume ${store.db.dir}" goes on`;
  return new OutOfReachError([...causes, ...more, ...unusedProxyHint(options.proxy)].join('. '), next);
}

async function crawlUntilStopped(run: Run, stop: AbortController): Promise<Ending> {
  const { store, options, resolver, events } = run;
  const kinds = store.meta.get('addressKinds') ?? (await addressKindsOf(options.seeds, options, resolver));
  store.meta.set({ addressKinds: kinds, ending: null, error: null, recentRate: null, unmatched: [], outages: [] });
  store.db.keepJournalsInMemory();
  const notice = (each: Notice): void => void events.emit('notice', each);
  const onNoSandbox = sandboxNotice((message) => notice({ url: normalise(options.seeds[0] ?? '') ?? '', message }));
  const client = clientWithFallback(identityOf(options, kinds), { browser: options.browser, resolver, onNoSandbox });
  let timeLimit: NodeJS.Timeout | undefined;
  const timeUp = new AbortController();
  const overtimeUp = new AbortController();
  let wired: WiredRun | undefined;
  try {
    await applyDrop(store, options.drop ?? [], stop.signal);
    wired = wire(run, client, stop);
    const { scheduler, frontier, outages, siteFiles, admission, pipeline } = wired;
    const windDown = (): void => {
      timeUp.abort();
      scheduler.windDown();
      timeLimit = setTimeout(() => scheduler.mayDropVisits && !actsOnPages(options) && overtimeUp.abort(), OVERTIME_MS);
    };
    if (options.timeLimit) timeLimit = setTimeout(windDown, options.timeLimit);
    const source = signedIn(wired, { options, client, notice, stop });
    const rendering = AbortSignal.any([stop.signal, overtimeUp.signal]);
    setMaxListeners(0, rendering);
    await drive({
      source: run.wrapSource?.(source) ?? source,
      options,
      identity: client.identity,
      store,
      resolver,
      signal: rendering,
      render: run.render,
      notice,
      onNoSandbox,
    }).catch((error: unknown) => stop.abort(error));
    const signal = AbortSignal.any([stop.signal, timeUp.signal]);
    setMaxListeners(0, signal);
    const checking = { store, client, frontier, admission, safety: pipeline.safety, clock: systemClock };
    if (options.audit && !signal.aborted) await checkLinksAndMedia({ ...checking, signal, notice }, options);
    const ranOutOfTime = timeUp.signal.aborted;
    if (stop.signal.aborted && !run.signal.aborted) throw stop.signal.reason;
    const lacksSitemaps = ranOutOfTime && siteFiles.noteUnread();
    stop.abort();
    frontier.states.endLeases();
    if (run.signal.aborted) return 'interrupted';
    if (!store.stats.states().waiting) return lacksSitemaps ? 'time-limit' : 'complete';
    if (!ranOutOfTime && outages.blocking().length) throw await outOfReach(run, outages.blocking());
    return frontier.budgetIsSpent || !ranOutOfTime ? 'max-pages' : 'time-limit';
  } finally {
    clearTimeout(timeLimit);
    stop.abort();
    await Promise.all([client.close(), wired?.pipeline.close()]);
    store.files.clearStaging();
  }
}

function requireFetchedSeed({ store: { urls, stats }, options }: Run): void {
  const seeds = urls.seeds();
  const wasFetched = seeds.some(
    ({ state, reason }) => state === 'waiting' || reason === 'off-topic' || reason === 'duplicate',
  );
  const { done } = stats.states();
  const isUnwanted = seeds.some(
    ({ reason, status }) => (reason === 'robots' || reason === 'excluded') && status === 200,
  );
  if (done || wasFetched || isUnwanted || !seeds[0]) return;
  const { url, message, reason } = seeds[0];
  const hint = reason === 'network' || reason === 'timeout' ? unusedProxyHint(options.proxy) : [];
  throw new CrawlError([`no seed was fetched. ${url}: ${message} (${reason})`, ...hint].join('. '));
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
  const rate = new RecentRate();
  run.events.on('settled', ({ state, ms }) => state !== 'waiting' && ms !== undefined && rate.note(Date.now()));
  const ticker = setInterval(() => note({ recentRate: rate.perSecond(Date.now()) ?? null }), CLOCK_MS);
  let closeLog: (() => void) | undefined;
  try {
    closeLog = keepLog(db.dir, run.events);
    const ending = await crawlUntilStopped(run, stop);
    if (ending !== 'interrupted') {
      requireFetchedSeed(run);
      await concludeRecrawl(run.store);
      run.store.deliveries.confirmAll();
      note({ excludedListings: excludedListingsIn(run.store, run.options) });
    }
    note({ ending, unmatched: ending === 'interrupted' ? [] : unmatchedIn(run.store, run.options) });
    return ending;
  } catch (cause) {
    const error = explained(cause, db.dir);
    note({ ending: 'error', error: error.message });
    throw error;
  } finally {
    clearInterval(ticker);
    run.signal.removeEventListener('abort', interrupt);
    closeLog?.();
  }
}
