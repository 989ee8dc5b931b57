/** Keeps a tab from sending anything that could change its site, and notes what the page tried. */
import type { ExploringCookies } from '../load/cookie-guard.js';
import type { Control } from '../page/agent/explore/controls.js';
import type { PausedRequest } from '../tab/paused-request.js';
import type { Tab } from '../tab/tab.js';
import { isInert, onlyReads, type ReadRules } from './read-only.js';

/** What makes the page send its requests now. */
export type Cause = Pick<Control, 'role' | 'showsMore'> | 'scrolling' | 'nothing';

export class WriteBlock {
  /** The requests that were not sent, since they were last taken. `isRead`: only the session kept it back. */
  readonly blocked: { readonly url: string; readonly isRead: boolean }[] = [];
  /** Where the page tried to go, or to open a window. */
  readonly addresses: string[] = [];
  cause: Cause = 'nothing';
  #isOn = false;
  readonly #onWindow = ({ url }: { url: string }): void => void this.addresses.push(url);

  constructor(
    private readonly tab: Pick<Tab, 'cdp' | 'interceptor' | 'hasFormToPost'>,
    private readonly rules: ReadRules,
  ) {}

  async begin({ noteRequest, noteSet }: ExploringCookies): Promise<void> {
    if (this.#isOn) return;
    this.#isOn = true;
    this.tab.cdp.on('Page.windowOpen', this.#onWindow);
    await this.tab.interceptor.open({
      allows: (request, resourceType) => {
        const isAllowed = this.#allows(request, resourceType);
        if (isAllowed) noteRequest();
        return isAllowed;
      },
      onCookies: noteSet,
      onLeaving: ({ method, url }) => void (method === 'GET' && this.addresses.push(url)),
    });
  }

  /** Only for a page that was not clicked: a click may have set off work that comes later. */
  async lift(): Promise<void> {
    if (this.#isOn) await this.tab.interceptor.open();
  }

  /** A control has tried to post a form. If the user lets it, that is noted, to be done once the page has been explored. */
  leavesFormToSteps(): boolean {
    const isAllowed = typeof this.cause !== 'string' && this.cause.role === 'chosen' && this.rules.allowUnsafe;
    this.tab.hasFormToPost ||= isAllowed;
    return isAllowed;
  }

  dispose(): void {
    this.cause = 'nothing';
    this.tab.cdp.off('Page.windowOpen', this.#onWindow);
  }

  #allows(request: PausedRequest, resourceType: string): boolean {
    const { cause, rules } = this;
    const control = typeof cause === 'string' ? undefined : cause;
    if (control?.role === 'chosen' && rules.allowUnsafe && request.method === 'POST') return true;
    const isRead = onlyReads(request, rules);
    // For an account, a GET can act too, so only what declares itself as showing more may send one.
    const mayAsk = !rules.session.isSignedIn || rules.allowUnsafe || cause === 'scrolling' || control?.showsMore;
    if (isRead && (mayAsk || isInert(request, resourceType))) return true;
    this.blocked.push({ url: request.url, isRead });
    return false;
  }
}
