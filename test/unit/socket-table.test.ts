import { endianness } from 'node:os';
import { describe, expect, test } from 'vitest';
import { userOfSocket } from '../../dist/net/socket-table.js';

const row = (local: string, remote: string, uid: number, inode: number) =>
  `   7: ${local} ${remote} 01 00000000:00000000 00:00000000 00000000 ${String(uid).padStart(5)}        0 ${inode} 1 0\n`;
const at = (address: string, port: number) => ({ address, port });

describe.runIf(endianness() === 'LE')('the user of a socket', () => {
  const [client, server] = [at('127.0.0.1', 0xc350), at('127.0.0.1', 0x1248)];

  test("is that of its own end's row, and not of the other end's", () => {
    const table =
      row('0100007F:1248', '00000000:0000', 1000, 1) +
      row('0100007F:1248', '0100007F:C350', 1000, 2) +
      row('0200007F:C350', '0100007F:1248', 1002, 3) +
      row('0100007F:C350', '0100007F:1248', 1001, 4);
    expect(userOfSocket(table, 'tcp', client, server)).toBe(1001);
    expect(userOfSocket(table, 'tcp', server)).toBe(1000);
    expect(userOfSocket(table, 'tcp', client)).toBeUndefined();
  });

  test("is nobody once it is closed, though it is then listed as root's", () => {
    expect(userOfSocket(row('0100007F:C350', '0100007F:1248', 0, 0), 'tcp', client, server)).toBeUndefined();
  });

  test('is found for IPv6, and for an IPv6 socket that reaches an IPv4 address', () => {
    const [one, mapped] = ['00000000000000000000000001000000', '0000000000000000FFFF00000100007F'];
    const table = row(`${one}:C350`, `${one}:1248`, 7, 1) + row(`${mapped}:C350`, `${mapped}:1248`, 8, 2);
    expect(userOfSocket(table, 'tcp6', at('::1', 0xc350), at('::1', 0x1248))).toBe(7);
    expect(userOfSocket(table, 'tcp6', client, server)).toBe(8);
  });
});
