/** Intercepts a tab's requests, so that it loads no page but the one being visited. */
import type { CDPSession } from 'playwright';
import { matchesAny } from '../../config/rules.js';
import { causeOf } from '../../errors.js';
import { correctedHeaders } from '../../extract/file-type.js';
import { mediaType } from '../../extract/parse.js';
import type { Capture, HeaderMap } from '../../model.js';
import { checkLength } from '../../net/content-coding.js';
import { overSize, readBody, redirectTarget, skipReasonFor } from '../../net/http-client.js';
import { headersFor, type Identity } from '../../net/identity.js';
import { hasSeveralProxies } from '../../net/proxy/settings.js';
import { withoutFragment } from '../../urls/normalise.js';
import { headersOf, withHeaders } from '../browser/cdp-headers.js';
import { followsMove } from '../http/error-page-moves.js';
import { isPage } from '../http/load.js';
import type { Download } from '../http/read.js';
import type { Navigation } from './navigation.js';
import { declaredWrite, type PausedRequest } from './paused-request.js';

interface Paused {
  readonly requestId: string;
  readonly networkId?: string;
  readonly frameId: string;
  readonly resourceType: string;
  readonly request: PausedRequest;
  readonly responseErrorReason?: string;
  readonly responseStatusCode?: number;
  readonly responseHeaders?: readonly { name: string; value: string }[];
}

/** Decides on every request of a page while it is explored. */
export interface RequestFilter {
  allows(request: PausedRequest, resourceType: string): boolean;
  /** An answer has set cookies. */
  onCookies?(url: string, setCookie: string): void;
  /** The page tried to leave for this address, and was kept from it. */
  onLeaving(request: PausedRequest): void;
}

/** Decides where the main frame may go while the user's steps, handler or sign-in lead it. */
export interface NavigationGate {
  allowsRequest(request: PausedRequest): Promise<boolean>;
  allowsResponse(request: PausedRequest, status: number, headers: HeaderMap): boolean;
}

interface InterceptorOptions {
  readonly identity: Identity;
  readonly maxSize: number;
  readonly allowUnsafe: boolean;
  readonly block: readonly string[];
  readonly snapshots: { readonly needsFullLoads: boolean };
}

/** A page may reload itself, as after setting a cookie. One that goes on doing so is read as it stands. */
const MAX_PAGE_REQUESTS = 3;
const fetchedBy = 'browser';

/** Chromium and Node escape a few characters of a URL differently. */
const isSameDocument = (a: string, b: string): boolean => unescape(withoutFragment(a)) === unescape(withoutFragment(b));

export class RequestInterceptor {
  navigation?: Navigation;
  /** Stands in for `navigation` while it is set. */
  gate?: NavigationGate;
  #filter?: RequestFilter;
  /** The address of each request that the filter has seen, by the network's id. */
  readonly #filtered = new Map<string, string>();

