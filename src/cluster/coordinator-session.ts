/** One stretch of a crawl on one link: invites the workers that are there, hears them, and clears up. */
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { wrapAsText } from './codec.js';
import { type Dispatch, Dispatcher } from './dispatcher.js';
import { BUILD, prefixOf, type ToCoordinator } from './protocol.js';
import type { RedisConnection } from './redis-connection.js';

/** How soon a worker that has come or gone is noticed. */
const ROLL_CALL_MS = 500;
const FIRST_REMINDER_MS = 3000;
const REMIND_EVERY_MS = 60_000;
/** Workers stop touching the queues before the keys are deleted. One that is slower sweeps up after itself. */
const LEAVING_MS = 2000;

export interface SessionParts extends Dispatch {
  readonly signal: AbortSignal;
  /** The roster's figures are worth writing down. */
  report(): void;
}

export class CoordinatorSession {
  readonly #id = randomUUID();
  readonly #dispatcher: Dispatcher;
  readonly #invited = new Set<string>();
  readonly #over = new AbortController();
  #remindAt = Date.now() + FIRST_REMINDER_MS;

  constructor(
    private readonly link: RedisConnection,
    private readonly parts: SessionParts,
  ) {
    this.#dispatcher = new Dispatcher(link, this.#id, parts);
    link.broken.addEventListener('abort', () => this.#over.abort());
  }

  /** The source may have a new answer. */
  changed(): void {
    const { source, signal } = this.parts;
    if (this.#over.signal.aborted) return;
    if (!signal.aborted) this.#dispatcher.fill();
    if (signal.aborted || source.done()) this.#over.abort();
  }

  /** Resolves when the source is done, the signal aborts or the link breaks. No lease is then left in Redis. */
  async run(): Promise<void> {
    const { link, parts } = this;
    await this.#serve().catch(link.break);
    this.#over.abort();
    if (link.broken.aborted && !parts.signal.aborted) {
      for (const id of parts.roster.ids) parts.roster.remove(id);
      this.#dispatcher.giveUpAll(`Redis was lost: ${link.problem}`);
    }
    await this.#dispatcher.close();
    parts.report();
    await this.#dismiss().catch(link.break);
  }

  async #serve(): Promise<void> {
    const { link } = this;
    // A Redis that is emptied keeps its connections, so only a missing key shows that the jobs are gone.
    const witness = `${prefixOf(this.#id)}:open`;
    await link.listen('session', this.#id, (message) => this.#hear(message));
    await link.redis.set(witness, BUILD.version);
    do {
      if (!(await link.redis.exists(witness))) throw new Error('its keys were deleted');
      await this.#callRoll();
      this.#dispatcher.giveUpOverdue();
      this.changed();
      this.#remind();
      this.parts.report();
    } while (await sleep(ROLL_CALL_MS, true, { signal: this.#over.signal }).catch(() => false));
  }

  async #callRoll(): Promise<void> {
    const { roster, settings, notice } = this.parts;
    const present = await this.link.present('worker');
    if (this.#over.signal.aborted) return;
    for (const id of this.#invited) {
      if (present.has(id)) continue;
      const name = roster.nameOf(id);
      this.#invited.delete(id);
      if (!name) continue;
      notice(`worker ${name} was lost; its pages go to others`);
      this.#part(id, `worker ${name} was lost`);
    }
    for (const id of present) {
      if (this.#invited.has(id)) continue;
      this.#invited.add(id);
      void this.link.send('worker', id, {
        type: 'invite',
        session: this.#id,
        build: BUILD,
        settings: wrapAsText(settings),
      });
    }
  }

  #hear(message: ToCoordinator): void {
    const { roster, notice } = this.parts;
    const { worker } = message;
    if (this.#over.signal.aborted) {
      if (message.type === 'left') roster.remove(worker);
      return;
    }
    roster.setSilent(worker, false);
    switch (message.type) {
      case 'joined':
        roster.join(worker, message.card);
        this.changed();
        break;
      case 'draining':
        roster.drain(worker);
        break;
      case 'left':
        if (message.problem) notice(`worker ${message.name} cannot serve this crawl: ${message.problem}`);
        this.#part(worker, `worker ${message.name} left${message.problem ? `: ${message.problem}` : ''}`);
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

  #part(worker: string, message: string): void {
    this.parts.roster.remove(worker);
    this.#dispatcher.workerLeft(worker, message);
  }

  #remind(): void {
    const now = Date.now();
    if (this.parts.roster.capacity > 0) this.#remindAt = now + FIRST_REMINDER_MS;
    if (now < this.#remindAt) return;
    this.#remindAt = now + REMIND_EVERY_MS;
    this.parts.notice('no workers; waiting for one. Start it with "dowser worker --redis <this URL>"');
  }

  async #dismiss(): Promise<void> {
    const { link } = this;
    for (const id of this.#invited) void link.send('worker', id, { type: 'end', session: this.#id });
    const until = Date.now() + LEAVING_MS;
    while (this.parts.roster.ids.length && Date.now() < until && !link.broken.aborted) await sleep(10);
    await link.stopListening();
    await link.sweep();
  }
}
