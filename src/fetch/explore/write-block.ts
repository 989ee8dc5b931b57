/** Keeps a tab from sending anything that could change its site, and notes what the page tried. */
import type { PausedRequest } from '../tab/request-interceptor.js';
import type { Tab } from '../tab/tab.js';
import { onlyReads } from './read-only.js';

export class WriteBlock {
  /** The addresses of the requests that were not sent, since they were last taken. */
  readonly blocked: string[] = [];
  /** Where the page tried to go, or to open a window. */
  readonly addresses: string[] = [];
  /** A control that the user named is being pressed. */
  isChosenAction = false;
  #isOn = false;
  readonly #onWindow = ({ url }: { url: string }): void => void this.addresses.push(url);

  constructor(
    private readonly tab: Pick<Tab, 'cdp' | 'interceptor'>,
    private readonly allowUnsafe: boolean,
  ) {}

  async begin(): Promise<void> {
    if (this.#isOn) return;
    this.#isOn = true;
    this.tab.cdp.on('Page.windowOpen', this.#onWindow);
    await this.tab.interceptor.open({
      allows: (request) => this.#allows(request),
      onLeaving: ({ method, url }) => void (method === 'GET' && this.addresses.push(url)),
    });
  }

  /** Only for a page that was not clicked: a click may have set off work that comes later. */
  async lift(): Promise<void> {
    if (this.#isOn) await this.tab.interceptor.open();
  }

  dispose(): void {
    this.isChosenAction = false;
    this.tab.cdp.off('Page.windowOpen', this.#onWindow);
  }

  #allows(request: PausedRequest): boolean {
    const isPermitted = this.isChosenAction && this.allowUnsafe && request.method === 'POST';
    if (isPermitted || onlyReads(request, this.allowUnsafe)) return true;
    this.blocked.push(request.url);
    return false;
  }
}
