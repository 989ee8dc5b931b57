/** A render worker: it serves every crawl that invites it, for as long as it runs. */
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import type { ToWorker } from './protocol.js';
import { RedisConnection, withoutCredentials } from './redis-connection.js';
import { type Renderer, type WorkerContext, WorkerSession } from './worker-session.js';

/** How soon the pages of a killed coordinator are dropped. */
const PRESENCE_CHECK_MS = 500;

export interface WorkerSettings {
  readonly url: string;
  readonly name: string;
  readonly concurrency: number;
  readonly renderer: Renderer;
  /** The worker finishes its pages, takes no more, and ends. */
  readonly signal: AbortSignal;
  notice(message: string): void;
}

/** Resolves when the connection breaks, or when the signal has aborted and every page is delivered. */
async function serve(context: WorkerContext, signal: AbortSignal): Promise<void> {
  const { connection } = context;
  /** By id. One that has finished stays until its coordinator has left, when its keys can be deleted. */
  const sessions = new Map<string, WorkerSession>();
  const running = new Set<WorkerSession>();
  const onMessage = (message: ToWorker): void => {
    if (message.type === 'end') sessions.get(message.session)?.stop();
    if (message.type !== 'invite' || signal.aborted) return;
    const session = new WorkerSession(context, message);
    sessions.set(message.session, session);
    running.add(session);
    void session.finished.then(() => running.delete(session));
  };
  const stopOrphans = async (): Promise<void> => {
    const known = [...sessions];
    const present = await connection.present('session');
    for (const [id, session] of known.filter(([each]) => !present.has(each))) {
      sessions.delete(id);
      session.stop();
      session.finished.then(() => connection.deleteStaleKeys()).catch(connection.break);
    }
  };
  const drain = (): void => {
    for (const session of running) void session.drain();
  };
  signal.addEventListener('abort', drain);
  try {
    await connection.listen('worker', context.id, onMessage);
    await connection.deleteStaleKeys();
    context.notice(`worker ${context.info.name} is ready for ${context.info.concurrency} pages at once`);
    while (!signal.aborted || running.size) {
      await stopOrphans();
      await sleep(signal.aborted ? 50 : PRESENCE_CHECK_MS, undefined, { signal: connection.broken });
    }
    await connection.deleteStaleKeys();
  } catch (error) {
    connection.break(error);
  }
  signal.removeEventListener('abort', drain);
  for (const session of running) session.stop();
  await Promise.all([...running].map(({ finished }) => finished));
}

/** Throws a CrawlError if Redis cannot be used at the start. Later, it waits for Redis without end. */
export async function runWorker({ url, name, concurrency, renderer, signal, notice }: WorkerSettings): Promise<void> {
  const info = { instance: randomUUID(), name, concurrency };
  const slots = pLimit(concurrency);
  let connection: RedisConnection | undefined = await RedisConnection.open(url);
  while (connection) {
    await serve({ connection, id: randomUUID(), info, renderer, slots, notice }, signal);
    connection.close();
    if (signal.aborted) return;
    notice(`Redis at ${withoutCredentials(url)} was lost (${connection.problem}); waiting for it to come back`);
    connection = await RedisConnection.reopen(url, signal, Number.POSITIVE_INFINITY);
  }
}
