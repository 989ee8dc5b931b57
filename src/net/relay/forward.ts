/** Passes on one of the browser's `http:` requests. The response is not parsed, since the browser is more lenient. */
import type { IncomingMessage } from 'node:http';
import type { Socket } from 'node:net';
import { buffer } from 'node:stream/consumers';
import type { Connector } from '../connector.js';
import { ProxyError } from '../proxy/rotation.js';
import { targetOf } from '../proxy/settings.js';
import { credentialsError, forwards, proxyHeaders } from '../proxy/tunnel.js';

const MAX_STATUS_LINE = 8192;

/** `proxy` is given if it is to forward the request. */
function requestHead({ method, url = '', rawHeaders }: IncomingMessage, proxy?: URL): Buffer {
  const own = rawHeaders.flatMap((name, at) =>
    at % 2 || /^(connection$|proxy-)/i.test(name) ? [] : `${name}: ${rawHeaders[at + 1]}`,
  );
  const added = Object.entries({ connection: 'close', ...(proxy && proxyHeaders(proxy)) });
  const path = proxy ? url : url.replace(/^http:\/\/[^/]*/, '');
  const lines = [`${method} ${path} HTTP/1.1`, ...own, ...added.map((header) => header.join(': '))];
  return Buffer.from(`${lines.join('\r\n')}\r\n\r\n`, 'latin1');
}

/** The first bytes of a response, up to its status line at least. Empty if the connection closes without any. */
function responseStart(server: Socket): Promise<string> {
  return new Promise((resolve) => {
    let text = '';
    const onData = (chunk: Buffer): void => {
      text += chunk.toString('latin1');
      if (!text.includes('\n') && text.length < MAX_STATUS_LINE) return;
      server.pause().off('data', onData);
      resolve(text);
    };
    server.on('data', onData).once('close', () => resolve(text));
    server.resume();
  });
}

/** Gives the connection on which the rest of the response comes, once its start has been written to the browser. */
export async function forward(request: IncomingMessage, connector: Connector): Promise<Socket> {
  const client = request.socket;
  const target = targetOf(new URL(request.url ?? ''));
  const body = await buffer(request);
  const attempt = async (proxy?: URL): Promise<Socket> => {
    const server = await connector.open(target, proxy);
    const forwarder = forwards(proxy, target) ? proxy : undefined;
    client.once('close', () => server.destroy());
    if (client.destroyed) server.destroy();
    server.write(Buffer.concat([requestHead(request, forwarder), body]));
    const start = await responseStart(server);
    // The browser would take a 407 for the relay's own, and forget the relay's password.
    if (/^HTTP\S+ 407/.test(start)) {
      server.destroy();
      throw forwarder ? credentialsError(forwarder) : new Error('the site answered as a proxy does (HTTP 407)');
    }
    // Any other request may have had its effect, so it must not be sent again.
    const mayRepeat = request.method === 'GET' && !client.destroyed;
    if (!start && forwarder && mayRepeat) throw new ProxyError(forwarder, 'closed the connection');
    if (!start) throw new Error('the connection closed with no answer');
    // The browser's next request may be another proxy's turn, so it must come on a new connection.
    client.write(start.replace(/^HTTP.*\r?\n/, '$&Connection: close\r\n'), 'latin1');
    return server;
  };
  // Only a navigation has this header. What a page loads goes the way that the page went.
  return connector.proxies.use(target, attempt, { keepsTurn: !request.headers['upgrade-insecure-requests'] });
}
