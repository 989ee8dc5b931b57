/** A window in which a person signs in by hand. */
import type { Page } from 'playwright';
import { CrawlError, causeOf } from '../../errors.js';
import type { Identity, Session } from '../../net/identity.js';
import { findBrowser } from './find.js';
import { playwrightProxy } from './launcher.js';
import { chromium } from './playwright.js';
import { launchSafely } from './start.js';

export interface SignInOptions extends Pick<Identity, 'userAgent' | 'locale' | 'proxy' | 'session'> {
  readonly browser?: string;
  /** Called once the page is on show. The window closes when its promise resolves, if the person has not closed it. */
  whenShown(): Promise<unknown>;
}

/** The window has the crawl's own identity, since a site may tie a session to it. */
export async function signInByHand(url: string, options: SignInOptions): Promise<Session> {
  const { userAgent, locale, proxy, session } = options;
  const path = await findBrowser(options.browser, { needsWindow: true });
  if (!path)
    throw new CrawlError(
      'signing in needs a browser with a window; install Chrome or Chromium, or name one with --browser',
    );
  const browser = await launchSafely(path, (launchOptions) =>
    chromium.launch({ ...launchOptions, headless: false, proxy: proxy ? playwrightProxy(proxy) : undefined }),
  );
  try {
    const context = await browser.newContext({ userAgent, locale, viewport: null, storageState: session });
    const closed = new Promise<void>((resolve) => {
      browser.once('disconnected', () => resolve());
      context.on('page', (page: Page) => page.once('close', () => void (context.pages().length || resolve())));
    });
    await (await context.newPage()).goto(url, { waitUntil: 'commit' }).catch((error: unknown) => {
      throw new CrawlError(`cannot open ${url}: ${/net::\w+/.exec(String(error))?.[0] ?? causeOf(error)}`);
    });
    await Promise.race([closed, options.whenShown()]);
    if (!browser.isConnected())
      throw new CrawlError(
        'the browser was quit before the session could be saved; close only its window, or press Enter',
      );
    return await context.storageState({ indexedDB: true });
  } finally {
    await browser.close();
  }
}
