/** A worker's side of one CoordinatorSession. It has a renderer of its own, so that no two crawls share cookies. */
import { once } from 'node:events';
import { type Job, Worker } from 'bullmq';
import type { LimitFunction } from 'p-limit';
import { causeOf } from '../errors.js';
import type { RenderSettings } from '../fetch/settings.js';
import type { Capture, Visit, VisitSource } from '../model.js';
import { decodeText, encode } from './codec.js';
import { Inbox } from './inbox.js';
import {
  BUILD,
  captureKey,
  mismatchOf,
  queueName,
  type Report,
  type ToWorker,
  undelivered,
  type WorkerInfo,
} from './protocol.js';
import type { RedisConnection } from './redis-connection.js';

/** A worker that is frozen for this long loses its pages. Shorter would mistake a busy machine for a dead one. */
const LOCK_MS = 20_000;
/** The coordinator collects a capture at once. This bounds what a dead one leaves behind. */
const CAPTURE_TTL_MS = 10 * 60_000;

export interface Renderer {
  /** Throws if this machine cannot render with these settings. */
  check(settings: RenderSettings): Promise<void>;
  /** Resolves when the signal aborts. */
  render(source: VisitSource, settings: RenderSettings, signal: AbortSignal): Promise<void>;
}

export interface WorkerContext {
  readonly connection: RedisConnection;
  /** The worker's id on this connection. */
  readonly id: string;
  readonly info: WorkerInfo;
  readonly renderer: Renderer;
  /** The worker's concurrency, which all its crawls share. */
  readonly slots: LimitFunction;
  notice(message: string): void;
}

type Invite = ToWorker & { type: 'invite' };

/** A page can nest its data too deeply to be cloned. Its lease must end all the same. */
function encodeCapture(capture: Capture, settings: RenderSettings): Buffer {
  try {
    return encode(capture);
  } catch (error) {
    return encode(undelivered(settings, `its capture could not be sent: ${causeOf(error)}`));
  }
}

export class WorkerSession {
  /** Resolves, and never rejects, once the browser is closed. */
  readonly finished: Promise<void>;
  readonly #inbox = new Inbox();
  readonly #stop = new AbortController();
  readonly #sessionId: string;
  #consumers: Worker<string>[] = [];
  #pages = 0;

  constructor(
    private readonly context: WorkerContext,
    invite: Invite,
  ) {
    this.#sessionId = invite.session;
    this.finished = this.#run(invite);
  }

  /** Drops the pages in flight. */
  stop(): void {
    this.#stop.abort();
  }

  /** Takes no more pages, and stops when those in flight have been delivered. */
  async drain(): Promise<void> {
    void this.#report({ type: 'draining' });
    await Promise.allSettled(this.#consumers.map((consumer) => consumer.close()));
    this.stop();
  }

  async #run(invite: Invite): Promise<void> {
    const { info, renderer, notice } = this.context;
    const { signal } = this.#stop;
    const crawl = `crawl ${this.#sessionId.slice(0, 8)}`;
    let rendering: Promise<void> | undefined;
    let problem: string | undefined;
    try {
      const mismatch = mismatchOf(BUILD, invite.build);
      if (mismatch) throw new Error(mismatch);
      const settings = decodeText<RenderSettings>(invite.settings);
      await renderer.check(settings);
      if (!signal.aborted) {
        notice(`serving ${crawl}`);
        void this.#report({ type: 'joined', info });
        this.#consumers = [queueName(), queueName(this.context.id)].map((name) => this.#consume(name, settings));
        rendering = renderer.render(this.#inbox, settings, signal);
        await Promise.race([rendering, once(signal, 'abort')]);
      }
    } catch (error) {
      problem = causeOf(error);
    }
    this.stop();
    const closing = Promise.allSettled(this.#consumers.map((consumer) => consumer.close(true)));
    this.#inbox.close();
    await closing;
    await this.#report({ type: 'left', name: info.name, problem });
    await rendering?.catch(() => {});
    notice(problem ? `cannot serve ${crawl}: ${problem}` : `left ${crawl} after ${this.#pages} visits`);
  }

  #consume(name: string, settings: RenderSettings): Worker<string> {
    const { connection, info } = this.context;
    const consumer = new Worker<string>(name, (job) => this.#process(job, settings), {
      ...connection.queueOptions(this.#sessionId),
      concurrency: info.concurrency,
      lockDuration: LOCK_MS,
      skipStalledCheck: true,
    });
    // RedisConnection notices a broken connection, and the coordinator a lapsed lock. BullMQ retries the rest.
    return consumer.on('error', () => {});
  }

  async #process({ id: lease = '', data }: Job<string>, settings: RenderSettings): Promise<void> {
    const { connection, slots } = this.context;
    const visit = decodeText<Visit>(data);
    void this.#report({ type: 'taken', lease });
    const capture = await slots(() => this.#inbox.render(visit, () => void this.#report({ type: 'started', lease })));
    if (!capture) return;
    this.#pages++;
    // Not as the job's result, which BullMQ would copy into its stream of events.
    await connection.redis
      .set(captureKey(this.#sessionId, lease), encodeCapture(capture, settings), 'PX', CAPTURE_TTL_MS)
      .catch(connection.break);
    await this.#report({ type: 'captured', lease });
  }

  #report(report: Report): Promise<void> {
    return this.context.connection.send('session', this.#sessionId, { ...report, worker: this.context.id });
  }
}
