/**
 * A SOCKS5 proxy on loopback through which the browser makes its connections, so that the address guard sees every
 * one of them, WebSockets and workers included, and the browser resolves no name by itself.
 */
import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import type { AddressGuard } from './address-guard.js';

const NO_AUTHENTICATION = Buffer.of(5, 0);
/** Chromium always sends a CONNECT with a host name, literals included. */
const CONNECT_BY_NAME = Buffer.of(5, 1, 0, 3);
const reply = (code: number): Buffer => Buffer.of(5, code, 0, 1, 0, 0, 0, 0, 0, 0);
const ERRORS_KEPT = 1000;

async function readBytes(socket: Socket, length: number): Promise<Buffer> {
  for (;;) {
    const bytes: Buffer | null = socket.read(length);
    if (bytes?.length === length) return bytes;
    if (bytes || socket.readableEnded) throw new Error('the request was cut short');
    await once(socket, 'readable');
  }
}

export class GuardProxy {
  readonly #server = createServer(
    { noDelay: true },
    (client) => void this.#serve(client).catch(() => client.destroy()),
  );
  readonly #clients = new Set<Socket>();
  readonly #errors = new Map<string, Error>();

  constructor(private readonly guard: AddressGuard) {}

  /** Starts to listen, and gives the proxy's URL. */
  async open(): Promise<string> {
    if (!this.#server.listening) await once(this.#server.listen(0, '127.0.0.1'), 'listening');
    return `socks5://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  /** Why the last connection to a host failed. The browser reports only that the proxy refused. */
  errorFor(hostname: string): Error | undefined {
    return this.#errors.get(hostname.replace(/^\[|\]$/g, ''));
  }

  close(): void {
    this.#server.close();
    for (const client of this.#clients) client.destroy();
  }

  async #serve(client: Socket): Promise<void> {
    this.#clients.add(client);
    client.on('error', () => client.destroy()).on('close', () => this.#clients.delete(client));
    await readBytes(client, (await readBytes(client, 2)).readUInt8(1));
    client.write(NO_AUTHENTICATION);
    const head = await readBytes(client, 5);
    if (!head.subarray(0, 4).equals(CONNECT_BY_NAME)) throw new Error('not a CONNECT');
    const target = await readBytes(client, head.readUInt8(4) + 2);
    const host = target.subarray(0, -2).toString();
    try {
      this.guard.checkLiteral(host);
      const port = target.readUInt16BE(target.length - 2);
      const server = connect({ host, port, lookup: this.guard.lookup, autoSelectFamily: true, noDelay: true });
      client.on('close', () => server.destroy());
      await once(server, 'connect');
      server.on('error', () => client.destroy());
      client.write(reply(0));
      client.pipe(server).pipe(client);
    } catch (error) {
      if (this.#errors.size >= ERRORS_KEPT) this.#errors.clear();
      this.#errors.set(host, error as Error);
      client.end(reply(1));
    }
  }
}
