import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { CrawlError, causeOf } from '../errors.js';
/** A list that a workspace keeps in a file, which is never left half written. */

export function readList<T>(path: string, name: string): T[] {
  try {
    return existsSync(path) ? [...JSON.parse(readFileSync(path, 'utf8'))] : [];
  } catch (error) {
    throw new CrawlError(`cannot read the ${name} in ${path}: ${causeOf(error)}. Delete it; the crawls are unharmed`);
  }
}

export function writeList(path: string, list: Iterable<unknown>): void {
  writeFileSync(`${path}.partial`, JSON.stringify([...list]), { flush: true });
  renameSync(`${path}.partial`, path);
}
