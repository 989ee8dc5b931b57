/** Has a source's visits rendered by the workers of a Redis. Each reconnection starts a new CoordinatorSession. */
import { ReplyError } from 'ioredis';
import type { RenderSettings } from '../fetch/settings.js';
import type { VisitSource } from '../model.js';
import type { WorkerReport } from '../store/meta.js';
import { type CoordinatorOptions, CoordinatorSession } from './coordinator-session.js';
import { RedisConnection, withoutCredentials } from './redis-connection.js';
import { WorkerRegistry } from './worker-registry.js';

/** Long enough for a machine to restart. After it the crawl stops, and can be resumed. */
const LONGEST_OUTAGE_MS = 5 * 60_000;
/** How long a stopped crawl may spend on cleaning up in a Redis that does not answer. */
const STOP_TIMEOUT_MS = 5000;

export interface Cluster {
  readonly url: string;
  readonly concurrency?: number;
  /** Ends the work at once. Visits in flight are dropped, not settled. */
  readonly signal: AbortSignal;
  notice(notice: { url: string; message: string }): void;
  report(workers: WorkerReport[]): void;
}

/** Redis answered, and would answer the same again: it is full, or the user lacks a permission. */
const isPermanent = (error: unknown): boolean =>
  error instanceof ReplyError && !/^(LOADING|READONLY|BUSY|MASTERDOWN)/.test((error as Error).message);

/** Throws a CrawlError if this Redis cannot be used. */
export async function checkRedis(url: string): Promise<void> {
  (await RedisConnection.open(url)).close();
}

/** The cluster's counterpart of `renderAll`. Resolves when the source is done or the signal aborts. */
export async function coordinate(source: VisitSource, settings: RenderSettings, cluster: Cluster): Promise<void> {
  const { url, signal, concurrency } = cluster;
  const registry = new WorkerRegistry();
  const options: CoordinatorOptions = {
    source,
    settings,
    registry,
    signal,
    concurrency,
    notice: (message) => cluster.notice({ url: withoutCredentials(url), message }),
    report: () => cluster.report(registry.reports()),
  };
  let connection: RedisConnection | undefined = await RedisConnection.open(url);
  let session: CoordinatorSession | undefined;
  let stopping: NodeJS.Timeout | undefined;
  // A source may call its listeners from within `take`.
  const changed = (): void => queueMicrotask(() => session?.changed());
  const stop = (): void => {
    stopping = setTimeout(() => connection?.close(), STOP_TIMEOUT_MS);
    changed();
  };
  source.onChange(changed);
  signal.addEventListener('abort', stop);
  try {
    while (connection) {
      session = new CoordinatorSession(connection, options);
      await session.run();
      if (signal.aborted || source.done()) return;
      if (isPermanent(connection.broken.reason))
        throw new Error(`Redis at ${withoutCredentials(url)} refused a command: ${connection.problem}`);
      options.notice(`Redis was lost (${connection.problem}); waiting for it to come back`);
      connection.close();
      connection = await RedisConnection.reopen(url, signal, LONGEST_OUTAGE_MS);
      if (connection) options.notice('Redis is back');
    }
  } finally {
    signal.removeEventListener('abort', stop);
    clearTimeout(stopping);
    connection?.close();
  }
}
