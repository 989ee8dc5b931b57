/** A tab that goes where the user's steps, handler or sign-in take it: forms are sent, and redirects are followed. */
import { LIMITS } from '../../limits.js';
import type { HeaderMap, SkipReason } from '../../model.js';
import { overSize, redirectTarget, skipReasonFor } from '../../net/http-client.js';
import type { Launcher } from '../browser/launcher.js';
import { within } from '../deadline.js';
import { isPage } from '../http/load.js';
import { READING_MS } from '../load/page-snapshot.js';
import type { PausedRequest } from '../tab/paused-request.js';
import { waitUntilReady } from '../tab/readiness.js';
import type { NavigationGate } from '../tab/request-interceptor.js';
import type { Tab } from '../tab/tab.js';
import type { Permits } from './permits.js';

export interface GuideRules {
  readonly timeout: number;
  readonly maxSize: number;
  readonly permits: Pick<Permits, 'check' | 'turn' | 'delayAt'>;
  readonly launcher: Pick<Launcher, 'skipReasonFor'>;
}

/** A form, its redirect and one more, each of which waits for its turn. */
const TURNS_PER_ACTION = 3;

export class GuidedTab implements NavigationGate {
  /** Every address that was asked for, redirects included. */
  readonly requested: string[] = [];
  /** Those that gave a file, which a tab cannot show. */
  readonly files: string[] = [];
  /** Why the latest navigation gave no page. */
  fault?: SkipReason;
  /** Of the latest page. */
  status = 200;
  /** How long its requests have waited for their turns, and when the present wait began. */
  #waitedMs = 0;
  #waitingSince?: number;
  #waiting?: Promise<boolean>;
  #isAnswered = true;
  /** The address for which a script has last tried to open a window. */
  #window?: string;

  constructor(
    readonly tab: Tab,
    private readonly url: string,
    private readonly rules: GuideRules,
  ) {}

  /** For one action, with the turns that it may have to wait for. */
  get timeout(): number {
    return this.rules.timeout + TURNS_PER_ACTION * this.rules.permits.delayAt(this.url);
  }

  /** The time, less all that was spent waiting for turns. */
  now(): number {
    return (this.#waitingSince ?? Date.now()) - this.#waitedMs;
  }

  /** The page may leave only while `work` runs. */
  async guide<T>(work: () => Promise<T>): Promise<T> {
    const { interceptor, cdp } = this.tab;
    this.forgetFault();
    interceptor.navigation?.close();
    interceptor.gate = this;
    cdp.on('Network.loadingFailed', this.#onFailed).on('Page.windowOpen', this.#onWindow);
    try {
      return await this.tab.whileAlive(this.tab.painted(work));
    } finally {
      interceptor.gate = undefined;
      cdp.off('Network.loadingFailed', this.#onFailed).off('Page.windowOpen', this.#onWindow);
    }
  }

  forgetFault(): void {
    this.fault = undefined;
    this.status = 200;
  }

  /** Sets `fault` if it gives no page. */
  async load(selector?: string): Promise<void> {
    await this.tab.vacate(this.url);
    const error = await within(this.timeout, this.tab.navigate(this.url));
    if (error) this.fault ??= this.rules.launcher.skipReasonFor(error, this.url);
    else await this.ready(selector);
  }

  /** A crawl opens no second window, so the tab goes where a script's window would have. False if none was asked for. */
  async followWindow(): Promise<boolean> {
    const url = this.#window;
    this.#window = undefined;
    if (!url) return false;
    const error = await within(this.timeout, this.tab.navigate(url, this.tab.page.url()));
    if (error) this.fault ??= this.files.includes(url) ? undefined : this.rules.launcher.skipReasonFor(error, url);
    return true;
  }

  readonly #onWindow = ({ url }: { url: string }): void => {
    if (/^https?:/.test(url)) this.#window = url;
  };

  /** Waits for what an action has set off, over as many pages as it leads through. Gives what was still awaited. */
  async ready(selector?: string): Promise<string | undefined> {
    const { timeout } = this.rules;
    for (let pages = 0; ; pages++) {
      const waiting = this.#waiting;
      await waiting;
      const readiness = waitUntilReady(this.tab, { deadline: Date.now() + timeout, selector });
      const { cutShort } = await within(timeout + READING_MS, readiness);
      if (waiting === this.#waiting || pages === LIMITS.redirects) return cutShort;
    }
  }

  allowsRequest({ url }: PausedRequest): Promise<boolean> {
    this.#waitingSince ??= Date.now();
    this.#waiting = this.#awaitTurn(url).finally(() => {
      this.#waitedMs += Date.now() - (this.#waitingSince ?? Date.now());
      this.#waitingSince = undefined;
    });
    return this.#waiting;
  }

  allowsResponse({ url, method }: PausedRequest, status: number, headers: HeaderMap): boolean {
    const { maxSize } = this.rules;
    this.#isAnswered = true;
    if (redirectTarget({ url, status, headers })) return true;
    this.status = status;
    if (Number(headers['content-length']) > maxSize && isPage(headers)) {
      this.#fail(url, skipReasonFor(overSize(maxSize)));
      return false;
    }
    if (status >= 400) this.#fail(url, { reason: 'http-error', message: `HTTP ${status}` });
    if (isPage(headers) || status >= 400 || status === 204) return true;
    if (method === 'GET') this.files.push(url);
    else this.#fail(url, { reason: 'blank', message: 'it answered the form with a file, which cannot be saved' });
    return false;
  }

  async #awaitTurn(url: string): Promise<boolean> {
    const { permits } = this.rules;
    this.fault = undefined;
    const refusal = await permits.check(url);
    if (refusal) this.#fail(url, refusal);
    else {
      await permits.turn(url);
      this.requested.push(url);
      this.#isAnswered = false;
    }
    return !refusal;
  }

  /** Once the page has been answered, a document that fails is a frame's. */
  readonly #onFailed = ({
    type,
    errorText,
    canceled,
  }: {
    type: string;
    errorText: string;
    canceled?: boolean;
  }): void => {
    const url = this.requested.at(-1);
    if (type === 'Document' && !canceled && url && !this.#isAnswered)
      this.#fail(url, this.rules.launcher.skipReasonFor(errorText, url));
  };

  #fail(url: string, { reason, message }: SkipReason): void {
    this.fault ??= { reason, message: `${url}: ${message}` };
  }
}
