import { isSameSite } from '../../urls/scope.js';
import { within } from '../deadline.js';
import type { Changes } from '../page/agent/explore/changes.js';
import type { Agent } from '../page/agent.js';
import type { Frames } from '../tab/frames.js';
import { waitUntilReady } from '../tab/readiness.js';
import type { Tab } from '../tab/tab.js';
import type { World } from '../tab/worlds.js';
import { type View, ViewReader } from './view-reader.js';
import type { WriteBlock } from './write-block.js';

/** A step may run this far past the exploring time before the page is taken for hung. */
const OVERTIME_MS = 5000;
const MAX_ERRORS = 20;
/** A list often ends with one of these. */
const NO_MORE_DATA = /^HTTP (400|404|410|416)$/;

/** What the documents of one page share while it is explored. */
export interface Exploration {
  readonly tab: Tab;
  readonly frames: Frames;
  readonly writeBlock: WriteBlock;
  readonly deadline: number;
  /** The longest wait after one action. */
  readonly timeout: number;
}

/** How the page answered an action. */
export interface Reaction {
  readonly changes: Omit<Changes, 'view'>;
  /** Absent if the document shows nothing else than before. */
  readonly view?: View;
  readonly ms: number;
  readonly hasFetched: boolean;
  /** It tried a request that could have changed something, or that its own policy forbids. */
  readonly wasBlocked: boolean;
  /** Why data that it asked of its own site did not come. */
  readonly lacking?: 'blocked' | 'undeclared' | 'failed' | 'late';
  /** The messages of the errors that it threw. */
  readonly errors: readonly string[];
}

export class PageActions {
  readonly #views = new ViewReader();

  constructor(
    private readonly exploration: Exploration,
    private readonly world: World,
    private readonly url: string,
  ) {}

  /** Does something and waits for the page to finish its answer. `group` names actions of the same kind. */
  async act<T>(action: () => Promise<T>, group = ''): Promise<Reaction & { readonly result: T }> {
    const { tab, frames, writeBlock } = this.exploration;
    const { traffic } = tab;
    const { dataAnswers } = traffic;
    const failures = traffic.failures.length;
    writeBlock.blocked.length = 0;
    traffic.noteProgress();
    const errors: string[] = [];
    tab.console.onThrown = (message): void => void (errors.length < MAX_ERRORS && errors.push(message));
    const began = Date.now();
    const result = await action();
    const isLate = await this.settle();
    await frames.readNew();
    const { view, ...changes } = await this.call('takeChanges', group);
    const addresses = [...new Set([...changes.addresses, ...writeBlock.addresses.splice(0)])];
    const isOwn = (url: string): boolean => isSameSite(url, this.url);
    const hasFailed = traffic.failures
      .slice(failures)
      .some(({ url, error }) => isOwn(url) && !NO_MORE_DATA.test(error));
    const held = writeBlock.blocked.filter(({ url }) => isOwn(url));
    const whyHeld = held.some(({ isRead }) => isRead) ? 'undeclared' : 'blocked';
    return {
      result,
      errors,
      ms: Date.now() - began,
      changes: { ...changes, addresses },
      view: view && this.#views.read(view),
      hasFetched: traffic.dataAnswers > dataAnswers,
      wasBlocked: writeBlock.blocked.length > 0 || changes.wasRefused,
      lacking:
        changes.hasTriedToPost && !writeBlock.leavesFormToSteps()
          ? 'blocked'
          : held.length
            ? whyHeld
            : hasFailed
              ? 'failed'
              : isLate
                ? 'late'
                : undefined,
    };
  }

  /** Tells whether the waiting ended before the page had finished. */
  async settle(): Promise<boolean> {
    const { tab, deadline, timeout } = this.exploration;
    // Readiness looks once at a frame's pending work, and would miss work that has yet to be scheduled.
    const asked = { sliceMs: 0, hasNews: true, mayGrow: true, isAfterAction: true };
    if (this.world !== tab.worlds.main) await this.call('settle', asked);
    const waiting = { deadline: Math.min(deadline, Date.now() + timeout), isAfterAction: true };
    return (await waitUntilReady(tab, waiting)).cutShort !== undefined;
  }

  /** Throws if the page hangs or is lost during the work. */
  inTime<T>(work: Promise<T>): Promise<T> {
    const { tab, deadline, timeout } = this.exploration;
    return within(Math.max(0, Math.min(deadline - Date.now(), 2 * timeout)) + OVERTIME_MS, tab.whileAlive(work));
  }

  call<Name extends keyof Agent>(
    name: Name,
    ...args: Parameters<Agent[Name]>
  ): Promise<Awaited<ReturnType<Agent[Name]>>> {
    return this.exploration.tab.worlds.call(this.world, name, ...args);
  }
}
