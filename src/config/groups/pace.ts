/** Options that say how fast pages are asked for, and how long they may take. */
import { count, duration, durationOr, option, size } from '../values.js';

export const minDelayMs = (delay: number | 'auto'): number => (delay === 'auto' ? 0 : delay);

export const paceOptions = {
  concurrency: option(count(1).optional(), {
    flag: '--concurrency <n>',
    help: 'pages at once, in all',
    shown: 'from cores and memory',
    resumable: true,
  }),
  hostConcurrency: option(count(1).default(4), {
    flag: '--host-concurrency <n>',
    help: 'pages at once on one host',
    shown: '4',
    resumable: true,
  }),
  delay: option(durationOr('auto').default(250), {
    flag: '--delay <duration>',
    help: 'least time between page loads on a host; "auto" goes as fast as the host answers without slowing down',
    shown: '250ms',
    resumable: true,
  }),
  timeout: option(duration(1).default(30_000), {
    flag: '--timeout <duration>',
    help: 'most time for a page to load',
    shown: '30s',
    resumable: true,
  }),
  retries: option(count(0).default(2), {
    flag: '--retries <n>',
    help: 'further tries after an error that may pass',
    shown: '2',
    resumable: true,
  }),
  maxSize: option(size().default(20 * 1024 * 1024), {
    flag: '--max-size <size>',
    help: 'largest page or file',
    shown: '20MB',
    resumable: true,
  }),
};
