import type { UrlRow, WaitingRow } from '../store/urls.js';
import { Heap } from './heap.js';

/** One host's turn: how many of its pages are loading, and when the next may start. */
export class HostQueue {
  /** URLs that were claimed before and must be loaded again: retries, redirect hops, recovered leases. */
  readonly again = new Heap<UrlRow>((a, b) => a.notBefore - b.notBefore || (a.visitOrder ?? 0) - (b.visitOrder ?? 0));
  /** The leases whose request has not left yet. Until it has, the delay has no start to run from. */
  readonly unsent = new Set<number>();
  leased = 0;
  /** How many things keep the lane shut for now: robots.txt on its way, an outage. */
  holds = 0;
  lastSentAt = 0;
  /** From Retry-After. */
  notBefore = 0;
  /** What would be taken next, and from when. The frontier sets both, and its heaps are ordered by them. */
  head?: WaitingRow;
  headIsAgain = false;
  opensAt = 0;

  constructor(
    readonly host: string,
    public delayMs: number,
  ) {}

  /** When a page may next start, or undefined if that waits for something other than time. */
  nextStart(mostLeased: number): number | undefined {
    if (this.holds > 0 || this.leased >= mostLeased || (this.delayMs > 0 && this.unsent.size > 0)) return undefined;
    return Math.max(this.lastSentAt + this.delayMs, this.notBefore);
  }
}
