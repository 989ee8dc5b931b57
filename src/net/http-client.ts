/** Plain HTTP with the crawl's identity, behind the address guard. */
import type { Readable } from 'node:stream';
import bytes from 'bytes';
import { LRUCache } from 'lru-cache';
import { causeOf } from '../errors.js';
import { TooLargeError } from '../limits.js';
import type { HeaderMap, SkipReason } from '../model.js';
import { PrivateAddressError, type Resolver } from './address-guard.js';
import { Connector } from './connector.js';
import { ACCEPT_ENCODING, decoded } from './content-coding.js';
import { bytesOfCookie, Cookies, textOfCookie, type VisitCookies } from './cookies.js';
import { browserMayRead, certificateHint, codeOf, isBadHead } from './errors.js';
import { headersFor, type Identity } from './identity.js';
import { type HttpRequest, Transport } from './transport.js';

export interface HttpResponse {
  readonly url: string;
  readonly status: number;
  readonly headers: HeaderMap;
  /** Decompressed. The caller reads it to its end or destroys it. */
  readonly body: Readable;
}

/** Makes the requests whose responses Node cannot read and a browser may. It adds the usual headers itself. */
export interface Fallback {
  get(request: HttpRequest): Promise<HttpResponse>;
  close(): Promise<void>;
}

const REDIRECT_STATUSES = [301, 302, 303, 307, 308];
/** RFC 9309 asks for at least five. */
const MAX_REDIRECTS = 5;
const CERTIFICATE = { ms: 10_000, bytes: 64 * 1024 };

export class HttpClient {
  readonly connector: Connector;
  readonly cookies: Cookies;
  readonly #transport: Transport;
  readonly #originsForFallback = new LRUCache<string, true>({ max: 10_000 });
  #fallback?: Promise<Fallback>;

  constructor(
    readonly identity: Identity,
    resolver?: Resolver,
    private readonly openFallback?: (client: HttpClient) => Promise<Fallback>,
  ) {
    const download = async (url: string): Promise<Buffer> =>
      readBody((await this.get(url, AbortSignal.timeout(CERTIFICATE.ms))).body, CERTIFICATE.bytes);
    this.connector = new Connector(identity, download, resolver);
    this.cookies = new Cookies(identity.session?.cookies);
    this.#transport = new Transport(this.connector);
  }

  /** One request: a redirect is returned, not followed. `onSent` is called as it goes out on its connection. */
  async get(
    href: string,
    signal: AbortSignal,
    extraHeaders: HeaderMap = {},
    onSent?: () => void,
    ownCookies?: VisitCookies,
  ): Promise<HttpResponse> {
    const url = new URL(href);
    this.connector.guard.checkLiteral(url.hostname);
    const request = { url, signal, onSent, headers: { ...headersFor(this.identity, url), ...extraHeaders } };
    if (this.#fallback && this.#originsForFallback.has(url.origin)) return (await this.#fallback).get(request);
    try {
      return await this.#send(request, ownCookies);
    } catch (error) {
      if (!this.openFallback || !browserMayRead(error)) throw error;
      this.#fallback ??= this.openFallback(this);
      const response = await (await this.#fallback).get(request).catch((second: unknown) => {
        const first = isBadHead(error) ? "the response's headers are not valid HTTP" : skipReasonFor(error).message;
        throw signal.aborted ? second : new Error(`${first} (in a browser: ${causeOf(second)})`);
      });
      this.#originsForFallback.set(url.origin, true);
      return response;
    }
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

  async close(): Promise<void> {
    await Promise.all([this.#transport.close(), this.#fallback?.then((fallback) => fallback.close())]);
    this.connector.close();
  }

  async #send(request: HttpRequest, ownCookies?: VisitCookies): Promise<HttpResponse> {
    const { href } = request.url;
    const cookie = this.cookies.headerFor(href, ownCookies);
    const response = await this.#transport.send({
      ...request,
      headers: {
        'user-agent': this.identity.userAgent,
        accept: 'text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8',
        'accept-language': this.identity.locale,
        'accept-encoding': ACCEPT_ENCODING,
        ...(cookie && { cookie: bytesOfCookie(cookie) }),
        ...request.headers,
      },
    });
    this.cookies.accept(href, [response.headers['set-cookie'] ?? []].flat().map(textOfCookie), ownCookies);
    const headers: Record<string, string> = {};
    // Header bytes arrive as Latin-1. Browsers keep those of a Location, whatever their encoding.
    for (const [name, value] of Object.entries(response.headers)) {
      const text = [value].flat().join('\n');
      headers[name] =
        name === 'location' ? text.replace(/[\x80-\xff]/g, escape) : Buffer.from(text, 'latin1').toString();
    }
    return { url: href, status: response.statusCode, headers, body: decoded(response.body, headers) };
  }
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
  const hint = certificateHint(codeOf(error));
  return { reason: 'network', message: hint ? `${message}; ${hint}` : message };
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
