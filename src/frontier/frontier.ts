/** What may start now, and which goes first. Each host has a lane, so that a slow host never blocks another. */
import type { Order } from '../model.js';
import type { Store } from '../store/store.js';
import type { UrlRow, WaitingRow } from '../store/urls.js';
import { Heap } from './heap.js';
import { HostQueue } from './host-queue.js';
import { comparedLines, type Lines, storedLines } from './ordering.js';

export interface FrontierSettings {
  readonly delay: number;
  readonly hostConcurrency: number;
  readonly maxPages?: number;
  readonly order?: Order;
}

export class Frontier {
  readonly #lines: Lines;
  readonly #lanes = new Map<string, HostQueue>();
  /** Lanes whose head may start now. Pages already begun go before new ones. */
  readonly #ready = new Heap<HostQueue>(
    (a, b) =>
      Number(b.headIsAgain) - Number(a.headIsAgain) || this.#lines.compare(a.head as WaitingRow, b.head as WaitingRow),
  );
  readonly #cooling = new Heap<HostQueue>((a, b) => a.opensAt - b.opensAt);
  /** Lanes that something has happened to since they were last placed. */
  readonly #stale = new Set<HostQueue>();
  readonly #unfinished = new Set<HostQueue>();
  /** The rows in the lanes' `again` heaps, by id. */
  readonly #again = new Map<number, UrlRow>();
  #visited: number;

  /** Takes back the leases of an earlier run. */
  constructor(
    private readonly store: Pick<Store, 'db' | 'urls' | 'hosts'>,
    private readonly settings: FrontierSettings,
    private readonly now: () => number = Date.now,
  ) {
    const { urls, hosts } = store;
    this.#lines = settings.order ? comparedLines(urls, settings.order) : storedLines(urls);
    this.#visited = urls.visitedCount();
    for (const host of urls.waitingHosts()) this.#touch(host);
    store.db.transaction(() => {
      for (const row of urls.underWay())
        this.noteChanged(urls.change(row, { state: 'waiting', host: new URL(addressOf(row)).host }));
    });
    for (const { host, notBefore } of hosts.all()) this.#touch(host).notBefore = notBefore;
  }

  get visited(): number {
    return this.#visited;
  }

  get budgetIsSpent(): boolean {
    return this.#visited >= (this.settings.maxPages ?? Number.POSITIVE_INFINITY);
  }

  /** Nothing is leased, and nothing waits that could still be visited. */
  get isFinished(): boolean {
    this.#place();
    return this.#unfinished.size === 0;
  }

  /** When time alone will next open a lane. */
  get nextOpening(): number | undefined {
    this.#place();
    return this.#cooling.peek()?.opensAt;
  }

  /** The best URL that may start now. */
  peek(): UrlRow | undefined {
    this.#place();
    const head = this.#ready.peek()?.head;
    return head && this.store.urls.get(head.id);
  }

  /** Leases the row that `peek` gave. */
  claim(row: UrlRow): UrlRow {
    const claimed = this.store.urls.change(row, {
      state: 'processing',
      visitOrder: row.visitOrder ?? this.#visited + 1,
    });
    this.noteChanged(claimed);
    const lane = this.#touch(row.host);
    lane.leased++;
    lane.unsent.add(row.id);
    if (row.visitOrder === null) this.#visited++;
    if (row.visitOrder === null && this.budgetIsSpent) for (const each of this.#unfinished) this.#stale.add(each);
    return claimed;
  }

  sent({ id, host }: UrlRow): void {
    const lane = this.#touch(host);
    if (lane.unsent.delete(id)) lane.lastSentAt = this.now();
  }

  /** Ends the lease that `claim` gave. */
  release(row: UrlRow): void {
    this.sent(row);
    this.#touch(row.host).leased--;
  }

  /** Must be told of every row that is new, or whose state or evidence has changed in the store. */
  noteChanged(row: UrlRow): void {
    const isWaiting = row.state === 'waiting';
    if (!isWaiting && !this.#lanes.has(row.host)) return;
    const lane = this.#touch(row.host);
    if (isWaiting && row.visitOrder === null) this.#lines.put(row);
    else this.#lines.remove(row);
    const queued = this.#again.get(row.id);
    if (queued) this.#touch(queued.host).again.remove(queued);
    this.#again.delete(row.id);
    if (isWaiting && row.visitOrder !== null) {
      this.#again.set(row.id, row);
      lane.again.put(row);
    }
  }

  /** A URL that waits for its first visit has a new score, or more in-links. */
  noteScored(row: WaitingRow): void {
    this.#touch(row.host);
    this.#lines.put(row);
  }

  /** Shuts a host's lane until the returned function is called. */
  hold(host: string): () => void {
    this.#touch(host).holds++;
    return () => void this.#touch(host).holds--;
  }

  delayOf(host: string): number {
    return this.#lanes.get(host)?.delayMs ?? this.settings.delay;
  }

  /** Applies what a host has asked for: a longer delay between pages, or a pause. */
  slowDown(host: string, { delayMs = 0, notBefore = 0 }: { delayMs?: number; notBefore?: number }): void {
    const lane = this.#touch(host);
    if (delayMs <= lane.delayMs && notBefore <= lane.notBefore) return;
    lane.delayMs = Math.max(lane.delayMs, delayMs);
    lane.notBefore = Math.max(lane.notBefore, notBefore);
    this.store.hosts.save(lane);
  }

  #touch(host: string): HostQueue {
    const lane = this.#lanes.get(host) ?? new HostQueue(host, this.settings.delay);
    this.#lanes.set(host, lane);
    this.#stale.add(lane);
    return lane;
  }

  #place(): void {
    const now = this.now();
    for (let lane = this.#cooling.peek(); lane && lane.opensAt <= now; lane = this.#cooling.peek()) {
      this.#cooling.remove(lane);
      this.#stale.add(lane);
    }
    for (const lane of this.#stale) this.#placeLane(lane, now);
    this.#stale.clear();
  }

  #placeLane(lane: HostQueue, now: number): void {
    this.#ready.remove(lane);
    this.#cooling.remove(lane);
    const fresh = this.budgetIsSpent ? undefined : this.#lines.first(lane.host);
    const again = lane.again.peek();
    lane.headIsAgain = again !== undefined && (again.notBefore <= now || !fresh);
    lane.head = lane.headIsAgain ? again : fresh;
    if (lane.head || lane.leased > 0) this.#unfinished.add(lane);
    else this.#unfinished.delete(lane);
    const start = lane.nextStart(this.settings.hostConcurrency);
    if (!lane.head || start === undefined) return;
    lane.opensAt = Math.max(start, lane.headIsAgain ? (again?.notBefore ?? 0) : 0);
    (lane.opensAt <= now ? this.#ready : this.#cooling).put(lane);
  }
}

export const hopsOf = (row: UrlRow): string[] => JSON.parse(row.hops ?? '[]');

/** The address that a row's next visit loads. */
export const addressOf = (row: UrlRow): string => hopsOf(row).at(-1) ?? row.url;
