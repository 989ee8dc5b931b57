/** A tab's requests, and which of them a page is worth waiting for. */
import type { CDPSession } from 'playwright';
import type { Diagnostics, LostRequest } from '../../model.js';
import { isRetryableStatus } from '../../net/retries.js';
import { isSameSite } from '../../urls/scope.js';
import type { Launcher } from '../browser/launcher.js';

/** How long a request is awaited on a page that looks finished without it. A long poll or a stalled tracker costs this once. */
const PATIENCE_MS = 10_000;
/** For another site's scripts and frames, and for a body that has stopped arriving. */
const SHORT_PATIENCE_MS = 3000;
/** For an address that has stalled before and has never been seen to finish. */
const LEAST_PATIENCE_MS = 500;
/** A URL, or a path, asked for this often while the page has not grown is being polled. */
const POLLS = { url: 2, path: 8 };
const UNAWAITED =
  /^(Image|Media|Font|EventSource|WebSocket|Ping|Prefetch|Manifest|CSPViolationReport|Preflight|TextTrack)$/;
const SEEN_BY_VISITORS = /^(Image|Media|Font)$/;
const DATA = /^(XHR|Fetch|EventSource)$/;
const MOST_REMEMBERED = 2000;
const MOST_FAILURES = 50;

interface Pending {
  readonly url: string;
  readonly path: string;
  readonly isAwaited: boolean;
  /** False for a worker's script, whose end is not reported here. */
  readonly isOurs: boolean;
  readonly isForeignExtra: boolean;
  readonly since: number;
  lastDataAt?: number;
  bytes: number;
}

/** What all tabs share. */
export interface SharedTraffic {
  /** Whether each path has been seen to finish (true) or only to stall (false). */
  readonly history: Map<string, boolean>;
  readonly network: Pick<Launcher, 'causeOf' | 'trackers'>;
}

export class Traffic {
  /** Grows whenever a request that the page is waiting for starts or ends. */
  epoch = 0;
  /** How many requests for data have been answered. */
  dataAnswers = 0;
  /** A request to the page's own host, for data or a script, has failed. */
  hasFailedData = false;
  failures: Diagnostics['failedRequests'][number][] = [];
  /** The hosts of adverts and analytics that the page was not let reach. */
  readonly blockedHosts = new Set<string>();
  readonly #pending = new Map<string, Pending>();
  readonly #finished = new Map<string, number>();
  /** By address. One that the page has asked for again with success is no longer here. */
  readonly #lost = new Map<string, LostRequest>();
  #host = '';
  #pageUrl = '';
  #wake = (): void => {};

  constructor(
    cdp: CDPSession,
    private readonly shared: SharedTraffic,
    onBytes: (requestId: string, bytes: number) => void,
  ) {
    cdp.on('Network.requestWillBeSent', ({ requestId, request, type = 'Other', loaderId }) => {
      // A worker's script is announced here, but ends in the worker's own session.
      this.#begin(requestId, request.url, type, loaderId !== '');
    });
    cdp.on('Network.responseReceived', ({ requestId, response, type }) => {
      const request = this.#pending.get(requestId);
      if (!request) return;
      request.lastDataAt = Date.now();
      if (request.isAwaited && DATA.test(type)) this.dataAnswers++;
      if (response.status >= 400) this.#noteFailure(request.url, `HTTP ${response.status}`, response.status);
      const { status } = response;
      const retryAfter = response.headers['retry-after'] ?? response.headers['Retry-After'];
      if (!isRetryableStatus(status)) this.#lost.delete(request.url);
      else this.#noteLost(request, type, { error: `HTTP ${status}`, status, retryAfter });
      if (response.mimeType === 'text/event-stream') this.#pending.set(requestId, { ...request, isForeignExtra: true });
      this.#wake();
    });
    cdp.on('Network.dataReceived', ({ requestId, dataLength }) => {
      const request = this.#pending.get(requestId);
      if (!request) return;
      request.lastDataAt = Date.now();
      request.bytes += dataLength;
      onBytes(requestId, request.bytes);
    });
    cdp.on('Network.loadingFinished', ({ requestId }) => this.#end(requestId));
    cdp.on('Network.loadingFailed', ({ requestId, type, errorText, canceled, blockedReason, corsErrorStatus }) => {
      const host = URL.parse(this.#pending.get(requestId)?.url ?? '')?.hostname ?? '';
      const isTracker = shared.network.trackers?.refuses(host);
      if (isTracker && this.blockedHosts.size < MOST_FAILURES) this.blockedHosts.add(host);
      const request = canceled || isTracker ? undefined : this.#pending.get(requestId);
      const error = errorText ? shared.network.causeOf(errorText, request?.url ?? '') : `blocked (${blockedReason})`;
      // What the browser itself refuses would be refused again.
      if (request && !blockedReason && !corsErrorStatus) this.#noteLost(request, type, { error });
      if (request?.isAwaited) this.#noteFailure(request.url, error);
      else if (request && SEEN_BY_VISITORS.test(type)) this.#listFailure(request.url, error);
      this.#end(requestId);
    });
  }

  /** The first of the page's own requests, for data or a script, that met an error which may pass. */
  get lost(): LostRequest | undefined {
    return this.#lost.values().next().value;
  }

  /** No request is under way, whether awaited or not. */
  get isIdle(): boolean {
    return ![...this.#pending.values()].some(({ isOurs }) => isOurs);
  }

  /** Forgets the previous page. */
  begin(pageUrl: string): void {
    this.#host = new URL(pageUrl).hostname;
    this.#pageUrl = pageUrl;
    this.#finished.clear();
    this.#lost.clear();
    this.blockedHosts.clear();
    this.failures = [];
    this.hasFailedData = false;
  }

  /** A new document has replaced the old, whose requests will never be reported as ended. */
  keepOnly(requestId: string): void {
    for (const id of this.#pending.keys()) if (id !== requestId) this.#pending.delete(id);
    this.epoch++;
    this.#wake();
  }

  /** The page has grown, so what it asks for next may matter again. */
  noteProgress(): void {
    this.#finished.clear();
  }

  /** The request that is awaited longest, and until when. `isUnfinished` says that the page looks as if it needs it. */
  awaited(isUnfinished: boolean): { url: string; until: number } | undefined {
    let longest: { url: string; until: number } | undefined;
    for (const request of this.#pending.values()) {
      const until = request.isAwaited ? this.#awaitedUntil(request, isUnfinished) : 0;
      if (until > (longest?.until ?? Date.now())) longest = { url: request.url, until };
    }
    return longest;
  }

  /** Stops waiting for what is still pending, and names one such request. */
  giveUp(): string | undefined {
    const stalled = [...this.#pending].filter(([, { isAwaited }]) => isAwaited);
    for (const [id, request] of stalled) {
      this.#pending.set(id, { ...request, isAwaited: false });
      if (!this.shared.history.has(request.path)) this.#remember(request.path, false);
    }
    return stalled.find(([, { lastDataAt, bytes }]) => !lastDataAt || bytes)?.[1].url;
  }

  /** Resolves at the next change, or after `ms`. */
  changed(ms: number): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, ms);
      this.#wake = (): void => {
        clearTimeout(timer);
        resolve();
      };
    });
  }

