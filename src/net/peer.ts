/**
 * Who is at the other end of a connection on loopback, which every user of the machine can reach. Linux lists each
 * TCP socket with the user who opened it. Other systems cannot tell, so a listener there must ask for a token.
 */
import { readFile } from 'node:fs/promises';
import type { AddressInfo, Server, Socket } from 'node:net';
import { type Endpoint, SOCKET_TABLES, type SocketTable, userOfSocket } from './socket-table.js';

/** In a user namespace, Linux shows this id for all users from outside it, so it names nobody in particular. */
const OVERFLOW_UID = 65_534;
/** A table is read in pieces, and a row can be skipped when another socket closes meanwhile. */
const LOOKUPS = 3;

const latestReads = new Map<SocketTable, Promise<string>>();
const nextReads = new Map<SocketTable, Promise<string>>();

/** Connections come in bursts. Those that come during one read share the next, which is sure to list them. */
function readTable(table: SocketTable): Promise<string> {
  const read = async (): Promise<string> => {
    await latestReads.get(table);
    nextReads.delete(table);
    const text = readFile(`/proc/net/${table}`, 'latin1').catch(() => '');
    latestReads.set(table, text);
    return text;
  };
  const next = nextReads.get(table) ?? read();
  nextReads.set(table, next);
  return next;
}

async function isOwnSocket(local: Endpoint, remote?: Endpoint): Promise<boolean> {
  for (let lookup = 0; lookup < LOOKUPS; lookup++) {
    for (const table of SOCKET_TABLES) {
      const uid = userOfSocket(await readTable(table), table, local, remote);
      if (uid !== undefined) return uid !== OVERFLOW_UID && uid === process.geteuid?.();
    }
  }
  return false;
}

/** Whether the system can tell who connects to this server. It can if it knows who listens. */
export const canTellPeers = (server: Server): Promise<boolean> => isOwnSocket(server.address() as AddressInfo);

const answers = new WeakMap<Socket, Promise<boolean>>();

/** True only if the system says that the user of this process has opened the other end. Root is another user. */
export async function isFromOwner(socket: Socket): Promise<boolean> {
  const { remoteAddress, remotePort, localAddress, localPort } = socket;
  if (!remoteAddress || !remotePort || !localAddress || !localPort) return false;
  const answer =
    answers.get(socket) ??
    isOwnSocket({ address: remoteAddress, port: remotePort }, { address: localAddress, port: localPort });
  answers.set(socket, answer);
  return answer;
}
