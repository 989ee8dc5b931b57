/** Sends requests with undici, directly or through the proxy whose turn it is. */
import type { Socket } from 'node:net';
import { Agent, type Dispatcher } from 'undici';
import type { HeaderMap } from '../model.js';
import type { Connector } from './connector.js';
import { codeOf } from './errors.js';
import { ProxyError } from './proxy/rotation.js';
import { targetOf } from './proxy/settings.js';
import { credentialsError, forwards, proxyHeaders } from './proxy/tunnel.js';

export interface HttpRequest {
  readonly url: URL;
  readonly headers: HeaderMap;
  readonly signal: AbortSignal;
  /** Called as the request goes out on its connection. */
  readonly onSent?: () => void;
}

const CLOSED_CODES = ['UND_ERR_SOCKET', 'ECONNRESET', 'EPIPE'];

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

export class Transport {
  /** By proxy, so that a kept connection serves only that proxy's turns. */
  readonly #agents = new Map<string | undefined, Agent>();

  constructor(private readonly connector: Connector) {}

  send(request: HttpRequest): Promise<Dispatcher.ResponseData> {
    const { url } = request;
    const target = targetOf(url);
    return this.connector.proxies.use(target, (proxy) =>
      forwards(proxy, target) ? this.#forward(request, proxy) : this.#send(request, url.pathname + url.search, proxy),
    );
  }

  async close(): Promise<void> {
    await Promise.all([...this.#agents.values()].map((agent) => agent.destroy()));
  }

  async #forward(request: HttpRequest, proxy: URL): Promise<Dispatcher.ResponseData> {
    const { origin, pathname, search } = request.url;
    const headers = { ...request.headers, ...proxyHeaders(proxy) };
    const response = await this.#send({ ...request, headers }, origin + pathname + search, proxy).catch((error) => {
      throw CLOSED_CODES.includes(codeOf(error)) ? new ProxyError(proxy, 'closed the connection') : error;
    });
    if (response.statusCode !== 407) return response;
    response.body.destroy();
    throw credentialsError(proxy);
  }

  async #send(
    { url, headers, signal, onSent }: HttpRequest,
    path: string,
    proxy?: URL,
  ): Promise<Dispatcher.ResponseData> {
    const agent = this.#agentFor(proxy);
    const dispatcher = onSent ? agent.compose(notifyingWhenSent(onSent)) : agent;
    const response = await dispatcher.request({ method: 'GET', origin: url.origin, path, headers, signal });
    // Destroying an unread body raises an error that nobody awaits.
    response.body.on('error', () => {});
    return response;
  }

  #agentFor(proxy?: URL): Agent {
    const agent =
      this.#agents.get(proxy?.href) ??
      new Agent({
        headersTimeout: 0,
        bodyTimeout: 0,
        maxHeaderSize: 256 * 1024,
        connect: ({ protocol, host }, answer): void => {
          this.#connect(new URL(`${protocol}//${host}`), proxy).then(
            (socket) => answer(null, socket),
            (error: Error) => answer(error, null),
          );
        },
      });
    this.#agents.set(proxy?.href, agent);
    return agent;
  }

  #connect(origin: URL, proxy?: URL): Promise<Socket> {
    const target = targetOf(origin);
    const open = (): Promise<Socket> => this.connector.open(target, proxy);
    return target.scheme === 'https' ? this.connector.tls.connect(open, target.host) : open();
  }
}