  #awaitedUntil({ since, path, lastDataAt, isForeignExtra }: Pending, isUnfinished: boolean): number {
    const hasStalledBefore = this.shared.history.get(path) === false;
    if (isUnfinished && !hasStalledBefore && !lastDataAt) return Number.POSITIVE_INFINITY;
    if (isUnfinished) return (hasStalledBefore ? since : (lastDataAt ?? since)) + PATIENCE_MS;
    const patience = hasStalledBefore ? LEAST_PATIENCE_MS : isForeignExtra ? SHORT_PATIENCE_MS : PATIENCE_MS;
    return Math.min(since + patience, (lastDataAt ?? Number.POSITIVE_INFINITY) + SHORT_PATIENCE_MS);
  }

  #begin(requestId: string, url: string, type: string, isOurs: boolean): void {
    if (!url.startsWith('http')) return;
    const path = url.split('?', 1)[0] ?? url;
    const isPoll = (this.#finished.get(url) ?? 0) >= POLLS.url || (this.#finished.get(`${path}?*`) ?? 0) >= POLLS.path;
    const isAwaited = isOurs && !UNAWAITED.test(type) && !isPoll;
    const isForeignExtra = !DATA.test(type) && !this.#isOwn(url);
    this.#pending.set(requestId, {
      url,
      path,
      isAwaited,
      isOurs,
      isForeignExtra,
      since: Date.now(),
      bytes: 0,
    });
    if (isAwaited) this.epoch++;
  }

  #end(requestId: string): void {
    const request = this.#pending.get(requestId);
    if (!request) return;
    this.#pending.delete(requestId);
    if (request.lastDataAt) this.#remember(request.path, true);
    for (const key of [request.url, `${request.path}?*`]) this.#finished.set(key, (this.#finished.get(key) ?? 0) + 1);
    if (request.isAwaited) this.epoch++;
    this.#wake();
  }

  #remember(path: string, finishes: boolean): void {
    this.shared.history.delete(path);
    this.shared.history.set(path, finishes);
    if (this.shared.history.size > MOST_REMEMBERED)
      this.shared.history.delete(this.shared.history.keys().next().value as string);
  }

  #isOwn(url: string): boolean {
    return URL.parse(url)?.hostname === this.#host;
  }

  #noteLost({ url, isAwaited }: Pending, type: string, fault: Omit<LostRequest, 'url'>): void {
    const mayDrawContent = isAwaited && (DATA.test(type) || type === 'Script') && isSameSite(url, this.#pageUrl);
    if (mayDrawContent && this.#lost.size < MOST_FAILURES) this.#lost.set(url, { url: url.slice(0, 500), ...fault });
  }

  #noteFailure(url: string, error: string, status?: number): void {
    if (url.endsWith('/favicon.ico')) return;
    // A "not found" is an answer, which a full load would get too.
    this.hasFailedData ||= this.#isOwn(url) && status !== 404;
    this.#listFailure(url, error, status);
  }

  #listFailure(url: string, error: string, status?: number): void {
    if (this.failures.length < MOST_FAILURES)
      this.failures.push({ url: url.slice(0, 500), error, ...(status && { status }) });
  }
}
