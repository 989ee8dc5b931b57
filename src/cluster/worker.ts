/** A render worker: it serves every crawl that invites it, for as long as it runs. */
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import type { ToWorker } from './protocol.js';
import { RedisConnection, shownUrl } from './redis-connection.js';
import { type Post, type Renderer, WorkerSession } from './worker-session.js';

/** How soon the pages of a killed coordinator are dropped. */
const ROLL_CALL_MS = 500;

export interface WorkerSettings {
  readonly url: string;
  readonly name: string;
  readonly concurrency: number;
  readonly renderer: Renderer;
  /** The worker finishes its pages, takes no more, and ends. */
  readonly signal: AbortSignal;
  notice(message: string): void;
}

/** Resolves when the link breaks, or when the signal has aborted and every page is delivered. */
async function serve(post: Post, signal: AbortSignal): Promise<void> {
  const { link } = post;
  /** By session. One that has finished stays until its session is over, and its keys can be swept up. */
  const shifts = new Map<string, WorkerSession>();
  const running = new Set<WorkerSession>();
  const hear = (message: ToWorker): void => {
    if (message.type === 'end') shifts.get(message.session)?.stop();
    if (message.type !== 'invite' || signal.aborted) return;
    const shift = new WorkerSession(post, message);
    shifts.set(message.session, shift);
    running.add(shift);
    void shift.finished.then(() => running.delete(shift));
  };
  const callRoll = async (): Promise<void> => {
    const known = [...shifts];
    const present = await link.present('session');
    for (const [session, shift] of known.filter(([each]) => !present.has(each))) {
      shifts.delete(session);
      shift.stop();
      shift.finished.then(() => link.sweep()).catch(link.break);
    }
  };
  const drain = (): void => {
    for (const shift of running) void shift.drain();
  };
  signal.addEventListener('abort', drain);
  try {
    await link.listen('worker', post.id, hear);
    await link.sweep();
    post.notice(`worker ${post.card.name} is ready for ${post.card.concurrency} pages at once`);
    while (!signal.aborted || running.size) {
      await callRoll();
      await sleep(signal.aborted ? 50 : ROLL_CALL_MS, undefined, { signal: link.broken });
    }
    await link.sweep();
  } catch (error) {
    link.break(error);
  }
  signal.removeEventListener('abort', drain);
  for (const shift of running) shift.stop();
  await Promise.all([...running].map(({ finished }) => finished));
}

/** Throws a CrawlError if Redis cannot be used at the start. Later, it waits for Redis without end. */
export async function runWorker({ url, name, concurrency, renderer, signal, notice }: WorkerSettings): Promise<void> {
  const card = { instance: randomUUID(), name, concurrency };
  const slots = pLimit(concurrency);
  let link: RedisConnection | undefined = await RedisConnection.open(url);
  while (link) {
    await serve({ link, id: randomUUID(), card, renderer, slots, notice }, signal);
    link.close();
    if (signal.aborted) return;
    notice(`Redis at ${shownUrl(url)} was lost (${link.problem}); waiting for it to come back`);
    link = await RedisConnection.reopen(url, signal, Number.POSITIVE_INFINITY);
  }
}
