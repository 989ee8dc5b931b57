/** The part of a run that uses one connection to Redis: invites the workers, handles their messages, and cleans up. */
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { encodeAsText } from './codec.js';
import { Dispatcher, type DispatcherOptions } from './dispatcher.js';
import { BUILD, prefixOf, type ToCoordinator } from './protocol.js';
import type { RedisConnection } from './redis-connection.js';

/** How soon a worker that has come or gone is noticed. */
const PRESENCE_CHECK_MS = 500;
const FIRST_REMINDER_MS = 3000;
const REMIND_EVERY_MS = 60_000;
/** Workers stop touching the queues before the keys are deleted. One that is slower deletes its own. */
const LEAVE_TIMEOUT_MS = 2000;

export interface CoordinatorOptions extends DispatcherOptions {
  readonly signal: AbortSignal;
  /** Stores the workers' figures. */
  report(): void;
}

export class CoordinatorSession {
  readonly #id = randomUUID();
  readonly #dispatcher: Dispatcher;
  readonly #invited = new Set<string>();
  readonly #ended = new AbortController();
  #remindAt = Date.now() + FIRST_REMINDER_MS;

  constructor(
    private readonly connection: RedisConnection,
    private readonly options: CoordinatorOptions,
  ) {
    this.#dispatcher = new Dispatcher(connection, this.#id, options);
    connection.broken.addEventListener('abort', () => this.#ended.abort());
  }

  /** Called when the source may have new visits, or be done. */
  changed(): void {
    const { source, signal } = this.options;
    if (this.#ended.signal.aborted) return;
    if (!signal.aborted) this.#dispatcher.fill();
    if (signal.aborted || source.done()) this.#ended.abort();
  }

  /** Resolves when the source is done, the signal aborts or the connection breaks. No lease is then left in Redis. */
  async run(): Promise<void> {
    const { connection, options } = this;
    await this.#serve().catch(connection.break);
    this.#ended.abort();
    if (connection.broken.aborted && !options.signal.aborted) {
      for (const id of options.registry.ids) options.registry.remove(id);
      this.#dispatcher.giveUpAll(`Redis was lost: ${connection.problem}`);
    }
    await this.#dispatcher.close();
    options.report();
    await this.#cleanUp().catch(connection.break);
  }

  async #serve(): Promise<void> {
    const { connection } = this;
    // A Redis that is emptied keeps its connections, so only a missing key shows that the jobs are gone.
    const markerKey = `${prefixOf(this.#id)}:open`;
    await connection.listen('session', this.#id, (message) => this.#onMessage(message));
    await connection.redis.set(markerKey, BUILD.version);
    do {
      if (!(await connection.redis.exists(markerKey))) throw new Error('its keys were deleted');
      await this.#checkPresence();
      this.#dispatcher.giveUpOverdue();
      this.changed();
      this.#remind();
      this.options.report();
    } while (await sleep(PRESENCE_CHECK_MS, true, { signal: this.#ended.signal }).catch(() => false));
  }

  async #checkPresence(): Promise<void> {
    const { registry, settings, notice } = this.options;
    const present = await this.connection.present('worker');
    if (this.#ended.signal.aborted) return;
    for (const id of this.#invited) {
      if (present.has(id)) continue;
      const name = registry.nameOf(id);
      this.#invited.delete(id);
      if (!name) continue;
      notice(`worker ${name} was lost; its pages go to others`);
      this.#removeWorker(id, `worker ${name} was lost`);
    }
    for (const id of present) {
      if (this.#invited.has(id)) continue;
      this.#invited.add(id);
      void this.connection.send('worker', id, {
        type: 'invite',
        session: this.#id,
        build: BUILD,
        settings: encodeAsText(settings),
      });
    }
  }

  #onMessage(message: ToCoordinator): void {
    const { registry, notice } = this.options;
    const { worker } = message;
    if (this.#ended.signal.aborted) {
      if (message.type === 'left') registry.remove(worker);
      return;
    }
    registry.setUnresponsive(worker, false);
    switch (message.type) {
      case 'joined':
        registry.join(worker, message.info);
        this.changed();
        break;
      case 'draining':
        registry.drain(worker);
        break;
      case 'left':
        if (message.problem) notice(`worker ${message.name} cannot serve this crawl: ${message.problem}`);
        this.#removeWorker(worker, `worker ${message.name} left${message.problem ? `: ${message.problem}` : ''}`);
        break;
      case 'taken':
        this.#dispatcher.taken(message.lease, worker);
        break;
      case 'started':
        this.#dispatcher.started(message.lease);
        break;
      case 'captured':
        this.#dispatcher.captured(message.lease, worker);
    }
  }

  #removeWorker(worker: string, message: string): void {
    this.options.registry.remove(worker);
    this.#dispatcher.workerLeft(worker, message);
  }

  #remind(): void {
    const now = Date.now();
    if (this.options.registry.capacity > 0) this.#remindAt = now + FIRST_REMINDER_MS;
    if (now < this.#remindAt) return;
    this.#remindAt = now + REMIND_EVERY_MS;
    this.options.notice('no workers; waiting for one. Start it with "dowser worker --redis <this URL>"');
  }

  async #cleanUp(): Promise<void> {
    const { connection } = this;
    for (const id of this.#invited) void connection.send('worker', id, { type: 'end', session: this.#id });
    const until = Date.now() + LEAVE_TIMEOUT_MS;
    while (this.options.registry.ids.length && Date.now() < until && !connection.broken.aborted) await sleep(10);
    await connection.stopListening();
    await connection.deleteStaleKeys();
  }
}
