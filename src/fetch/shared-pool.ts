/** One browser that stays open for a run of unrelated pages, each of which comes from a `VisitSource` of its own. */
import type { Capture, Visit, VisitSource } from '../model.js';
import { renderAll } from './pool.js';
import type { Machine, RenderSettings } from './settings.js';

interface Client {
  readonly source: VisitSource;
  readonly purpose: NonNullable<Visit['standalone']>;
  readonly signal: AbortSignal;
  resolve(): void;
  reject(error: unknown): void;
}

export class SharedPool {
  readonly #clients = new Set<Client>();
  /** By the id that the pool knows, since every source counts from 1. */
  readonly #leases = new Map<number, { readonly client: Client; readonly visit: Visit }>();
  readonly #closing = new AbortController();
  #listeners: (() => void)[] = [];
  #lastId = 0;
  #running?: Promise<void>;

  constructor(
    private readonly settings: RenderSettings,
    private readonly machine: Omit<Machine, 'signal'>,
  ) {}

  /** Resolves when the source is done or the signal aborts. The first call starts the browser. */
  async render(source: VisitSource, purpose: Client['purpose'], signal: AbortSignal): Promise<void> {
    if (signal.aborted || this.#closing.signal.aborted) return;
    let client!: Client;
    const ended = new Promise<void>((resolve, reject) => {
      client = { source, purpose, signal, resolve: () => resolve(), reject };
    });
    this.#clients.add(client);
    signal.addEventListener('abort', client.resolve);
    source.onChange(() => this.#changed());
    this.#running ??= this.#run();
    this.#changed();
    try {
      await ended;
    } finally {
      this.#clients.delete(client);
      signal.removeEventListener('abort', client.resolve);
    }
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await this.#running;
  }

  /** If the browser cannot go on, the pages that wait for it fail, and the next one starts another. */
  async #run(): Promise<void> {
    const source: VisitSource = {
      take: () => this.#take(),
      started: ({ id }) => {
        const lease = this.#leases.get(id);
        if (lease && this.#clients.has(lease.client)) lease.client.source.started(lease.visit);
      },
      signalOf: ({ id }) => this.#leases.get(id)?.client.signal,
      settle: (visit, capture) => this.#settle(visit, capture),
      done: () => false,
      onChange: (listener) => void this.#listeners.push(listener),
    };
    try {
      await renderAll(source, this.settings, { ...this.machine, signal: this.#closing.signal });
      for (const { resolve } of this.#clients) resolve();
    } catch (error) {
      for (const { reject } of this.#clients) reject(error);
    }
    this.#leases.clear();
    this.#listeners = [];
    this.#running = undefined;
  }

  #take(): Visit | undefined {
    for (const client of this.#clients) {
      const visit = client.source.take();
      if (visit) {
        this.#leases.set(++this.#lastId, { client, visit });
        return { ...visit, id: this.#lastId, standalone: client.purpose };
      }
      if (client.source.done()) client.resolve();
    }
    return undefined;
  }

  async #settle({ id }: Visit, capture: Capture): Promise<void> {
    const lease = this.#leases.get(id);
    this.#leases.delete(id);
    if (!lease || !this.#clients.has(lease.client)) return;
    await lease.client.source.settle(lease.visit, capture).catch(lease.client.reject);
    this.#changed();
  }

  #changed(): void {
    for (const { source, resolve } of this.#clients) if (source.done()) resolve();
    for (const listener of this.#listeners) listener();
  }
}
