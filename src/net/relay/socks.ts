/** The server's side of SOCKS5, as far as Chromium uses it. */
import { once } from 'node:events';
import type { Socket } from 'node:net';

const NO_AUTHENTICATION = Buffer.of(5, 0);
/** Chromium always sends a CONNECT with a host name, literals included. */
const CONNECT_BY_NAME = Buffer.of(5, 1, 0, 3);
const reply = (code: number): Buffer => Buffer.of(5, code, 0, 1, 0, 0, 0, 0, 0, 0);

export const SOCKS_CONNECTED = reply(0);
export const SOCKS_FAILED = reply(1);

export async function readBytes(socket: Socket, length: number): Promise<Buffer> {
  for (;;) {
    const bytes: Buffer | null = socket.read(length);
    if (bytes?.length === length) return bytes;
    if (bytes || socket.readableEnded) throw new Error('the request was cut short');
    await once(socket, 'readable');
  }
}

/** Greets a client, and gives where it wants to connect. */
export async function readSocksRequest(client: Socket): Promise<{ host: string; port: number }> {
  await readBytes(client, (await readBytes(client, 2)).readUInt8(1));
  client.write(NO_AUTHENTICATION);
  const head = await readBytes(client, 5);
  if (!head.subarray(0, 4).equals(CONNECT_BY_NAME)) throw new Error('not a CONNECT');
  const target = await readBytes(client, head.readUInt8(4) + 2);
  return { host: target.subarray(0, -2).toString(), port: target.readUInt16BE(target.length - 2) };
}
