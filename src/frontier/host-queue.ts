import type { WaitingRow } from '../store/urls.js';
import type { HostPace } from './pace.js';

/** One host's place in the frontier: how many of its pages are loading, and which would start next. */
export class HostQueue {
  leased = 0;
  /** Requests that are no visits, such as for a sitemap, yet count towards the host's limit. */
  otherRequests = 0;
  /** Such requests that wait for a page to end. They go before the next page. */
  readonly waitingForSlot: (() => void)[] = [];
  /** How many things keep its pages from starting for now: robots.txt on its way, an outage. */
  pauses = 0;
  /** It is paused, and the run need not wait for it. */
  isSuspended = false;
  /** What would be leased next, and from when. The frontier sets these three, and its heaps are ordered by them. */
  head?: WaitingRow;
  wasHeadLeased = false;
  opensAt = 0;

  constructor(
    readonly host: string,
    readonly pace: HostPace,
  ) {}

  get hasFreeSlot(): boolean {
    return this.leased + this.otherRequests < this.pace.throttle.slots;
  }

  /** When a page may next start, or undefined if that waits for something other than time. */
  get nextStart(): number | undefined {
    return this.pauses > 0 || !this.hasFreeSlot ? undefined : this.pace.nextStart;
  }
}
