/** Crawlee's `PlaywrightCrawler`, pulling its requests from a `VisitSource`. */
import type { PlaywrightCrawlerOptions, PlaywrightCrawlingContext, Request } from '@crawlee/playwright';
import type { Page } from 'playwright';
import type { VisitSource } from '../model.js';
import type { HttpClient } from '../net/http-client.js';
import type { Launcher } from './browser/launcher.js';
import { defaultConcurrency } from './concurrency.js';
import { crawlee } from './crawlee.js';
import { SourceQueue } from './request-queue.js';
import type { Machine, RenderSettings } from './settings.js';
import { BrowserSessions } from './sign-in/in-browser.js';
import { withSessions } from './sign-in/sessions.js';
import { Tabs } from './tab/tabs.js';
import { type Fetch, VisitRunner } from './visit-runner.js';
import { Visitor } from './visitor.js';

/** Visits keep their own deadlines, so Crawlee's are put out of reach. Node's timers end at 2^31 ms. */
const NEVER_SECS = 1_000_000;

/** The pool has a fixed size, so nothing needs the machine's load, which Crawlee would run `ps` to learn. */
class UnmeasuredEvents extends crawlee.LocalEventManager {
  override async emitSystemInfoEvent(done: () => unknown): Promise<void> {
    done();
  }
}

class Pool extends crawlee.PlaywrightCrawler {
  handle: (request: Request) => Promise<void> = async () => {};

  constructor(queue: SourceQueue, launcher: Launcher, concurrency: number, userAgent: string) {
    const config = new crawlee.Configuration({ persistStorage: false, purgeOnStart: false, memoryMbytes: 1024 });
    config.useEventManager(new UnmeasuredEvents(config));
    const log = new crawlee.Log({ level: crawlee.LogLevel.OFF });
    const options = {
      log,
      requestQueue: queue,
      requestHandler: (): void => {},
      minConcurrency: concurrency,
      maxConcurrency: concurrency,
      autoscaledPoolOptions: { desiredConcurrency: concurrency, loggingIntervalSecs: null },
      maxRequestRetries: 0,
      useSessionPool: false,
      persistCookiesPerSession: false,
      requestHandlerTimeoutSecs: NEVER_SECS,
      statisticsOptions: { persistenceOptions: { enable: false }, log },
      launchContext: { launcher, useIncognitoPages: true, userAgent },
      browserPoolOptions: {
        useFingerprints: false,
        maxOpenPagesPerBrowser: Number.MAX_SAFE_INTEGER,
        retireBrowserAfterPageCount: Number.MAX_SAFE_INTEGER,
        retireInactiveBrowserAfterSecs: NEVER_SECS,
        operationTimeoutSecs: 120,
      },
    };
    super(options as unknown as PlaywrightCrawlerOptions, config);
  }

  /** The steps of `run`, without its SIGINT handler, its storage and its status messages. */
  async work(source: VisitSource): Promise<void> {
    await this._init();
    source.onChange(() => void this.autoscaledPool?.notify());
    await this.autoscaledPool?.run();
  }

  /** Crawlee would open a tab for each request. Here a visit reuses one, or needs none. */
  protected override _runRequestHandler({ request }: PlaywrightCrawlingContext): Promise<void> {
    return this.handle(request);
  }
}

export async function runPool(
  source: VisitSource,
  settings: RenderSettings,
  machine: Machine,
  { client, launcher }: { client: HttpClient; launcher: Launcher },
): Promise<void> {
  const queue = new SourceQueue(source);
  const pool = new Pool(queue, launcher, machine.concurrency ?? defaultConcurrency(), settings.identity.userAgent);
  launcher.onLost = (): void => pool.browserPool.retireAllBrowsers();
  const tabs = new Tabs(() => pool.browserPool.newPage() as Promise<Page>, settings, launcher);
  const visitor = new Visitor({ settings, machine, client, tabs, launcher, source });
  const fetch: Fetch = (visit, started) => visitor.visit(visit, started);
  const runner = new VisitRunner(
    source,
    withSessions(fetch, client.cookies, new BrowserSessions(settings, tabs, launcher)),
  );
  pool.handle = (request): Promise<void> => runner.run(queue.visitOf(request));
  try {
    await runner.supervise(machine.signal, () => pool.work(source));
  } finally {
    await pool.autoscaledPool?.abort();
    tabs.close();
    await Promise.all([launcher.close(), visitor.close()]);
    await pool.teardown();
  }
}
