import type { EventEmitter } from 'node:events';
import { closeSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { pino } from 'pino';
import type { Notice } from '../model.js';
import type { CrawlEvents, Settled } from './events.js';

export const LOG_FILE = 'log.jsonl';

/** Appends a JSON line for each event, and gives the function that stops it. */
export function keepLog(dir: string, events: EventEmitter<CrawlEvents>): () => void {
  const fd = openSync(join(dir, LOG_FILE), 'a');
  // A full disk is reported by the store, which matters more.
  const file = pino.destination({ fd, sync: true }).on('error', () => {});
  const log = pino(
    { base: null, timestamp: pino.stdTimeFunctions.isoTime, formatters: { level: (level) => ({ level }) } },
    file,
  );
  const settled = ({ id: _id, ...event }: Settled): void => log[event.state === 'failed' ? 'warn' : 'info'](event);
  const notice = (event: Notice): void => log.warn(event);
  events.on('settled', settled).on('notice', notice);
  return () => {
    events.off('settled', settled).off('notice', notice);
    closeSync(fd);
  };
}
