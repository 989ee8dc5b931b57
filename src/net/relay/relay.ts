/**
 * The proxy on loopback through which the browser makes its connections, WebSockets and workers included. That gives it
 * the address guard, the proxies and the authorities of plain HTTP, and it resolves no name by itself.
 * Other users of the machine can reach loopback too, so each of its two ways in has a lock.
 */
import { once } from 'node:events';
import { createServer as createHttpServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { type AddressInfo, createServer, type Server, type Socket } from 'node:net';
import { LRUCache } from 'lru-cache';
import type { Connector } from '../connector.js';
import { basicAuthorization } from '../identity.js';
import { canTellPeers, isFromOwner } from '../peer.js';
import { type Target, targetOf } from '../proxy/settings.js';
import { isSameSecret, newToken } from '../token.js';
import type { Trackers } from '../trackers.js';
import { forward } from './forward.js';
import { readBytes, readSocksRequest, SOCKS_CONNECTED, SOCKS_FAILED } from './socks.js';
import type { TlsBridge } from './tls-bridge.js';

/** The one address at which the relay asks for its password. It answers there itself. */
export const SIGN_IN_URL = 'http://relay.invalid/';

const TLS_HANDSHAKE = 0x16;

/** How a protocol tells the client whether its tunnel is open. */
type Replies = Readonly<Record<'connected' | 'failed', Buffer | string>>;

const SOCKS_REPLIES: Replies = { connected: SOCKS_CONNECTED, failed: SOCKS_FAILED };
const HTTP_REPLIES: Replies = { connected: 'HTTP/1.1 200 OK\r\n\r\n', failed: 'HTTP/1.1 502 Bad Gateway\r\n\r\n' };

const keyOf = ({ host, port }: Target): string => `${host} ${port}`;

async function startsWithTls(client: Socket): Promise<boolean> {
  const first = await readBytes(client, 1);
  client.unshift(first);
  return first[0] === TLS_HANDSHAKE;
}

async function addressOf(server: Server): Promise<string> {
  if (!server.listening) await once(server.listen(0, '127.0.0.1'), 'listening');
  return `127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** A reset is passed on as one, or the browser would take a body that broke off for a whole one. */
function passOn(server: Socket, client: Socket, connection = client): void {
  const reset = (): void => void (connection.destroyed || connection.resetAndDestroy());
  client.once('close', () => server.destroy());
  if (client.destroyed) server.destroy();
  if (server.errored) reset();
  server.on('error', reset).pipe(client);
}

export class Relay {
  /** What a client of the HTTP proxy must give. */
  readonly account = { username: 'dowser', password: newToken() };
  /** Called when the HTTP proxy has dropped a request that lacked the password. */
  onRefused = (): void => {};
  readonly #socks = createServer({ noDelay: true }, (client) => this.#serve(client, this.#onSocks(client)));
  readonly #http = createHttpServer({ maxHeaderSize: 256 * 1024 }, (request, response) =>
    this.#serve(request.socket, this.#onRequest(request, response)),
  ).on('connect', (request: IncomingMessage) => this.#serve(request.socket, this.#onConnect(request)));
  readonly #clients = new Set<Socket>();
  readonly #errors = new LRUCache<string, Error>({ max: 1000 });

  constructor(
    private readonly connector: Connector,
    private readonly bridge?: TlsBridge,
    private readonly trackers?: Trackers,
  ) {
    for (const server of [this.#socks, this.#http]) {
      server.on('connection', (client: Socket) => {
        this.#clients.add(client);
        client.on('error', () => client.destroy()).on('close', () => this.#clients.delete(client));
      });
    }
  }

  /**
   * Starts to listen for SOCKS5, and gives the address. Chromium's SOCKS client has no password, so this serves only
   * connections of this process's user, and gives nothing where the system cannot tell them from others.
   */
  async openSocks(): Promise<string | undefined> {
    const address = await addressOf(this.#socks);
    if (await canTellPeers(this.#socks)) return `socks5://${address}`;
    this.#socks.close();
    return undefined;
  }

  /** Starts to listen as an HTTP proxy that needs the `account`, and gives the address. */
  async openHttp(): Promise<string> {
    return `http://${await addressOf(this.#http)}`;
  }

  /** Why the latest connection for a URL's origin failed. The browser sees only that the relay gave up. */
  errorFor(url: string): Error | undefined {
    return this.#errors.get(keyOf(targetOf(new URL(url))));
  }

  close(): void {
    this.#socks.close();
    this.#http.close();
    for (const client of this.#clients) client.destroy();
  }

  async #recordingError<T>(target: Target, connecting: Promise<T>): Promise<T> {
    try {
      const result = await connecting;
      this.#errors.delete(keyOf(target));
      return result;
    } catch (error) {
      this.#errors.set(keyOf(target), error as Error);
      throw error;
    }
  }

  #serve(client: Socket, serving: Promise<void>): void {
    serving.catch(() => client.destroy());
  }

  #hasPassword({ headers }: IncomingMessage): boolean {
    const { username, password } = this.account;
    return isSameSecret(headers['proxy-authorization'], basicAuthorization(`${username}:${password}`));
  }

  /** A challenge would make a page's load fail for good, whereas a dropped connection is tried again. */
  #requirePassword(request: IncomingMessage): void {
    if (this.#hasPassword(request)) return;
    this.onRefused();
    throw new Error('the password is missing or wrong');
  }

  async #onSocks(client: Socket): Promise<void> {
    if (!(await isFromOwner(client))) throw new Error("the connection is another user's");
    await this.#tunnel(client, { ...(await readSocksRequest(client)), scheme: 'https' }, SOCKS_REPLIES);
  }

  async #onConnect(request: IncomingMessage): Promise<void> {
    this.#requirePassword(request);
    // An HTTP server would keep its side open after the browser has left.
    request.socket.allowHalfOpen = false;
    await this.#tunnel(request.socket, targetOf(new URL(`https://${request.url}`)), HTTP_REPLIES);
  }

  async #onRequest(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const url = new URL(request.url ?? '');
    if (url.origin === new URL(SIGN_IN_URL).origin) {
      const headers = {
        'proxy-authenticate': 'Basic realm="relay"',
        'content-type': 'text/plain',
        connection: 'close',
      };
      response.writeHead(this.#hasPassword(request) ? 200 : 407, headers).end();
      return;
    }
    this.#requirePassword(request);
    if (this.trackers?.refuses(url.hostname)) throw new Error('the host is left out');
    passOn(await this.#recordingError(targetOf(url), forward(request, this.connector)), request.socket);
  }

  async #tunnel(client: Socket, target: Target, replies: Replies): Promise<void> {
    const { connector, bridge, trackers } = this;
    if (trackers?.refuses(target.host)) return void client.end(replies.failed);
    const connect = (): Promise<Socket> => connector.proxies.use(target, (proxy) => connector.open(target, proxy));
    const first = await this.#recordingError(target, connect()).catch(() => void client.end(replies.failed));
    if (!first) return;
    client.once('close', () => first.destroy()).write(replies.connected);
    const unused = [first];
    const open = async (): Promise<Socket> => unused.pop() ?? connect();
    first.once('close', () => void (unused.length && client.destroy()));
    const isBridged = bridge && (await startsWithTls(client)) && (await bridge.isNeededFor(target, open));
    const server = await this.#recordingError(target, isBridged ? connector.tls.connect(open, target.host) : open());
    const browser = isBridged ? (await bridge.accept(client)).on('error', () => client.destroy()) : client;
    passOn(server, browser, client);
    browser.pipe(server);
  }
}
