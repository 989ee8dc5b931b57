/** Has a source's visits rendered by the workers of a Redis, over as many sessions as Redis's troubles make it take. */
import { ReplyError } from 'ioredis';
import type { RenderSettings } from '../fetch/settings.js';
import type { VisitSource } from '../model.js';
import type { WorkerReport } from '../store/meta.js';
import { CoordinatorSession, type SessionParts } from './coordinator-session.js';
import { RedisConnection, shownUrl } from './redis-connection.js';
import { WorkerRegistry } from './worker-registry.js';

/** Long enough for a machine to restart. After it the crawl stops, and can be resumed. */
const LONGEST_OUTAGE_MS = 5 * 60_000;
/** How long a stopped crawl may spend on clearing up in a Redis that does not answer. */
const STOPPING_MS = 5000;

export interface Cluster {
  readonly url: string;
  readonly concurrency?: number;
  /** Ends the work at once. Visits in flight are dropped, not settled. */
  readonly signal: AbortSignal;
  notice(notice: { url: string; message: string }): void;
  report(workers: WorkerReport[]): void;
}

/** Redis answered, and would answer the same again: it is full, or the user lacks a permission. */
const isRefusal = (error: unknown): boolean =>
  error instanceof ReplyError && !/^(LOADING|READONLY|BUSY|MASTERDOWN)/.test((error as Error).message);

/** Throws a CrawlError if this Redis cannot be used. */
export async function checkRedis(url: string): Promise<void> {
  (await RedisConnection.open(url)).close();
}

/** The cluster's counterpart of `renderAll`. Resolves when the source is done or the signal aborts. */
export async function coordinate(source: VisitSource, settings: RenderSettings, cluster: Cluster): Promise<void> {
  const { url, signal, concurrency } = cluster;
  const roster = new WorkerRegistry();
  const parts: SessionParts = {
    source,
    settings,
    roster,
    signal,
    concurrency,
    notice: (message) => cluster.notice({ url: shownUrl(url), message }),
    report: () => cluster.report(roster.reports()),
  };
  let link: RedisConnection | undefined = await RedisConnection.open(url);
  let session: CoordinatorSession | undefined;
  let stopping: NodeJS.Timeout | undefined;
  // A source may call its listeners from within `take`.
  const changed = (): void => queueMicrotask(() => session?.changed());
  const stop = (): void => {
    stopping = setTimeout(() => link?.close(), STOPPING_MS);
    changed();
  };
  source.onChange(changed);
  signal.addEventListener('abort', stop);
  try {
    while (link) {
      session = new CoordinatorSession(link, parts);
      await session.run();
      if (signal.aborted || source.done()) return;
      if (isRefusal(link.broken.reason))
        throw new Error(`Redis at ${shownUrl(url)} refused a command: ${link.problem}`);
      parts.notice(`Redis was lost (${link.problem}); waiting for it to come back`);
      link.close();
      link = await RedisConnection.reopen(url, signal, LONGEST_OUTAGE_MS);
      if (link) parts.notice('Redis is back');
    }
  } finally {
    signal.removeEventListener('abort', stop);
    clearTimeout(stopping);
    link?.close();
  }
}
