/** The options that may be set from afar: none that runs code, names a file or reaches a queue. */
import { OPTION_LIST, type OptionEntry, parseOptions } from '../config/options.js';
import { UsageError } from '../errors.js';

export interface RemoteOption extends OptionEntry {
  /** As it is stored: a duration in milliseconds, a size in bytes. */
  readonly default?: unknown;
}

const DEFAULTS = parseOptions({});

/** A change waits in the queue's file, where no credential may lie. */
export const REMOTE_OPTIONS: readonly RemoteOption[] = OPTION_LIST.filter(
  ({ local, group }) => !local && group !== 'Cluster',
).map((entry) => ({ ...entry, resumable: entry.resumable && !entry.secret, default: DEFAULTS[entry.key] }));

const START_KEYS: readonly string[] = ['seeds', ...REMOTE_OPTIONS.map(({ key }) => key)];
const CHANGE_KEYS: readonly string[] = REMOTE_OPTIONS.filter(({ resumable }) => resumable).map(({ key }) => key);

function refuseOthers(input: object, allowed: readonly string[]): void {
  const problemOf = (key: string): string => {
    if (START_KEYS.includes(key)) return 'cannot be changed here once a crawl has begun';
    return OPTION_LIST.some((entry) => entry.key === key)
      ? 'can only be set on the command line'
      : 'there is no such option';
  };
  const problems = Object.keys(input).flatMap((key) => (allowed.includes(key) ? [] : [[key, problemOf(key)]]));
  if (problems.length)
    throw new UsageError(problems.map((pair) => pair.join(': ')).join('\n'), Object.fromEntries(problems));
}

export const checkStartKeys = (input: object): void => refuseOthers(input, START_KEYS);
export const checkChangeKeys = (input: object): void => refuseOthers(input, CHANGE_KEYS);

/** Stored options hold no credentials, but they may name files on this machine. */
export const remotePartOf = (stored: object): Record<string, unknown> =>
  Object.fromEntries(Object.entries(stored).filter(([key]) => START_KEYS.includes(key)));
