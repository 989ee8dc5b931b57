/** Acts on a page while its writes to the site are blocked, and reports what each action changed. */
import { within } from '../deadline.js';
import type { Changes } from '../page/agent/explore/changes.js';
import type { Agent } from '../page/agent.js';
import type { RenderSettings } from '../settings.js';
import { waitUntilReady } from '../tab/readiness.js';
import type { Tab } from '../tab/tab.js';
import { onlyReads } from './read-only.js';

/** A step may run this far past the exploring time before the page is taken for hung. */
const OVERTIME_MS = 5000;

/** How the page answered an action. */
export interface Reaction {
  readonly changes: Changes;
  /** It fetched data. */
  readonly hasFetched: boolean;
  /** It tried a request that could have changed something. */
  readonly wasBlocked: boolean;
}

export class PageActions {
  readonly deadline: number;
  #blocked = 0;
  readonly #addresses: string[] = [];
  readonly #onWindow = ({ url }: { url: string }): void => void this.#addresses.push(url);

  constructor(
    private readonly tab: Tab,
    private readonly settings: Pick<RenderSettings, 'exploreTime' | 'timeout' | 'allowUnsafe'>,
  ) {
    this.deadline = Date.now() + settings.exploreTime;
  }

  async blockWrites(): Promise<void> {
    const { tab, settings } = this;
    tab.cdp.on('Page.windowOpen', this.#onWindow);
    const watching = tab.interceptor.open({
      allows: (request) => onlyReads(request, settings.allowUnsafe) || !++this.#blocked,
      onLeaving: ({ method, url }) => void (method === 'GET' && this.#addresses.push(url)),
    });
    await this.inTime(Promise.all([watching, this.call('beginExploring')]));
  }

  /** Only for a page that was not clicked: a click may have set off work that comes later. */
  async unblockWrites(): Promise<void> {
    await this.inTime(Promise.all([this.call('endExploring'), this.tab.interceptor.open()]));
  }

  dispose(): void {
    this.tab.cdp.off('Page.windowOpen', this.#onWindow);
  }

  /** Does something and waits for the page to finish its answer. `group` names actions of the same kind. */
  async act<T>(action: () => Promise<T>, group = ''): Promise<Reaction & { readonly result: T }> {
    const { traffic } = this.tab;
    const [asked, blocked] = [traffic.dataAnswers, this.#blocked];
    traffic.noteProgress();
    const result = await action();
    await this.settle();
    const changes = await this.call('takeChanges', group);
    const addresses = [...new Set([...changes.addresses, ...this.#addresses.splice(0)])];
    return {
      result,
      changes: { ...changes, addresses },
      hasFetched: traffic.dataAnswers > asked,
      wasBlocked: this.#blocked > blocked,
    };
  }

  async settle(): Promise<void> {
    const deadline = Math.min(this.deadline, Date.now() + this.settings.timeout);
    await waitUntilReady(this.tab, { deadline, isAfterAction: true });
  }

  /** Throws if the page hangs or is lost during the work. */
  inTime<T>(work: Promise<T>): Promise<T> {
    const ms = Math.min(this.deadline - Date.now(), 2 * this.settings.timeout);
    return within(Math.max(0, ms) + OVERTIME_MS, this.tab.whileAlive(work));
  }

  call<Name extends keyof Agent>(
    name: Name,
    ...args: Parameters<Agent[Name]>
  ): Promise<Awaited<ReturnType<Agent[Name]>>> {
    return this.tab.worlds.call(this.tab.worlds.main, name, ...args);
  }
}
