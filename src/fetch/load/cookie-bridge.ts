/** Keeps the browser's cookies and plain HTTP's the same. Each side is brought up to date just before it is used. */
import pLimit from 'p-limit';
import type { BrowserContext } from 'playwright';
import type { BrowserCookie, Cookies } from '../../net/cookies.js';
import type { Launcher } from '../browser/launcher.js';
import { within } from '../deadline.js';

/** A browser that hangs must not cost the page that it has already given. */
const BROWSER_MS = 10_000;

export class CookieBridge {
  #isBehind = false;
  #taking?: Promise<void>;
  /** Reads and writes take turns, so that no reading is older than a write that has ended. */
  readonly #inTurn = pLimit(1);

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
      this.#taking = this.#inTurn(async () => {
        const all = await this.#inTime((context) => context.cookies());
        if (all) this.cookies.replace(this.shareable(all));
      });
    }
    await this.#taking;
  }

  async giveToBrowser(): Promise<void> {
    if (this.launcher.context) await this.put(this.cookies.takeUnshared());
  }

  /** Sets cookies in the browser alone. One at a time, so that a cookie which it refuses costs only itself. */
  async put(cookies: readonly BrowserCookie[]): Promise<void> {
    if (!cookies.length) return;
    await this.#inTurn(() =>
      this.#inTime((context) => Promise.allSettled(cookies.map((cookie) => context.addCookies([cookie])))),
    );
  }

  async #inTime<T>(call: (context: BrowserContext) => Promise<T>): Promise<T | undefined> {
    const { context } = this.launcher;
    return context && within(BROWSER_MS, call(context)).catch(() => undefined);
  }
}
