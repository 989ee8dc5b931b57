/** A reusable page of the browser, with a DevTools session of its own. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { CDPSession, Page } from 'playwright';
import type { Diagnostics } from '../../model.js';
import { overSize, skipReasonFor } from '../../net/http-client.js';
import { DeadlineError, unlessClosed, within } from '../deadline.js';
import type { RenderSettings } from '../settings.js';
import { Answers } from './answers.js';
import { ConsoleLog } from './console.js';
import { Navigation } from './navigation.js';
import { RequestInterceptor } from './request-interceptor.js';
import type { SharedTraffic } from './traffic.js';
import { Traffic } from './traffic.js';
import { Worlds } from './worlds.js';

/** For a step that a healthy page does at once, even on a busy machine. */
const STEP_MS = 3000;
const MOST_WAITS = 20;
/** Painting is a seventh of a page's cost, so no more is painted while nobody looks. The page still sees its viewport. */
const UNWATCHED_AREA = { width: 16, height: 16 };
/** A page drawn by a router leaves less behind in its tab than a load does. */
const WEAR_OF_A_ROUTE = 0.25;

export class LostTabError extends Error {
  constructor(
    message: string,
    /** The whole browser went, so this page is unlikely to be the cause. */
    readonly isBlameless: boolean,
  ) {
    super(message);
  }
}

export class Tab {
  readonly interceptor: RequestInterceptor;
  readonly traffic: Traffic;
  readonly answers: Answers;
  readonly worlds: Worlds;
  readonly console: ConsoleLog;
  /** What held the current page back from being read. */
  readonly waitedFor = new Set<string>();
  /** A control that `--click` names has tried to post a form on the current page, which `--allow-unsafe` allows. */
  hasFormToPost = false;
  loads = 0;
  /** False once something has happened that the next page should not inherit. */
  isReusable = true;
  readonly #onLoss = new Set<(error: LostTabError) => void>();
  #loss?: LostTabError;
  #showsCurrentVisit = false;
  #navigating?: Promise<unknown>;
  #onCommit = (): void => {};

