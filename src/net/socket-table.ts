/** Reads Linux's tables of TCP sockets, `/proc/net/tcp` and `/proc/net/tcp6`. Pure. */
import { endianness } from 'node:os';
import ipaddr from 'ipaddr.js';

export const SOCKET_TABLES = ['tcp', 'tcp6'] as const;
export type SocketTable = (typeof SOCKET_TABLES)[number];

export interface Endpoint {
  readonly address: string;
  readonly port: number;
}

const UID_COLUMN = 6;
const INODE_COLUMN = 8;

/** An address is written as 32-bit words in the machine's byte order. An IPv6 socket may reach an IPv4 address. */
function written({ address, port }: Endpoint, table: SocketTable): string {
  const parsed = ipaddr.process(address);
  const inTable = table === 'tcp6' && parsed instanceof ipaddr.IPv4 ? parsed.toIPv4MappedAddress() : parsed;
  const bytes = Buffer.from(inTable.toByteArray());
  if (endianness() === 'LE') bytes.swap32();
  return `${bytes.toString('hex')}:${port.toString(16).padStart(4, '0')}`.toUpperCase();
}

/** The user who holds the socket from `local` to `remote`, or without `remote` the one that listens at `local`. */
export function userOfSocket(text: string, table: SocketTable, local: Endpoint, remote?: Endpoint): number | undefined {
  const row = new RegExp(`: (${written(local, table)} ${remote ? written(remote, table) : '0+:0000'} .*)`, 'g');
  const rows = [...text.matchAll(row)].map(([, columns = '']) => columns.split(/ +/));
  // A socket that its process has closed has no inode, and may be listed as root's.
  const uid = rows.find((columns) => columns[INODE_COLUMN] !== '0')?.[UID_COLUMN];
  return uid === undefined ? undefined : Number(uid);
}
