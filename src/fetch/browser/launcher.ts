/** What Crawlee's browser pool launches: one Chromium with the crawl's identity, behind the address guard. */
import type { BrowserContext, Page } from 'playwright';
import { CrawlError, causeOf } from '../../errors.js';
import type { SkipReason } from '../../model.js';
import type { HttpClient } from '../../net/http-client.js';
import { Trackers } from '../../net/trackers.js';
import { unlessClosed } from '../deadline.js';
import type { Machine, RenderSettings } from '../settings.js';
import { flagsFor } from './flags.js';
import { BrowserNetwork } from './network.js';
import type { StartedBrowser } from './start.js';

/** The part of Playwright's `Browser` that Crawlee's pool uses. */
interface PooledBrowser {
  newPage(): Promise<Page>;
  close(): Promise<void>;
  on(): void;
}

export class Launcher {
  /** Called when the browser has died, so that the pool launches another. */
  onLost = (): void => {};
  /** Why no browser can be had. Crawlee wraps what `launch` throws. */
  failure?: CrawlError;
  /** The running browser's. */
  context?: BrowserContext;
  /** Absent if adverts and analytics are loaded. */
  readonly trackers?: Trackers;
  readonly #network: BrowserNetwork;
  readonly #browsers: Promise<StartedBrowser>[] = [];
  #early?: Promise<StartedBrowser>;
  #isClosed = false;

  constructor(
    private readonly settings: RenderSettings,
    private readonly machine: Pick<Machine, 'browser' | 'onNoSandbox'>,
    private readonly client: HttpClient,
  ) {
    if (settings.blocksTrackers) this.trackers = new Trackers();
    this.#network = new BrowserNetwork(client, this.trackers);
  }

  name(): string {
    return 'chromium';
  }

  /** Starts the browser that the first `launch` will give. That call also reports its failure. */
  startEarly(): void {
    this.#early = this.#begin();
    this.#early.then(({ context }) => context.once('close', () => (this.#early = undefined))).catch(() => {});
  }

  /** Crawlee's launch options are passed over: they would send the browser through its own proxy. */
  async launch(): Promise<PooledBrowser> {
    if (this.#isClosed) throw new Error('the crawl has ended');
    const starting = this.#early ?? this.#begin();
    this.#early = undefined;
    const { context, close } = await starting.catch((error: unknown) => {
      this.failure =
        error instanceof CrawlError ? error : new CrawlError(`the browser did not start: ${causeOf(error)}`);
      throw error;
    });
    this.context = context;
    // Steps and handlers hear of a dialog after this listener, and may answer it first.
    context.on('dialog', (dialog) => {
      setImmediate(() => void (dialog.type() === 'beforeunload' ? dialog.accept() : dialog.dismiss()).catch(() => {}));
    });
    context.on('close', () => {
      this.context = undefined;
      this.onLost();
    });
    const blankPages = context.pages();
    return { newPage: async () => blankPages.pop() ?? unlessClosed(context, context.newPage()), close, on(): void {} };
  }

  /** The reason and message for a navigation's `net::` error. */
  skipReasonFor(error: string, url: string): SkipReason {
    return this.#network.skipReasonFor(error, url);
  }

  /** What lies behind a request's `net::` error. */
  causeOf(error: string, url: string): string {
    return this.#network.causeOf(error, url);
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.allSettled(this.#browsers.splice(0).map(async (browser) => (await browser).close()));
    this.#network.close();
  }

  #begin(): Promise<StartedBrowser> {
    const starting = this.#start();
    this.#browsers.push(starting);
    return starting;
  }

  async #start(): Promise<StartedBrowser> {
    const { identity, viewport, snapshots } = this.settings;
    const { userAgent, locale, session } = identity;
    const browser = await this.#network.startBrowser(this.machine, {
      args: flagsFor({ withImages: snapshots.needsFullLoads, isStill: Boolean(snapshots.screenshot) }),
      userAgent,
      locale,
      viewport,
      ...snapshots.device,
      colorScheme: snapshots.colorScheme,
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
