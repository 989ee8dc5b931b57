/** A window in which a person signs in by hand. */
import type { Browser, Page } from 'playwright';
import { CrawlError, causeOf } from '../../errors.js';
import { ALL_KINDS } from '../../net/address-guard.js';
import { HttpClient } from '../../net/http-client.js';
import type { Identity, Session } from '../../net/identity.js';
import { findBrowser, withWorkingBrowser } from './find.js';
import { BrowserNetwork } from './network.js';
import { chromium } from './playwright.js';
import { launchSafely } from './start.js';

export interface SignInOptions extends Identity {
  readonly browser?: string;
  /** Called once the page is on show. The window closes when its promise resolves, if the person has not closed it. */
  whenShown(): Promise<unknown>;
}

const INSTEAD = 'with no window, "dowser crawl" signs in by --sign-in URL and --credentials USER:PASSWORD';

/** Windows and macOS always have one. */
const lacksDisplay = (): boolean =>
  !['win32', 'darwin'].includes(process.platform) && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY;

async function openWindow(given: string | undefined, args: string[]): Promise<Browser> {
  const noDisplay = new CrawlError(`there is no display to open a window on; ${INSTEAD}`);
  const path = await findBrowser(given, { needsWindow: true });
  if (!path && lacksDisplay()) throw noDisplay;
  if (!path)
    throw new CrawlError(
      `signing in by hand needs Chrome or Chromium: install one, or name it with --browser; ${INSTEAD}`,
    );
  const open = (each: string): Promise<Browser> =>
    launchSafely(each, (options) => chromium.launch({ ...options, args, headless: false }));
  return withWorkingBrowser(given, open, { needsWindow: true }).catch((error: unknown) => {
    throw lacksDisplay() ? noDisplay : error;
  });
}

/** The window has the crawl's own identity, since a site may tie a session to it. */
export async function signInByHand(url: string, options: SignInOptions): Promise<Session> {
  const { userAgent, locale, session } = options;
  const client = new HttpClient({ ...options, addressKinds: ALL_KINDS });
  const network = new BrowserNetwork(client);
  let browser: Browser | undefined;
  try {
    browser = await openWindow(options.browser, await network.flags());
    const context = await browser.newContext({ userAgent, locale, viewport: null, storageState: session });
    const page = await context.newPage();
    await network.admit(context);
    const closed = new Promise<void>((resolve) => {
      browser?.once('disconnected', () => resolve());
      const watch = (each: Page): unknown => each.once('close', () => void (context.pages().length || resolve()));
      watch(page);
      context.on('page', watch);
    });
    await page.goto(url, { waitUntil: 'commit' }).catch((error: unknown) => {
      const cause = /net::\w+/.exec(String(error))?.[0] ?? causeOf(error);
      throw new CrawlError(`cannot open ${url}: ${network.skipReasonFor(cause, url).message}`);
    });
    await Promise.race([closed, options.whenShown()]);
    if (!browser.isConnected())
      throw new CrawlError(
        'the browser was quit before the session could be saved; close only its window, or press Enter',
      );
    return await context.storageState({ indexedDB: true });
  } finally {
    await browser?.close();
    network.close();
    await client.close();
  }
}
