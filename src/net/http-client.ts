/** Plain HTTP with the crawl's identity, behind the address guard. */
import { pipeline, type Readable } from 'node:stream';
import { constants, createBrotliDecompress, createUnzip } from 'node:zlib';
import bytes from 'bytes';
import { Agent, type Dispatcher, ProxyAgent, request } from 'undici';
import { causeOf } from '../errors.js';
import { TooLargeError } from '../limits.js';
import type { HeaderMap, SkipReason } from '../model.js';
import { AddressGuard, PrivateAddressError, type Resolver } from './address-guard.js';
import { Cookies } from './cookies.js';
import { headersFor, type Identity } from './identity.js';

export interface HttpResponse {
  readonly url: string;
  readonly status: number;
  readonly headers: HeaderMap;
  /** Decompressed. The caller reads it to its end or destroys it. */
  readonly body: Readable;
}

const REDIRECT_STATUSES = [301, 302, 303, 307, 308];
/** RFC 9309 asks for at least five. */
const MAX_REDIRECTS = 5;

export class HttpClient {
  readonly guard: AddressGuard;
  readonly cookies: Cookies;
  readonly #dispatcher: Dispatcher;

  constructor(
    readonly identity: Identity,
    resolver?: Resolver,
  ) {
    this.guard = new AddressGuard(identity.addressKinds, resolver);
    this.cookies = new Cookies(identity.session?.cookies);
    const untimed = { headersTimeout: 0, bodyTimeout: 0, maxHeaderSize: 256 * 1024 };
    this.#dispatcher = identity.proxy
      ? new ProxyAgent({ ...untimed, uri: identity.proxy, proxyTunnel: false })
      : new Agent({ ...untimed, autoSelectFamily: true, connect: { lookup: this.guard.lookup } });
  }

  /** One request: a redirect is returned, not followed. `onSent` is called as it goes out on its connection. */
  async get(
    href: string,
    signal: AbortSignal,
    extraHeaders: HeaderMap = {},
    onSent?: () => void,
  ): Promise<HttpResponse> {
    const url = new URL(href);
    this.guard.checkLiteral(url.hostname);
    const cookie = this.cookies.headerFor(href);
    const response = await request(url, {
      dispatcher: onSent ? this.#dispatcher.compose(notifyingWhenSent(onSent)) : this.#dispatcher,
      signal,
      headers: {
        'user-agent': this.identity.userAgent,
        accept: 'text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8',
        'accept-language': this.identity.locale,
        'accept-encoding': 'gzip, br',
        ...(cookie && { cookie }),
        ...headersFor(this.identity, url),
        ...extraHeaders,
      },
    });
    this.cookies.accept(href, [response.headers['set-cookie'] ?? []].flat());
    const headers: Record<string, string> = {};
    // Header bytes arrive as Latin-1, and browsers read a Location as UTF-8.
    for (const [name, value] of Object.entries(response.headers)) {
      headers[name] = Buffer.from([value].flat().join('\n'), 'latin1').toString();
    }
    // Destroying an unread body raises an error that nobody awaits.
    response.body.on('error', () => {});
    return { url: href, status: response.statusCode, headers, body: decompressed(response.body, headers) };
  }

  /** A request for a file that is not a page of the crawl, such as robots.txt, with its redirects followed. */
  async follow(href: string, signal: AbortSignal): Promise<HttpResponse> {
    let response = await this.get(href, signal);
    for (let hops = 0; hops < MAX_REDIRECTS; hops++) {
      const next = redirectTarget(response);
      if (!next || !/^https?:/.test(next)) break;
      response.body.destroy();
      response = await this.get(next, signal);
    }
    return response;
  }

  close(): Promise<void> {
    return this.#dispatcher.destroy();
  }
}

const notifyingWhenSent =
  (onSent: () => void): Dispatcher.DispatcherComposeInterceptor =>
  (dispatch) =>
  (options, handler) => {
    const { onRequestStart } = handler;
    handler.onRequestStart = (...args): void => {
      onRequestStart?.apply(handler, args);
      onSent();
    };
    return dispatch(options, handler);
  };

function decompressed(body: Readable, headers: HeaderMap): Readable {
  const coding = headers['content-encoding']?.trim().toLowerCase() ?? '';
  if (coding === 'br')
    return pipeline(body, createBrotliDecompress({ finishFlush: constants.BROTLI_OPERATION_FLUSH }), () => {});
  if (/^(x-)?gzip$|^deflate$/.test(coding))
    return pipeline(body, createUnzip({ finishFlush: constants.Z_SYNC_FLUSH }), () => {});
  return body;
}

/** Where a response redirects to. As in a browser, the fragment carries over unless the target has its own. */
export function redirectTarget({ url, status, headers }: Omit<HttpResponse, 'body'>): string | undefined {
  const location = REDIRECT_STATUSES.includes(status) ? headers.location?.split('\n')[0] : undefined;
  const target = location === undefined ? null : URL.parse(location, url);
  if (target && !target.hash) target.hash = new URL(url).hash;
  return target?.href;
}

export const overSize = (maxBytes: number): TooLargeError =>
  new TooLargeError(`it is larger than --max-size ${bytes(maxBytes)}`);

/** The whole of a body, or a TooLargeError as soon as it passes `maxBytes`. */
export async function readBody(body: AsyncIterable<Uint8Array>, maxBytes: number): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let length = 0;
  for await (const chunk of body) {
    length += chunk.length;
    if (length > maxBytes) throw overSize(maxBytes);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** The reason and message for an error from a request. */
export function skipReasonFor(error: unknown): SkipReason {
  const message = causeOf(error);
  if (error instanceof PrivateAddressError) return { reason: 'private-address', message };
  if (error instanceof TooLargeError) return { reason: 'too-large', message };
  if (error instanceof Error && error.name === 'TimeoutError')
    return { reason: 'timeout', message: 'the server did not answer in time' };
  return { reason: 'network', message };
}

/** Runs `work` with a signal that aborts after `ms`, or when `outer` does. */
export async function withTimeout<T>(
  ms: number,
  outer: AbortSignal,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  outer.throwIfAborted();
  const controller = new AbortController();
  const abort = (): void => controller.abort(outer.reason);
  const timer = setTimeout(() => controller.abort(new DOMException('timed out', 'TimeoutError')), ms);
  outer.addEventListener('abort', abort);
  try {
    return await work(controller.signal);
  } finally {
    clearTimeout(timer);
    outer.removeEventListener('abort', abort);
  }
}
