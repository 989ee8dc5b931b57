import { createWriteStream, existsSync, mkdirSync, realpathSync, renameSync, rmSync, statSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { Writable } from 'node:stream';

/**
 * Writes beside the file and then renames, so that an earlier file stays until the new one is whole, even through a kill.
 * A link keeps leading to it. A pipe or a device is written to directly.
 */
async function replace(path: string, write: (to: string) => Promise<void>): Promise<void> {
  mkdirSync(dirname(path), { recursive: true });
  if (statSync(path, { throwIfNoEntry: false })?.isFile() === false) return write(path);
  const target = existsSync(path) ? realpathSync(path) : path;
  const partial = `${target}.partial`;
  try {
    await write(partial);
    renameSync(partial, target);
  } finally {
    rmSync(partial, { force: true });
  }
}

export const replaceWithText = (path: string, text: string | Uint8Array | Iterable<string>): Promise<void> =>
  replace(path, (to) => writeFile(to, text));

export const replaceByStream = (path: string, fill: (file: Writable) => Promise<void>): Promise<void> =>
  replace(path, (to) => fill(createWriteStream(to)));
