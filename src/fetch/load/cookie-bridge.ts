/** Keeps the browser's cookies and plain HTTP's the same. Each side is brought up to date just before it is used. */
import type { BrowserCookie, Cookies } from '../../net/cookies.js';
import type { Launcher } from '../browser/launcher.js';

export class CookieBridge {
  #isBehind = false;
  #taking?: Promise<void>;

  constructor(
    private readonly cookies: Cookies,
    private readonly launcher: Pick<Launcher, 'context'>,
    /** Picks those of the browser's cookies that all visits may share. */
    private readonly shareable: (all: readonly BrowserCookie[]) => BrowserCookie[],
  ) {}

  /** A page has run, and may have set some. */
  noteBrowsing(): void {
    this.#isBehind = true;
  }

  async takeFromBrowser(): Promise<void> {
    if (this.#isBehind) {
      this.#isBehind = false;
      // A browser that has died has nothing to give, and its successor starts from these cookies.
      this.#taking = this.launcher.context?.cookies().then(
        (all) => this.cookies.replace(this.shareable(all)),
        () => {},
      );
    }
    await this.#taking;
  }

  async giveToBrowser(): Promise<void> {
    const { context } = this.launcher;
    // One at a time, so that a cookie which the browser refuses costs only itself.
    if (context) await Promise.allSettled(this.cookies.takeUnshared().map((cookie) => context.addCookies([cookie])));
  }
}
