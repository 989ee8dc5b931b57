/** A BullMQ queue of visits, from the coordinator's side. */
import { Queue, Worker } from 'bullmq';
import type { Visit } from '../model.js';
import { encodeAsText } from './codec.js';
import { queueName } from './protocol.js';
import type { RedisConnection } from './redis-connection.js';

const STALL_CHECK_MS = 5000;

export class VisitQueue {
  readonly #queue: Queue<string>;
  /** Takes no jobs. It runs BullMQ's check for lapsed locks, which a frozen worker could not run on its own queue. */
  readonly #stallChecker: Worker;

  constructor(
    private readonly connection: RedisConnection,
    sessionId: string,
    stalled: (lease: string) => void,
    worker?: string,
  ) {
    const options = connection.queueOptions(sessionId);
    this.#queue = new Queue<string>(queueName(worker), {
      ...options,
      // The frontier alone retries.
      defaultJobOptions: { attempts: 1, removeOnComplete: true, removeOnFail: true },
      streams: { events: { maxLen: 100 } },
    });
    this.#stallChecker = new Worker(queueName(worker), null, {
      ...options,
      maxStalledCount: 0,
      stalledInterval: STALL_CHECK_MS,
    });
    this.#queue.on('error', connection.break);
    this.#stallChecker.on('error', connection.break).on('stalled', stalled);
    this.#stallChecker.startStalledCheckTimer().catch(connection.break);
  }

  add(lease: string, visit: Visit): void {
    this.#queue.add('visit', encodeAsText(visit), { jobId: lease }).catch(this.connection.break);
  }

  /** Withdraws a job, unless a worker holds it. */
  remove(lease: string): void {
    this.#queue.remove(lease).catch(this.connection.break);
  }

  async close(): Promise<void> {
    await Promise.allSettled([this.#stallChecker.close(true), this.#queue.close()]);
  }
}
