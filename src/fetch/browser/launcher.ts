/** What Crawlee's browser pool launches: one Chromium with the crawl's identity, behind the address guard. */
import { unescape as unescapeUrl } from 'node:querystring';
import type { BrowserContext, Page } from 'playwright';
import { CrawlError, causeOf } from '../../errors.js';
import type { SkipReason } from '../../model.js';
import { ALL_KINDS } from '../../net/address-guard.js';
import { GuardProxy } from '../../net/guard-proxy.js';
import { type HttpClient, skipReasonFor } from '../../net/http-client.js';
import { unlessClosed } from '../deadline.js';
import type { Machine, RenderSettings } from '../settings.js';
import { requireBrowser } from './find.js';
import { flagsFor, guardFlags } from './flags.js';
import { type ContextOptions, type StartedBrowser, startBrowser } from './start.js';

/** The part of Playwright's `Browser` that Crawlee's pool uses. */
interface PooledBrowser {
  newPage(): Promise<Page>;
  close(): Promise<void>;
  on(): void;
}

export function playwrightProxy(href: string): ContextOptions['proxy'] {
  const { protocol, host, username, password } = new URL(href);
  return {
    server: `${protocol}//${host}`,
    ...(username && { username: unescapeUrl(username), password: unescapeUrl(password) }),
  };
}

export class Launcher {
  /** Called when the browser has died, so that the pool launches another. */
  onLost = (): void => {};
  /** Why no browser can be had. Crawlee wraps what `launch` throws. */
  failure?: CrawlError;
  /** The running browser's. */
  context?: BrowserContext;
  readonly #guard: GuardProxy;
  readonly #browsers: Promise<StartedBrowser>[] = [];
  #isClosed = false;

  constructor(
    private readonly settings: RenderSettings,
    private readonly machine: Pick<Machine, 'browser' | 'resolver'>,
    private readonly client: HttpClient,
  ) {
    this.#guard = new GuardProxy(client.guard);
  }

  name(): string {
    return 'chromium';
  }

  /** Crawlee's launch options are passed over: they would send the browser through its own proxy. */
  async launch(): Promise<PooledBrowser> {
    if (this.#isClosed) throw new Error('the crawl has ended');
    const starting = this.#start();
    this.#browsers.push(starting);
    const { context, close } = await starting.catch((error: unknown) => {
      this.failure =
        error instanceof CrawlError ? error : new CrawlError(`the browser did not start: ${causeOf(error)}`);
      throw error;
    });
    this.context = context;
    context.on(
      'dialog',
      (dialog) => void (dialog.type() === 'beforeunload' ? dialog.accept() : dialog.dismiss()).catch(() => {}),
    );
    context.on('close', () => {
      this.context = undefined;
      this.onLost();
    });
    const blankPages = context.pages();
    return { newPage: async () => blankPages.pop() ?? unlessClosed(context, context.newPage()), close, on(): void {} };
  }

  /** The reason and message for a navigation's `net::` error. */
  skipReasonFor(error: string, url: string): SkipReason {
    const cause = error.includes('SOCKS') ? this.#guard.errorFor(new URL(url).hostname) : undefined;
    return cause
      ? skipReasonFor(cause)
      : { reason: error.includes('TIMED_OUT') ? 'timeout' : 'network', message: error };
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.allSettled(this.#browsers.map(async (browser) => (await browser).close()));
    this.#guard.close();
  }

  async #start(): Promise<StartedBrowser> {
    const { identity, viewport, snapshots } = this.settings;
    const { addressKinds, proxy, userAgent, locale, session } = identity;
    const needsGuard = !proxy && (this.machine.resolver || addressKinds.length < ALL_KINDS.length);
    const guardArgs = needsGuard ? guardFlags(await this.#guard.open(), addressKinds.includes('loopback')) : [];
    const browser = await startBrowser(await requireBrowser(this.machine.browser), {
      args: [...flagsFor({ withImages: snapshots.needsFullLoads }), ...guardArgs],
      proxy: proxy ? playwrightProxy(proxy) : undefined,
      userAgent,
      locale,
      viewport,
      serviceWorkers: 'block',
      acceptDownloads: false,
    });
    const cookies = this.client.cookies.all();
    try {
      if (session || cookies.length)
        await browser.context.setStorageState({ cookies, origins: session?.origins ?? [] });
    } catch (error) {
      await browser.close();
      throw new CrawlError(`the browser refused the session: ${causeOf(error)}`);
    }
    return browser;
  }
}
