/** What may start now, and which goes first. Each host has a queue, so that a slow host never blocks another. */

import type { Clock } from '../clock.js';
import { minDelayMs } from '../config/groups/pace.js';
import type { Options } from '../config/options.js';
import type { Order } from '../model.js';
import type { Store } from '../store/store.js';
import type { UrlRow, WaitingRow } from '../store/urls.js';
import { Heap } from './heap.js';
import { HostQueue } from './host-queue.js';
import { comparedOrdering, type Ordering, storedOrdering } from './ordering.js';
import { HostPace } from './pace.js';
import type { HostAnswer } from './throttle.js';
import { Throttle } from './throttle.js';
import { type RowListener, UrlStates } from './url-states.js';

export interface FrontierSettings {
  readonly delay: Options['delay'];
  readonly hostConcurrency: number;
  readonly maxPages?: number;
  readonly order?: Order;
}

/** Keeps a host's pages from starting. */
export interface Pause {
  /** The run need not wait for this host any longer. */
  suspend(): void;
  end(): void;
}

export class Frontier {
  readonly states: UrlStates;
  readonly #ordering: Ordering;
  readonly #queues = new Map<string, HostQueue>();
  /** The queues whose head may start now. Pages already begun go before new ones. */
  readonly #ready = new Heap<HostQueue>(
    (a, b) =>
      Number(b.wasHeadLeased) - Number(a.wasHeadLeased) ||
      this.#ordering.compare(a.head as WaitingRow, b.head as WaitingRow),
  );
  /** The queues that wait only for time to pass. */
  readonly #delayed = new Heap<HostQueue>((a, b) => a.opensAt - b.opensAt);
  /** The queues that something has happened to since they were last placed in those heaps. */
  readonly #stale = new Set<HostQueue>();
  readonly #unfinished = new Set<HostQueue>();
  #visited: number;

  /** Takes back the leases of an earlier run. */
  constructor(
    private readonly store: Pick<Store, 'db' | 'urls' | 'hosts'>,
    private readonly settings: FrontierSettings,
    private readonly now: () => number = Date.now,
  ) {
    const { db, urls, hosts } = store;
    this.states = new UrlStates(db, this.#noteChanged);
    this.states.endLeases();
    this.#ordering = settings.order ? comparedOrdering(urls, settings.order) : storedOrdering(urls);
    this.#visited = urls.visitedCount();
    for (const host of urls.waitingHosts()) this.#touch(host);
    for (const { host, notBefore } of hosts.all()) this.#touch(host).pace.slowDown({ notBefore });
  }

  get visited(): number {
    return this.#visited;
  }

  get budgetIsSpent(): boolean {
    return this.#visited >= (this.settings.maxPages ?? Number.POSITIVE_INFINITY);
  }

  /** Nothing is leased, and nothing waits that this run could still visit. */
  get isFinished(): boolean {
    this.#place();
    return this.#unfinished.size === 0;
  }

  /** When time alone will next open a queue. */
  get nextOpening(): number | undefined {
    this.#place();
    return this.#delayed.peek()?.opensAt;
  }

  /** Whether a host has a URL that would be visited if nothing kept it back. */
  hasWork(host: string): boolean {
    this.#place();
    return this.#queues.get(host)?.head !== undefined;
  }

  /** The best URL that may start now. */
  peek(): UrlRow | undefined {
    this.#place();
    const head = this.#ready.peek()?.head;
    return head && this.store.urls.get(head.id);
  }

  /** Leases the row that `peek` gave. */
  lease(row: UrlRow): UrlRow {
    const leased = this.states.lease(row, this.#visited + 1);
    const queue = this.#touch(row.host);
    queue.leased++;
    queue.pace.noteLeased(row.id);
    if (row.visitOrder === null) this.#visited++;
    if (row.visitOrder === null && this.budgetIsSpent) for (const each of this.#queues.values()) this.#stale.add(each);
    return leased;
  }

  /** The request of a lease has left. */
  sent({ id, host }: UrlRow): void {
    this.#touch(host).pace.noteSent(id, this.now());
  }

  /** Takes the row as `lease` gave it. */
  release(row: UrlRow): void {
    this.sent(row);
    const queue = this.#touch(row.host);
    queue.leased--;
    queue.waitingForSlot.shift()?.();
  }

  /** Runs a request that is no visit as one of those that a host may have at once. */
  async inSlot<T>(host: string, request: () => Promise<T>): Promise<T> {
    const queue = this.#touch(host);
    await new Promise<void>((resolve) => {
      const take = (): void => {
        queue.otherRequests++;
        resolve();
      };
      if (queue.hasFreeSlot) take();
      else queue.waitingForSlot.push(take);
    });
    return request().finally(() => {
      this.#touch(host).otherRequests--;
      queue.waitingForSlot.shift()?.();
    });
  }

  /** Takes a host's next turn for a request that is no visit, and gives the milliseconds until it may leave. */
  reserveTurn(host: string): number {
    return this.#touch(host).pace.reserve(this.now()) - this.now();
  }

  /** Resolves when a further request of a visit may leave. */
  async turn(visitId: number, host: string, clock: Clock, signal: AbortSignal): Promise<void> {
    await this.#touch(host).pace.turn(visitId, clock, signal);
    this.#touch(host);
  }

  /** How many of a host's pages are loading, and the delay between them. */
  loadOf(host: string): { inFlight: number; delayMs: number } {
    const { leased, pace } = this.#touch(host);
    return { inFlight: leased, delayMs: pace.currentDelayMs };
  }

  /** Lets a host's pace follow its answer. True if this is the first time that the crawl eases off from it. */
  noteAnswer(host: string, answer: HostAnswer): boolean {
    const { throttle, delayMs } = this.#touch(host).pace;
    const hadEased = throttle.hasEased;
    throttle.note(answer, delayMs, this.now());
    return throttle.hasEased && !hadEased;
  }

  pause(host: string): Pause {
    this.#touch(host).pauses++;
    return {
      suspend: (): void => {
        this.#touch(host).isSuspended = true;
      },
      end: (): void => {
        const queue = this.#touch(host);
        if (--queue.pauses === 0) queue.isSuspended = false;
      },
    };
  }

  /** Applies what a host has asked for: a longer delay between pages, or a pause. */
  slowDown(host: string, asked: { delayMs?: number; notBefore?: number }): void {
    const { pace } = this.#touch(host);
    if (pace.slowDown(asked)) this.store.hosts.save({ host, delayMs: pace.delayMs, notBefore: pace.notBefore });
  }

  readonly #noteChanged: RowListener = (row, waitsFor) => {
    if (!waitsFor && !this.#queues.has(row.host)) return;
    this.#touch(row.host);
    if (waitsFor === 'first-visit') this.#ordering.put(row);
    else this.#ordering.remove(row);
  };

  #touch(host: string): HostQueue {
    const { delay, hostConcurrency } = this.settings;
    const queue =
      this.#queues.get(host) ??
      new HostQueue(host, new HostPace(minDelayMs(delay), new Throttle(hostConcurrency, delay === 'auto')));
    this.#queues.set(host, queue);
    this.#stale.add(queue);
    return queue;
  }

  #place(): void {
    const now = this.now();
    for (let queue = this.#delayed.peek(); queue && queue.opensAt <= now; queue = this.#delayed.peek()) {
      this.#delayed.remove(queue);
      this.#stale.add(queue);
    }
    for (const queue of this.#stale) this.#placeQueue(queue, now);
    this.#stale.clear();
  }

  #placeQueue(queue: HostQueue, now: number): void {
    this.#ready.remove(queue);
    this.#delayed.remove(queue);
    const unvisited = this.budgetIsSpent ? undefined : this.#ordering.first(queue.host);
    const again = this.store.urls.firstWaitingAgain(queue.host);
    queue.wasHeadLeased = again !== undefined && (again.notBefore <= now || !unvisited);
    queue.head = queue.wasHeadLeased ? again : unvisited;
    if ((queue.head && !queue.isSuspended) || queue.leased > 0) this.#unfinished.add(queue);
    else this.#unfinished.delete(queue);
    const start = queue.nextStart;
    if (!queue.head || start === undefined) return;
    queue.opensAt = Math.max(start, queue.wasHeadLeased ? (again?.notBefore ?? 0) : 0);
    (queue.opensAt <= now ? this.#ready : this.#delayed).put(queue);
  }
}