  constructor(
    private readonly cdp: CDPSession,
    private readonly mainFrame: string,
    private readonly settings: InterceptorOptions,
    private readonly warn: (message: string) => void,
  ) {
    cdp.on('Fetch.requestPaused', (paused) => void this.#decide(paused).catch(() => {}));
    // A paused response has been stripped of its cookies, which only this event gives.
    cdp.on('Network.responseReceivedExtraInfo', ({ requestId, headers }) => {
      const url = this.#filtered.get(requestId);
      const setCookie = url && Object.entries(headers).find(([name]) => /^set-cookie$/i.test(name))?.[1];
      if (setCookie) this.#filter?.onCookies?.(url, setCookie);
    });
    cdp.on('Network.loadingFailed', ({ requestId, errorText, canceled }) => {
      if (!canceled) this.#onLoadingFailed(requestId, errorText);
    });
  }

  get isWatched(): boolean {
    return this.#filter !== undefined;
  }

  /** Without a filter or `--block`, only documents, media, what scripts send and requests for the user's headers are paused. */
  async open(filter?: RequestFilter): Promise<void> {
    this.#filter = filter;
    this.#filtered.clear();
    const hosts = Object.keys(this.settings.identity.headersByOrigin).map((origin) => new URL(origin).host);
    const some = (['Document', 'Fetch', 'XHR', 'Ping', 'Media'] as const).map((resourceType) => ({ resourceType }));
    const requests =
      filter || this.settings.block.length
        ? [{}]
        : [...some, ...hosts.map((host) => ({ urlPattern: `http*://${host}/*` }))];
    await this.cdp.send('Fetch.enable', {
      patterns: [...requests, { resourceType: 'Document', requestStage: 'Response' }],
    });
  }

  async #decide(paused: Paused): Promise<unknown> {
    const { requestId, request } = paused;
    const isMain = paused.resourceType === 'Document' && paused.frameId === this.mainFrame;
    const isResponse = paused.responseStatusCode !== undefined || paused.responseErrorReason !== undefined;
    if (this.#filter && !isMain && paused.networkId) this.#filtered.set(paused.networkId, request.url);
    const isAllowed = isResponse
      ? !isMain || (await this.#onPageResponse(paused))
      : isMain
        ? await (this.gate?.allowsRequest(request) ?? this.#onPageRequest(paused))
        : this.#allows(paused);
    if (isAllowed === 'fulfilled') return undefined;
    if (!isAllowed) return this.cdp.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' });
    if (isMain && !isResponse && this.navigation?.handed) return this.#handOver(requestId, this.navigation);
    const added = isResponse ? undefined : this.#addedHeaders(request, isMain);
    const headers = added && withHeaders(request.headers, added);
    await this.cdp.send('Fetch.continueRequest', { requestId, headers }).catch((error: unknown) => {
      // A request whose headers the browser refuses would stay paused.
      if (headers) this.warn(`The browser did not send ${request.url}: ${causeOf(error)}`);
      return this.cdp.send('Fetch.failRequest', { requestId, errorReason: 'Failed' });
    });
    return isMain && !isResponse && this.navigation?.started();
  }

  async #handOver(requestId: string, navigation: Navigation): Promise<void> {
    const { status, headers: sent, body, latencyMs } = navigation.handed as Download;
    const { 'content-encoding': _coding, 'content-length': _length, ...headers } = sent;
    Object.assign(navigation, { handed: undefined, answer: { status, headers }, latencyMs });
    navigation.started();
    if (this.#filter) await this.open();
    const responseHeaders = Object.entries(headers).flatMap(([name, values]) =>
      values.split('\n').map((value) => ({ name, value })),
    );
    const response = { responseCode: status, responseHeaders, body: Buffer.from(body).toString('base64') };
    await this.cdp.send('Fetch.fulfillRequest', { requestId, ...response });
  }

  #addedHeaders({ url }: PausedRequest, isMain: boolean): HeaderMap | undefined {
    const { identity } = this.settings;
    const own = headersFor(identity, new URL(url));
    // A connection belongs to one proxy, so the next page must open another.
    return isMain && hasSeveralProxies(identity.proxy) ? { ...own, connection: 'close' } : own;
  }

  /** The browser would show the part of a page that came before its download broke off. */
  #onLoadingFailed(requestId: string, errorText: string): void {
    const { navigation } = this;
    const status = navigation?.answer?.status;
    if (requestId !== navigation?.requestId || !status || status >= 300 || navigation.isClosed) return;
    navigation.end({ kind: 'failure', fetchedBy, reason: 'network', message: `the download broke off: ${errorText}` });
  }

  #allows({ request, resourceType }: Paused): boolean {
    if (resourceType === 'Media' && !this.settings.snapshots.needsFullLoads) return false;
    const isPrefetch = Object.entries(request.headers).some(
      ([name, value]) => /-prefetch$/i.test(name) || (/(^|-)purpose$/i.test(name) && value.includes('prefetch')),
    );
    if (isPrefetch || matchesAny(this.settings.block, request.url)) return false;
    if (this.#filter) return this.#filter.allows(request, resourceType);
    // The user's own steps, handler and sign-in may write.
    const write = this.gate || this.settings.allowUnsafe ? undefined : declaredWrite(request);
    if (write) this.warn(`Dowser held back a write, which --allow-unsafe sends: ${write} ${request.url}`);
    return !write;
  }

  #onPageRequest({ request, networkId }: Paused): boolean {
    const { navigation } = this;
    const url = request.url + (request.urlFragment ?? '');
    if (!navigation || navigation.isClosed || navigation.isEnding) {
      this.#filter?.onLeaving({ ...request, url });
      return false;
    }
    if (navigation.isInApp) navigation.end({ kind: 'needs-browser', fetchedBy: 'in-app' });
    if (request.method !== 'GET' || navigation.isInApp) return false;
    if (isSameDocument(url, navigation.url)) {
      if (++navigation.requests > MAX_PAGE_REQUESTS) return false;
      navigation.requestId = networkId;
      navigation.sentAt = Date.now();
      return true;
    }
    // With no answer yet, this is the tab's previous page on its way out.
    if (navigation.answer && !navigation.mayOnlyReload && followsMove(navigation.answer.status, navigation.url, url))
      navigation.end({ kind: 'redirect', fetchedBy, url: navigation.url, ...navigation.answer, to: url });
    return false;
  }

