import { closeSync, existsSync, fstatSync, openSync, readSync } from 'node:fs';
import { join } from 'node:path';
import type { Settled } from '../crawl/events.js';
import { LOG_FILE } from '../crawl/log.js';

/** A line without a `state` is a notice about the crawl as a whole. */
export interface LogLine extends Partial<Omit<Settled, 'id'>> {
  readonly time: string;
  readonly level: 'info' | 'warn';
}

const TAIL_BYTES = 256 * 1024;

/** The tail begins in mid-line, and a killed run may have left half a line. */
function parsed(line: string): LogLine[] {
  try {
    return line.startsWith('{') ? [JSON.parse(line)] : [];
  } catch {
    return [];
  }
}

/** The latest lines of a crawl's log, the newest first. */
export function logTail(dir: string, most: number): LogLine[] {
  if (!existsSync(join(dir, LOG_FILE))) return [];
  const fd = openSync(join(dir, LOG_FILE), 'r');
  try {
    const tail = Buffer.alloc(TAIL_BYTES);
    const length = readSync(fd, tail, { position: Math.max(0, fstatSync(fd).size - TAIL_BYTES) });
    return tail.toString('utf8', 0, length).split('\n').flatMap(parsed).reverse().slice(0, most);
  } finally {
    closeSync(fd);
  }
}
