/** Turns a source's leases into jobs, and ends each lease exactly once: with its capture, or as lost. */
import { LRUCache } from 'lru-cache';
import { causeOf } from '../errors.js';
import type { RenderSettings } from '../fetch/settings.js';
import type { Capture, Visit, VisitSource } from '../model.js';
import { decode } from './codec.js';
import { captureKey, undelivered } from './protocol.js';
import type { RedisConnection } from './redis-connection.js';
import { VisitQueue } from './visit-queue.js';
import type { WorkerRegistry } from './worker-registry.js';

/** A live worker takes a job from its own queue at once. One that has not in this long is frozen. */
const PICK_UP_TIMEOUT_MS = 20_000;
/** A redirect that the frontier skips never comes back, so the oldest are forgotten. */
const MAX_PINNED_VISITS = 10_000;

export interface DispatcherOptions {
  readonly source: VisitSource;
  readonly registry: WorkerRegistry;
  /** The most pages at once, if fewer than the workers can take. */
  readonly concurrency?: number;
  readonly settings: RenderSettings;
  notice(message: string): void;
}

interface Lease {
  readonly visit: Visit;
  readonly queue: VisitQueue;
  readonly at: number;
  /** Who has taken it, or who alone may. */
  worker?: string;
  isTaken: boolean;
}

export class Dispatcher {
  readonly #leases = new Map<string, Lease>();
  /** The shared queue is under `undefined`. */
  readonly #queues = new Map<string | undefined, VisitQueue>();
  /**
   * A visit that is half done goes back to the same worker. A redirect often sets a cookie that its target needs, and a
   * worker that asks for a full load checks its shortcut against it.
   */
  readonly #pinnedTo = new LRUCache<number, string>({ max: MAX_PINNED_VISITS });
  #leased = 0;
  #settling = 0;
  #isClosed = false;

  constructor(
    private readonly connection: RedisConnection,
    private readonly sessionId: string,
    private readonly options: DispatcherOptions,
  ) {}

  /** Leases no more than the workers can start at once: a visit that waited in Redis would have lost its rank. */
  fill(): void {
    const { source, registry, concurrency = Number.POSITIVE_INFINITY } = this.options;
    const room = Math.min(registry.capacity, concurrency);
    while (!this.#isClosed && !this.connection.broken.aborted && this.#leases.size + this.#settling < room) {
      const visit = source.take();
      if (!visit) return;
      const earlier = this.#pinnedTo.get(visit.id);
      this.#pinnedTo.delete(visit.id);
      const worker = earlier && registry.takesPages(earlier) ? earlier : undefined;
      const id = `lease-${++this.#leased}`;
      const queue = this.#queueOf(worker);
      this.#leases.set(id, { visit, queue, worker, at: Date.now(), isTaken: false });
      queue.add(id, visit);
    }
  }

  taken(id: string, worker: string): void {
    const lease = this.#leases.get(id);
    if (lease) Object.assign(lease, { worker, isTaken: true });
  }

  started(id: string): void {
    const lease = this.#leases.get(id);
    if (lease) this.options.source.started(lease.visit);
  }

  /** The capture of a lease that has ended already is thrown away. */
  captured(id: string, worker: string): void {
    const reading = this.#read(id);
    const lease = this.#leases.get(id);
    if (!lease) return;
    const counted = reading.then((capture) => {
      if (capture.kind === 'redirect' || capture.kind === 'needs-browser') this.#pinnedTo.set(lease.visit.id, worker);
      else this.options.registry.countPage(worker);
      return capture;
    });
    void this.#settle(id, lease, counted);
  }

  /** Gives up the leases of a worker that has gone, and all of them if it was the last. */
  workerLeft(worker: string, message: string): void {
    const wasLast = this.options.registry.ids.length === 0;
    this.#giveUp((lease) => wasLast || lease.worker === worker, message);
    void this.#queues.get(worker)?.close();
    this.#queues.delete(worker);
  }

  giveUpOverdue(): void {
    const isOverdue = ({ worker, isTaken, at }: Lease): boolean =>
      worker !== undefined && !isTaken && Date.now() - at > PICK_UP_TIMEOUT_MS;
    this.#giveUp(isOverdue, 'its worker stopped answering');
  }

  giveUpAll(message: string): void {
    this.#giveUp(() => true, message);
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    this.#leases.clear();
    await Promise.all([...this.#queues.values()].map((queue) => queue.close()));
  }

  #queueOf(worker?: string): VisitQueue {
    const queue = this.#queues.get(worker) ?? new VisitQueue(this.connection, this.sessionId, this.#stalled, worker);
    this.#queues.set(worker, queue);
    return queue;
  }

  readonly #stalled = (id: string): void => {
    const lease = this.#leases.get(id);
    if (!lease) return;
    if (lease.worker) this.options.registry.setUnresponsive(lease.worker, true);
    const name = lease.worker && this.options.registry.nameOf(lease.worker);
    const message = `${name ? `worker ${name}` : 'a worker'} stopped answering`;
    this.options.notice(`${message} while it held ${lease.visit.url}`);
    this.#giveUp((each) => each === lease, message);
  };

  async #read(id: string): Promise<Capture> {
    const encoded = await this.connection.redis
      .getdelBuffer(captureKey(this.sessionId, id))
      .catch(this.connection.break);
    if (!encoded) return this.#lost('its capture was lost in Redis');
    try {
      return decode(encoded);
    } catch (error) {
      return undelivered(this.options.settings, `its capture could not be read: ${causeOf(error)}`);
    }
  }

  #giveUp(isLost: (lease: Lease) => boolean, message: string): void {
    for (const [id, lease] of [...this.#leases].filter(([, each]) => isLost(each))) {
      lease.queue.remove(id);
      void this.#settle(id, lease, this.#lost(message));
    }
  }

  #lost(message: string): Capture {
    return { ...undelivered(this.options.settings, message), blameless: true };
  }

  /** The lease keeps its place until it is stored, so that its links compete for that place. */
  async #settle(id: string, { visit }: Lease, capture: Capture | Promise<Capture>): Promise<void> {
    this.#leases.delete(id);
    this.#settling++;
    await this.options.source.settle(visit, await capture);
    this.#settling--;
    this.fill();
  }
}
