/** The open tabs. Their number grows with the work, and shrinks when they lie idle. */
import type { Page } from 'playwright';
import { within } from '../deadline.js';
import type { RenderSettings } from '../settings.js';
import { Tab } from './tab.js';
import type { SharedTraffic } from './traffic.js';

/** A tab's process keeps some memory from every page, so it is replaced after this many. */
const LOADS_PER_TAB = 100;
const IDLE_MS = 5000;
const OPENING_MS = 60_000;

export class Tabs {
  /** The most recently used comes last, with the timer that will close it. */
  readonly #idle = new Map<Tab, NodeJS.Timeout>();
  readonly #shared: SharedTraffic;
  #isClosed = false;

  constructor(
    private readonly newPage: () => Promise<Page>,
    private readonly settings: RenderSettings,
    network: SharedTraffic['network'],
  ) {
    this.#shared = { history: new Map(), network };
  }

  /** A tab that is ready to load `url`. */
  async acquire(url: string): Promise<Tab> {
    for (let tab = this.takeIdle(); tab; tab = this.takeIdle()) {
      if (await tab.vacate(url)) return tab;
      tab.close();
    }
    if (this.#isClosed) throw new Error('the crawl has ended');
    return within(OPENING_MS, Tab.open(await this.newPage(), this.settings, this.#shared));
  }

  /** An idle tab as its last visit left it. */
  takeIdle(suits: (tab: Tab) => boolean = () => true): Tab | undefined {
    const tab = [...this.#idle.keys()].findLast(suits);
    if (tab) this.#forget(tab);
    return tab;
  }

  release(tab: Tab): void {
    if (this.#isClosed) return;
    if (!tab.isReusable || tab.loads >= LOADS_PER_TAB) {
      tab.close();
      return;
    }
    const retire = (): void => {
      // The last tab stays, so that a long delay between pages does not cost a new one each time.
      if (this.#idle.size < 2) return;
      this.#forget(tab);
      tab.close();
    };
    this.#idle.set(tab, setTimeout(retire, IDLE_MS));
  }

  /** The tabs themselves go with the browser. */
  close(): void {
    this.#isClosed = true;
    for (const tab of this.#idle.keys()) this.#forget(tab);
  }

  #forget(tab: Tab): void {
    clearTimeout(this.#idle.get(tab));
    this.#idle.delete(tab);
  }
}
