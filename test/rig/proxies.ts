// Proxies on loopback. Each takes every name for 127.0.0.1, so a site with a made-up name is reached only through one.
import { once } from 'node:events';
import { createServer as createHttpServer, request } from 'node:http';
import { type AddressInfo, connect, createServer, type Server, type Socket } from 'node:net';
import { onTestFinished } from './cleanup.js';

async function listen(server: Server) {
  const sockets = new Set<Socket>();
  server.on('connection', (socket) => sockets.add(socket.on('error', () => {})));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return (server.address() as AddressInfo).port;
}

/** Calls `onOpen` once the far end has answered. */
function tunnel(client: Socket, port: number, onOpen: () => void) {
  const server = connect(port, '127.0.0.1', () => {
    onOpen();
    client.pipe(server).pipe(client);
  });
  server.on('error', () => client.destroy());
  client.on('close', () => server.destroy());
}

/** `seen` holds the URL of each request, and the `host:port` of each tunnel. */
export async function httpProxy(account?: string) {
  const seen: string[] = [];
  const admits = (given?: string) => !account || given === `Basic ${btoa(account)}`;
  const server = createHttpServer((asked, response) => {
    const { 'proxy-authorization': given, ...headers } = asked.headers;
    if (!admits(given)) return void response.writeHead(407, { 'proxy-authenticate': 'Basic realm="p"' }).end();
    const { href, port, pathname, search } = new URL(asked.url ?? '');
    seen.push(href);
    const onward = request({ host: '127.0.0.1', port, path: pathname + search, method: asked.method, headers });
    onward.on('response', (answer) => answer.pipe(response.writeHead(answer.statusCode ?? 502, answer.headers)));
    asked.pipe(onward.on('error', () => response.destroy()));
  });
  server.on('connect', ({ url = '', headers }, client: Socket) => {
    if (!admits(headers['proxy-authorization'])) return void client.end('HTTP/1.1 407 No\r\n\r\n');
    seen.push(url);
    tunnel(client, Number(url.split(':').at(-1)), () => client.write('HTTP/1.1 200 OK\r\n\r\n'));
  });
  return { seen, port: await listen(server) };
}

export async function socksProxy(account?: string) {
  const seen: string[] = [];
  const serve = async (client: Socket) => {
    const next = async (): Promise<Buffer> => (await once(client, 'data'))[0];
    await next();
    client.write(Buffer.of(5, account ? 2 : 0));
    if (account) {
      const given = await next();
      const isRight = `${given.subarray(2, 2 + given[1])}:${given.subarray(3 + given[1])}` === account;
      if (!isRight) return void client.end(Buffer.of(1, 1));
      client.write(Buffer.of(1, 0));
    }
    const asked = await next();
    const port = asked.readUInt16BE(asked.length - 2);
    seen.push(`${asked[3] === 3 ? asked.subarray(5, -2) : asked.subarray(4, -2).join('.')}:${port}`);
    tunnel(client, port, () => client.write(Buffer.of(5, 0, 0, 1, 0, 0, 0, 0, 0, 0)));
  };
  return { seen, port: await listen(createServer((client) => void serve(client).catch(() => {}))) };
}

/** It takes connections, and drops them. */
export async function brokenProxy() {
  const tries = { count: 0 };
  const drop = (client: Socket) => {
    tries.count++;
    client.destroy();
  };
  return { tries, port: await listen(createServer(drop)) };
}

/** A server that writes its responses byte by byte, as `answer` gives them for a path and the request's head. */
export async function rawServer(answer: (path: string, head: string) => string | Buffer) {
  const paths: string[] = [];
  const server = createServer((client) =>
    client.once('data', (data) => {
      const path = String(data).split(' ')[1];
      paths.push(path);
      client.end(answer(path, String(data)), 'latin1');
    }),
  );
  const port = await listen(server);
  return { port, paths, url: (path = '/') => `http://127.0.0.1:${port}${path}` };
}
