/** The handshakes that ask an HTTP or SOCKS5 proxy for a tunnel. */
import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { isIPv6, type Socket } from 'node:net';
import { unescape as unescapeUrl } from 'node:querystring';
import { causeOf } from '../../errors.js';
import type { HeaderMap } from '../../model.js';
import { basicAuthorization } from '../identity.js';
import { ProxyError } from './rotation.js';
import type { Target } from './settings.js';

const HANDSHAKE_MS = 10_000;

export const isSocks = (proxy: URL): boolean => proxy.protocol === 'socks5:';

/** An HTTP proxy is sent an `http:` request whole, since many open tunnels only to port 443. */
export const forwards = (proxy: URL | undefined, { scheme }: Target): proxy is URL =>
  proxy !== undefined && !isSocks(proxy) && scheme === 'http';

/** Some services take a key as the user name, with no password. */
export const proxyHeaders = ({ username, password }: URL): HeaderMap =>
  username || password
    ? { 'proxy-authorization': basicAuthorization(`${unescapeUrl(username)}:${unescapeUrl(password)}`) }
    : {};

export const credentialsError = (proxy: URL): ProxyError =>
  new ProxyError(proxy, `${proxy.username ? 'refused the' : 'asks for a'} user name and password (HTTP 407)`);

async function socksHandshake(socket: Socket, proxy: URL, { host, port }: Target): Promise<void> {
  const { SocksClient } = await import('socks');
  const account = { userId: unescapeUrl(proxy.username), password: unescapeUrl(proxy.password) };
  await SocksClient.createConnection({
    command: 'connect',
    existing_socket: socket,
    proxy: { type: 5, host: proxy.hostname, port: socket.remotePort ?? 0, ...account },
    destination: { host, port },
    timeout: HANDSHAKE_MS,
  });
}

async function httpHandshake(socket: Socket, proxy: URL, { host, port }: Target): Promise<void> {
  const path = `${isIPv6(host) ? `[${host}]` : host}:${port}`;
  const headers = { host: path, connection: 'keep-alive', ...proxyHeaders(proxy) };
  const asking = request({ method: 'CONNECT', path, headers, createConnection: () => socket });
  const timer = setTimeout(() => asking.destroy(new Error('it did not answer in time')), HANDSHAKE_MS);
  const answer = await once(asking.end(), 'connect').finally(() => clearTimeout(timer));
  const { statusCode = 0 } = answer[0] as IncomingMessage;
  if (statusCode === 407) throw credentialsError(proxy);
  if (statusCode >= 300) throw new Error(`HTTP ${statusCode}`);
}

/** Turns a connection to a proxy into one to the target, or closes it and throws a ProxyError. */
export async function openTunnel(socket: Socket, proxy: URL, target: Target): Promise<Socket> {
  try {
    await (isSocks(proxy) ? socksHandshake : httpHandshake)(socket, proxy, target);
    return socket;
  } catch (error) {
    socket.destroy();
    if (error instanceof ProxyError) throw error;
    throw new ProxyError(proxy, `did not connect to ${target.host}: ${causeOf(error)}`);
  }
}
