import type { HandlerOutput } from '../../config/handler.js';
import type { Capture, Visit } from '../../model.js';
import { DeadlineError, within } from '../deadline.js';
import type { Machine } from '../settings.js';
import type { Tab } from '../tab/tab.js';
import type { GuidedTab } from './guided-tab.js';
import { contextOf, hookError } from './hook-context.js';

/** The time that its pages wait for their turns does not count against it. */
async function inTime(guided: GuidedTab, timeout: number, running: Promise<unknown>): Promise<void> {
  const deadline = guided.now() + timeout;
  while (guided.now() < deadline) {
    const hasEnded = await within(deadline - guided.now(), running).then(
      () => true,
      (error: unknown) => (error instanceof DeadlineError ? false : Promise.reject(error)),
    );
    if (hasEnded) return;
  }
  throw new DeadlineError('the hook is late');
}

/** A listener for these may still be reading a body when the page is done. */
const NETWORK_EVENTS = ['request', 'response', 'requestfinished', 'requestfailed'];

export class PageHooks {
  readonly #output: HandlerOutput = { items: [], enqueued: [] };

  constructor(
    private readonly visit: Visit,
    readonly given: Pick<Machine, 'beforeLoad' | 'onPage'>,
    private readonly timeout: number,
  ) {}

  async beforeLoad(tab: Tab): Promise<void> {
    // Closing the tab is the one way to end every listener, route and script that a hook may add.
    tab.isReusable = false;
    const context = contextOf(
      this.visit,
      () => (/^http/.test(tab.page.url()) ? tab.page.url() : this.visit.url),
      this.#output,
    );
    const running = (async (): Promise<unknown> => this.given.beforeLoad?.(tab.page, context))();
    await within(this.timeout, running).catch((error: unknown) => {
      throw hookError('beforeLoad', error);
    });
  }

  async onPage(guided: GuidedTab): Promise<void> {
    const { page } = guided.tab;
    const context = contextOf(this.visit, () => page.url(), this.#output);
    const running = (async (): Promise<unknown> => this.given.onPage?.(page, context))();
    await inTime(guided, this.timeout, running).catch((error: unknown) => {
      throw hookError('onPage', error, guided.fault?.message);
    });
    await guided.ready();
  }

  /** Waits for the hooks' listeners, and adds to the page all that was pushed and enqueued. */
  async addTo(capture: Capture, { page }: Tab): Promise<Capture> {
    if (capture.kind !== 'page') return capture;
    const listening = NETWORK_EVENTS.map((event) => page.removeAllListeners(event, { behavior: 'wait' }));
    await within(this.timeout, Promise.all(listening)).catch((error: unknown) => {
      throw hookError("a hook's listener", error);
    });
    const { items, enqueued } = this.#output;
    if (!items.length && !enqueued.length) return capture;
    const { content } = capture;
    const all = items.length ? { ...content, items: [...(content.items ?? []), ...items] } : content;
    return { ...capture, content: all, enqueued, isScripted: true };
  }
}
