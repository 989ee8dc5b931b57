/** Turns the pages of a list whose pager posts a form, and so leaves the page that exploring must stay on. */

import { setTimeout as sleep } from 'node:timers/promises';
import { isPageNumber, leadsOnward } from '../../text/pager-labels.js';
import type { GuidedTab } from './guided-tab.js';

const POLL_MS = 20;

export class FormPager {
  readonly #pressed = new Set<string>();

  /** `selectors` are those of `--click`. */
  constructor(
    private readonly guided: GuidedTab,
    private readonly selectors: readonly string[],
  ) {}

  /** The control that leads onward, or else the first that has not been pressed and does not lead back. */
  async next(): Promise<(() => Promise<void>) | undefined> {
    const { tab, timeout } = this.guided;
    const controls = tab.page.locator(`css=${this.selectors.join()}`).filter({ visible: true });
    const labels = await controls.evaluateAll((all) =>
      all.map((each) =>
        each.matches(':disabled') ? undefined : ((each.textContent.trim() || (each as HTMLInputElement).value) ?? ''),
      ),
    );
    const isNew = (label?: string): boolean =>
      label !== undefined && !this.#pressed.has(label) && !(isPageNumber(label) && !/\d/.test(label)) && label !== '1';
    const onward = labels.findIndex((label) => leadsOnward(label ?? ''));
    const at = onward >= 0 ? onward : labels.length === 1 && labels[0] === '' ? 0 : labels.findIndex(isNew);
    if (at < 0) return undefined;
    this.#pressed.add(labels[at] ?? '');
    return async (): Promise<void> => {
      await tab.worlds.call(tab.worlds.main, 'endExploring');
      const asked = this.guided.requested.length;
      // Playwright's own click would wait for ever on the navigation that exploring has cancelled.
      await controls.evaluateAll((all, index) => (all[index] as HTMLElement | undefined)?.click(), at);
      for (
        const end = Date.now() + timeout;
        this.guided.requested.length === asked && !this.guided.fault;
        await sleep(POLL_MS)
      )
        if (Date.now() > end) throw new Error('it sent no form');
      await this.guided.ready();
    };
  }
}
