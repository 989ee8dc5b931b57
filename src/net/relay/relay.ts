/**
 * The proxy on loopback through which the browser makes its connections, WebSockets and workers included. That gives it
 * the address guard, the proxies and the authorities of plain HTTP, and it resolves no name by itself.
 */
import { once } from 'node:events';
import { createServer as createHttpServer, type IncomingMessage } from 'node:http';
import { type AddressInfo, createServer, type Server, type Socket } from 'node:net';
import { LRUCache } from 'lru-cache';
import type { Connector } from '../connector.js';
import { type Target, targetOf } from '../proxy/settings.js';
import { forward } from './forward.js';
import { readBytes, readSocksRequest, SOCKS_CONNECTED, SOCKS_FAILED } from './socks.js';
import type { TlsBridge } from './tls-bridge.js';

const TLS_HANDSHAKE = 0x16;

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
  readonly #tunnels = createServer(
    { noDelay: true },
    (client) => void this.#tunnel(client).catch(() => client.destroy()),
  );
  readonly #requests = createHttpServer({ maxHeaderSize: 256 * 1024 }, (request) => void this.#forward(request));
  readonly #clients = new Set<Socket>();
  readonly #errors = new LRUCache<string, Error>({ max: 1000 });

  constructor(
    private readonly connector: Connector,
    private readonly bridge?: TlsBridge,
  ) {}

  /** Starts to listen for SOCKS5, and gives the address. */
  openForTunnels(): Promise<string> {
    return addressOf(this.#tunnels);
  }

  /** Starts to listen for `http:` requests, which a proxy must be sent one by one, and gives the address. */
  openForRequests(): Promise<string> {
    return addressOf(this.#requests);
  }

  /** Why the latest connection for a URL's origin failed. The browser sees only that the relay gave up. */
  errorFor(url: string): Error | undefined {
    return this.#errors.get(keyOf(targetOf(new URL(url))));
  }

  close(): void {
    this.#tunnels.close();
    this.#requests.close().closeAllConnections();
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

  async #forward(request: IncomingMessage): Promise<void> {
    try {
      const target = targetOf(new URL(request.url ?? ''));
      passOn(await this.#recordingError(target, forward(request, this.connector)), request.socket);
    } catch {
      request.socket.destroy();
    }
  }

  async #tunnel(client: Socket): Promise<void> {
    const { connector, bridge } = this;
    this.#clients.add(client);
    client.on('error', () => client.destroy()).on('close', () => this.#clients.delete(client));
    const target: Target = { ...(await readSocksRequest(client)), scheme: 'https' };
    const connect = (): Promise<Socket> => connector.proxies.use(target, (proxy) => connector.open(target, proxy));
    const first = await this.#recordingError(target, connect()).catch(() => void client.end(SOCKS_FAILED));
    if (!first) return;
    client.once('close', () => first.destroy()).write(SOCKS_CONNECTED);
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
