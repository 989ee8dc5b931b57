// Connections of another user of the machine, and a system that cannot tell users apart.
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { promises as fs } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { promisify } from 'node:util';
import { onTestFinished, vi } from 'vitest';

export const isLinux = process.platform === 'linux';
const OTHER_UID = 54_321;

/** Sends the bytes, and prints all that comes back until the server closes the connection. */
const CLIENT = `const [host, port, hex] = process.argv.slice(1);
  const socket = require('node:net').connect(port, host, () => socket.write(hex, 'hex'));
  socket.setTimeout(20_000, () => process.exit(1)).on('error', () => {}).pipe(process.stdout);`;

export async function send(host: string, port: number | string, bytes: string | Buffer, uid?: number) {
  const args = ['-e', CLIENT, host, String(port), Buffer.from(bytes).toString('hex')];
  const user = uid === undefined ? {} : { uid, gid: uid, cwd: '/', env: {} };
  return (await promisify(execFile)(process.execPath, args, { ...user, encoding: 'latin1' })).stdout;
}

/** Only root can start a process as another user, and only if that user may run this copy of Node. */
async function canSwitchUser() {
  try {
    const [code] = await once(execFile(process.execPath, ['-v'], { uid: OTHER_UID, cwd: '/' }), 'exit');
    return code === 0;
  } catch {
    return false;
  }
}

/** Where no other user can be had, the server in this process takes itself for one, and the client stays ours. */
export async function sendAsOtherUser(host: string, port: number | string, bytes: string | Buffer) {
  if (!isLinux) return send(host, port, bytes);
  if (await canSwitchUser()) return send(host, port, bytes, OTHER_UID);
  const geteuid = vi.spyOn(process, 'geteuid').mockReturnValue(OTHER_UID as never);
  return send(host, port, bytes).finally(() => geteuid.mockRestore());
}

/** Until the test ends, this process finds no table of sockets, as on macOS and Windows. */
export function hideSocketTables() {
  const { readFile } = fs;
  const hidden = vi
    .spyOn(fs, 'readFile')
    .mockImplementation((path, options) => readFile(String(path).startsWith('/proc/net/') ? '' : path, options));
  syncBuiltinESMExports();
  onTestFinished(() => {
    hidden.mockRestore();
    syncBuiltinESMExports();
  });
}
