/** The parts of signing in that need the pool's browser. */
import type { Account } from '../../config/credentials.js';
import type { Launcher } from '../browser/launcher.js';
import { within } from '../deadline.js';
import type { RenderSettings } from '../settings.js';
import type { Tab } from '../tab/tab.js';
import type { Tabs } from '../tab/tabs.js';
import type { SessionKeeper } from './sessions.js';
import { SignIn } from './sign-in.js';
import type { SignedIn, SignInFailure, SignInSession } from './visits.js';

/** Runs in each new page. */
function fillTabStorage({ origin, entries }: SignInSession['tabStorage']): void {
  if (location.origin === origin) for (const [key, value] of entries) sessionStorage.setItem(key, value);
}

export class BrowserSessions implements SessionKeeper {
  #storageScript?: { dispose(): Promise<void> };

  constructor(
    private readonly settings: RenderSettings,
    private readonly tabs: Tabs,
    private readonly launcher: Launcher,
  ) {}

  signIn(account: Account): Promise<SignedIn | SignInFailure> {
    return this.#inOnlyTab(account.url, (tab) => new SignIn(tab, account, this.settings, this.launcher).run());
  }

  adopt({ state, tabStorage }: SignInSession, url: string): Promise<void> {
    return this.#inOnlyTab(url, async ({ page }) => {
      await within(this.settings.timeout, page.context().setStorageState(state));
      if (tabStorage.entries.length)
        this.#storageScript = await page.context().addInitScript(fillTabStorage, tabStorage);
    });
  }

  /** An app that runs in an idle tab holds the session before. This tab is closed too, with what was typed into it. */
  async #inOnlyTab<T>(url: string, work: (tab: Tab) => Promise<T>): Promise<T> {
    const { tabs, launcher } = this;
    const tab = await tabs.acquire(url).catch((error: unknown) => {
      throw launcher.failure ?? error;
    });
    for (let idle = tabs.takeIdle(); idle; idle = tabs.takeIdle()) idle.close();
    // It has gone already if its browser has.
    await this.#storageScript?.dispose().catch(() => {});
    this.#storageScript = undefined;
    return work(tab).finally(() => tab.close());
  }
}
