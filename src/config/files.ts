/** Reads the files that options name. */
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { decodeBuffer } from 'encoding-sniffer';
import { causeOf, UsageError } from '../errors.js';
import type { Order } from '../model.js';
import { OPTION_LIST } from './options.js';
import { parseSeedList } from './seeds.js';

const STANDARD_INPUT = 0;

export function readText(path: string, what: string): string {
  try {
    return decodeBuffer(readFileSync(path === '-' ? STANDARD_INPUT : path), { defaultEncoding: 'utf-8' });
  } catch (error) {
    throw new UsageError(`cannot read the ${what} ${path}: ${causeOf(error)}`);
  }
}

/** JSON or YAML, which must hold an object. Its text is never quoted in an error, since it may hold credentials. */
export function readObject(path: string, what: string, source = readText(path, what)): Record<string, unknown> {
  const text = source.replace(/\r\n?/g, '\n');
  // Most crawls read no such file, and start sooner without the parser.
  const { parse } = createRequire(import.meta.url)('yaml') as typeof import('yaml');
  let value: unknown;
  try {
    value = parse(text, { logLevel: 'error' }) ?? {};
  } catch (error) {
    throw new UsageError(`the ${what} ${path} is not valid JSON or YAML: ${causeOf(error)}`);
  }
  if (typeof value === 'object' && !Array.isArray(value)) return value as Record<string, unknown>;
  throw new UsageError(`the ${what} ${path} must hold names with their values`);
}

export const readSeedFile = (path: string): string[] => parseSeedList(readText(path, 'seed file'), path);

/** The options of a config file. Paths in it are relative to the file; a number is read as its flag would be. */
export function readConfigFile(path: string): Record<string, unknown> {
  const entries = Object.entries(readObject(path, 'config file')).filter(([, value]) => value !== null);
  return Object.fromEntries(
    entries.map(([key, value]) => {
      const isPath = OPTION_LIST.some((entry) => entry.key === key && entry.local);
      if (isPath && typeof value === 'string' && value !== '-') return [key, resolve(dirname(path), value)];
      return [key, typeof value === 'number' ? String(value) : value];
    }),
  );
}

export async function loadComparator(path: string): Promise<Order> {
  const module = await import(pathToFileURL(path).href).catch((error: unknown) => {
    throw new UsageError(`cannot load the comparator ${path}: ${causeOf(error)}`);
  });
  if (typeof module.default === 'function') return module.default;
  throw new UsageError(`${path} must have a default export (a, b) => number`);
}