  private constructor(
    readonly page: Page,
    readonly cdp: CDPSession,
    mainFrame: string,
    private readonly settings: RenderSettings,
    shared: SharedTraffic,
  ) {
    this.interceptor = new RequestInterceptor(cdp, mainFrame, settings, (text) => this.console.add('warning', text));
    this.worlds = new Worlds(cdp, mainFrame);
    this.answers = new Answers(cdp);
    this.console = new ConsoleLog(cdp);
    this.traffic = new Traffic(cdp, shared, (requestId, bytes) => {
      const { navigation } = this.interceptor;
      if (requestId !== navigation?.requestId || bytes <= settings.maxSize) return;
      navigation.end({ kind: 'failure', fetchedBy: 'browser', ...skipReasonFor(overSize(settings.maxSize)) });
    });
    cdp.on('Page.frameNavigated', ({ frame }) => {
      if (frame.id !== mainFrame) return;
      // What the previous page said on its way out is not this one's.
      if (!this.#showsCurrentVisit) this.console.lines = [];
      this.#showsCurrentVisit = true;
      this.traffic.keepOnly(frame.loaderId);
      this.#onCommit();
    });
    page.once('crash', () => this.#lose(new LostTabError('the page crashed its tab', false)));
    page.once('close', () => this.#lose(new LostTabError('the browser closed', true)));
  }

  static async open(page: Page, settings: RenderSettings, shared: SharedTraffic): Promise<Tab> {
    const cdp = await unlessClosed(page, page.context().newCDPSession(page));
    const { frameTree } = await unlessClosed(page, cdp.send('Page.getFrameTree'));
    const tab = new Tab(page, cdp, frameTree.frame.id, settings, shared);
    const domains = [cdp.send('Page.enable'), cdp.send('Runtime.enable'), cdp.send('Network.enable')];
    await tab.whileAlive(
      Promise.all([
        ...domains,
        tab.worlds.install(!settings.snapshots.needsFullLoads),
        tab.interceptor.open(),
        tab.#paint(false),
      ]),
    );
    return tab;
  }

  get isLost(): boolean {
    return this.#loss !== undefined;
  }

  /** Rejects as soon as the tab crashes or closes, since a call to a dead tab may never return. */
  whileAlive<T>(work: Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      if (this.#loss) reject(this.#loss);
      this.#onLoss.add(reject);
      work.then(resolve, reject).finally(() => this.#onLoss.delete(reject));
    });
  }

  /** Runs `work` with the whole viewport painted. */
  async painted<T>(work: () => Promise<T>): Promise<T> {
    await this.#paint(true);
    return work().finally(() => this.#paint(false));
  }

  async #paint(isWanted: boolean): Promise<void> {
    const { snapshots, viewport } = this.settings;
    if (snapshots.needsFullLoads || snapshots.device) return;
    // The call is deprecated. A browser without it just paints all.
    await this.cdp.send('Emulation.setVisibleSize', isWanted ? viewport : UNWATCHED_AREA).catch(() => {});
  }

  /** A call can fail a moment before the news that its tab has gone. */
  async causeOf(error: unknown): Promise<unknown> {
    if (!this.#loss && !(error instanceof DeadlineError) && /closed|crash/i.test(String(error))) await sleep(200);
    return this.#loss ?? error;
  }

  /** Stills the page that the tab shows, and wipes what would carry over to the next. False if it does not respond. */
  async vacate(nextUrl: string): Promise<boolean> {
    const { main } = this.worlds;
    const leaving = main ? this.worlds.call(main, 'leave', nextUrl) : Promise.resolve();
    // A navigation that the interceptor has cancelled takes a moment to end, and Chromium would drop another to the same URL.
    return within(STEP_MS, this.whileAlive(Promise.all([leaving, this.#navigating]))).then(
      () => true,
      () => false,
    );
  }

  /** Starts a visit's records afresh. */
  begin(url: string): void {
    this.console.lines = [];
    this.waitedFor.clear();
    this.hasFormToPost = false;
    this.traffic.begin(url);
    this.answers.begin(url);
  }

  /** Lets one URL through the interceptor. */
  expect(url: string, started: () => void): Navigation {
    this.begin(url);
    this.loads++;
    this.#showsCurrentVisit = false;
    this.interceptor.navigation = new Navigation(url, started);
    return this.interceptor.navigation;
  }

  /** Prepares for a page that the running app will draw. Any load that it starts instead ends the navigation. */
  expectRoute(url: string, answer: Navigation['answer']): Navigation {
    this.begin(url);
    this.loads += WEAR_OF_A_ROUTE;
    this.interceptor.navigation = Object.assign(new Navigation(url, () => {}), { answer, isInApp: true });
    return this.interceptor.navigation;
  }

  /** The HTML of the page as its server sent it, if the browser still has it. */
  async originalHtml(): Promise<string | undefined> {
    const answer = await this.#body(this.interceptor.navigation?.requestId ?? '');
    return answer?.base64Encoded ? undefined : answer?.body;
  }

  /** A script or data that the page fetched, if the browser still has it. */
  async textOf(requestId: string): Promise<string | undefined> {
    const answer = await this.#body(requestId);
    return answer?.base64Encoded ? Buffer.from(answer.body, 'base64').toString() : answer?.body;
  }

  #body(requestId: string): Promise<{ body: string; base64Encoded: boolean } | undefined> {
    const asking = this.whileAlive(this.cdp.send('Network.getResponseBody', { requestId }));
    return within(STEP_MS, asking).catch(() => undefined);
  }

  /** Resolves once the new document is in the tab, or with the `net::` error that kept it out. */
  async navigate(url: string, referrer?: string): Promise<string | undefined> {
    const committed = new Promise<void>((resolve) => {
      this.#onCommit = resolve;
    });
    const navigating = this.cdp.send('Page.navigate', { url, referrer });
    this.#navigating = navigating.catch(() => {});
    const { errorText } = await navigating;
    if (!errorText) await committed;
    return errorText || undefined;
  }

  /** Ends a failed page's script and downloads, so that it can be photographed. The tab is not used again. */
  async halt(): Promise<void> {
    this.isReusable = false;
    const halting = Promise.all([this.cdp.send('Runtime.terminateExecution'), this.cdp.send('Page.stopLoading')]);
    await within(STEP_MS, this.whileAlive(halting)).catch(() => {});
  }

  /** Empties a tab that still shows the page before, which is no evidence about this visit. */
  async clearIfStale(): Promise<void> {
    if (!this.#showsCurrentVisit) await within(STEP_MS, this.whileAlive(this.navigate('about:blank'))).catch(() => {});
  }

  diagnostics(): Diagnostics {
    return {
      console: [...this.console.lines],
      failedRequests: [...this.traffic.failures],
      waitedFor: [...this.waitedFor].slice(0, MOST_WAITS),
      ...(this.traffic.blockedHosts.size > 0 && { blockedHosts: [...this.traffic.blockedHosts] }),
    };
  }

  close(): void {
    this.isReusable = false;
    this.page.close().catch(() => {});
  }

  #lose(error: LostTabError): void {
    this.#loss ??= error;
    this.isReusable = false;
    for (const reject of this.#onLoss) reject(this.#loss);
  }
}
