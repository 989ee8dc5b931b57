/** A Redis client that connects when told to, and once only. BullMQ makes its blocking connections as copies of it. */
import { connect as connectPlainly, isIP, type Socket } from 'node:net';
import { connect as connectSecurely } from 'node:tls';
import { AbstractConnector, Redis, type RedisOptions } from 'ioredis';

/** Longer than the largest capture takes to upload, since Redis says nothing meanwhile. */
const SOCKET_TIMEOUT_MS = 60_000;
const CLOSE_TIMEOUT_MS = 100;

/**
 * ioredis hears only a socket's first error. One that is closed during its TLS handshake raises two, and the second
 * would end the process.
 */
class Connector extends AbstractConnector {
  constructor(private readonly options: unknown) {
    super(CLOSE_TIMEOUT_MS);
  }

  async connect(): Promise<Socket> {
    const { host = '', port = 0, tls } = this.options as RedisOptions;
    // Hosted services route by the server's name, which Node sends only when told to.
    const servername = isIP(host) ? undefined : host;
    this.stream = tls ? connectSecurely({ host, port, servername }) : connectPlainly({ host, port });
    return this.stream.on('error', (error) => (this.firstError ??= error));
  }
}

export const clientFor = (url: string): Redis =>
  new Redis(url, {
    Connector,
    lazyConnect: true,
    retryStrategy: () => null,
    maxRetriesPerRequest: null,
    socketTimeout: SOCKET_TIMEOUT_MS,
  });
