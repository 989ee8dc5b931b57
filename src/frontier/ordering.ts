/** The unvisited URLs of each host, in order. */
import type { Order } from '../model.js';
import type { Urls, WaitingRow } from '../store/urls.js';
import { Heap } from './heap.js';

export interface Ordering {
  first(host: string): WaitingRow | undefined;
  compare(a: WaitingRow, b: WaitingRow): number;
  /** The row is new to its queue, or its score has changed. */
  put(row: WaitingRow): void;
  remove(row: WaitingRow): void;
}

/** A built-in order is a stored priority, so the store's index is the queue and memory does not grow. */
export function storedOrdering(urls: Urls): Ordering {
  return {
    first: (host) => urls.firstUnvisited(host),
    compare: (a, b) => a.priority - b.priority || a.id - b.id,
    put(): void {},
    remove(): void {},
  };
}

/** A user's comparator can only be obeyed over the whole frontier by holding all of it in heaps. */
export function comparedOrdering(urls: Urls, order: Order): Ordering {
  const heaps = new Map<string, Heap<WaitingRow>>();
  const held = new Map<number, WaitingRow>();
  const ordering: Ordering = {
    first: (host) => heaps.get(host)?.peek(),
    compare: (a, b) => order(a, b) || a.id - b.id,
    put({ id, url, host, depth, score, inlinks, priority }): void {
      const row = { id, url, host, depth, score, inlinks, priority };
      ordering.remove(row);
      const heap = heaps.get(host) ?? new Heap(ordering.compare);
      heaps.set(host, heap);
      held.set(id, row);
      heap.put(row);
    },
    remove({ id }): void {
      const row = held.get(id);
      if (row) heaps.get(row.host)?.remove(row);
      held.delete(id);
    },
  };
  for (const row of urls.allUnvisited()) ordering.put(row);
  return ordering;
}