  async #onPageResponse(paused: Paused): Promise<boolean | 'fulfilled'> {
    const { navigation } = this;
    const status = paused.responseStatusCode;
    if (!navigation || status === undefined) return true;
    const headers = headersOf(paused);
    if (this.gate) {
      const isAllowed = this.gate.allowsResponse(paused.request, status, headers);
      if (isAllowed && this.#filter) await this.open();
      return isAllowed;
    }
    const { url } = navigation;
    navigation.answer = { status, headers };
    navigation.latencyMs = Date.now() - navigation.sentAt;
    const to = redirectTarget({ url, status, headers });
    const failure = (error: unknown): Capture => ({ kind: 'failure', fetchedBy, ...skipReasonFor(error) });
    if (to) navigation.end({ kind: 'redirect', fetchedBy, url, status, headers, to });
    else if (Number(headers['content-length']) > this.settings.maxSize)
      navigation.end(failure(overSize(this.settings.maxSize)));
    else if (status === 204 || status === 205)
      navigation.end({ kind: 'failure', fetchedBy, reason: 'blank', message: `HTTP ${status}: no content` });
    else if (isPage(headers) && !mediaType(headers['content-type']) && status < 300)
      return this.#onUntyped(paused, navigation, { status, headers }).catch((error: unknown) => {
        navigation.end(failure(error));
        return false;
      });
    else if (isPage(headers) || (status >= 400 && /^text\/plain|json/.test(headers['content-type'] ?? ''))) {
      // The explored page's requests are filtered until the next page replaces it.
      if (this.#filter) await this.open();
      return true;
    } else {
      const reading = readBody(this.#body(paused.requestId), this.settings.maxSize);
      navigation.end(
        reading.then((body): Capture => ({ kind: 'file', fetchedBy, url, status, headers, body }), failure),
      );
      await navigation.ended;
    }
    return false;
  }

  /** With no type, only the body tells a page from a file. A page is then given to the browser from here. */
  async #onUntyped(
    { requestId, responseHeaders = [] }: Paused,
    navigation: Navigation,
    { status, headers }: NonNullable<Navigation['answer']>,
  ): Promise<false | 'fulfilled'> {
    const body = await readBody(this.#body(requestId), this.settings.maxSize);
    const corrected = correctedHeaders(headers, body);
    if (!corrected) checkLength(headers, body);
    if (corrected) {
      navigation.end({ kind: 'file', fetchedBy, url: navigation.url, status, headers: corrected, body });
      return false;
    }
    if (this.#filter) await this.open();
    const response = { responseCode: status, responseHeaders: [...responseHeaders], body: body.toString('base64') };
    await this.cdp.send('Fetch.fulfillRequest', { requestId, ...response });
    return 'fulfilled';
  }

  async *#body(requestId: string): AsyncGenerator<Uint8Array> {
    const { stream: handle } = await this.cdp.send('Fetch.takeResponseBodyAsStream', { requestId });
    try {
      for (let isLast = false; !isLast; ) {
        const { data, base64Encoded, eof } = await this.cdp.send('IO.read', { handle, size: 1 << 20 });
        isLast = eof;
        yield Buffer.from(data, base64Encoded ? 'base64' : 'utf8');
      }
    } finally {
      await this.cdp.send('IO.close', { handle }).catch(() => {});
    }
  }
}
