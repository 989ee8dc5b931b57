/** The options that may be set over the network: none that runs code, names a file or reaches a queue. */
import { OPTION_LIST, type OptionEntry, type Options, parseOptions } from '../config/options.js';
import { checkFocus } from '../crawl/focus-check.js';
import { UsageError } from '../errors.js';

export interface RemoteOption extends OptionEntry {
  /** As it is stored: a duration in milliseconds, a size in bytes. */
  readonly default?: unknown;
}

const DEFAULTS = parseOptions({});

/** A change waits in the queue's file, where no credential may lie. Nor may it send the stored ones to another form. */
export const REMOTE_OPTIONS: readonly RemoteOption[] = OPTION_LIST.filter(
  ({ local, group }) => !local && group !== 'Cluster',
).map((entry) => ({
  ...entry,
  resumable: entry.resumable && !entry.secret && entry.key !== 'signIn',
  default: DEFAULTS[entry.key],
}));

const START_KEYS: readonly string[] = ['seeds', ...REMOTE_OPTIONS.map(({ key }) => key)];
const CHANGE_KEYS: readonly string[] = REMOTE_OPTIONS.filter(({ resumable }) => resumable).map(({ key }) => key);

type Problems = Record<string, string>;

function refusedKeys(input: object, allowed: readonly string[]): Problems {
  const problemOf = (key: string): string => {
    if (START_KEYS.includes(key)) return 'cannot be changed here once a crawl has begun';
    return key === 'rules' || OPTION_LIST.some((entry) => entry.key === key)
      ? 'can only be set on the command line'
      : 'there is no such option';
  };
  return Object.fromEntries(
    Object.keys(input).flatMap((key) => (allowed.includes(key) ? [] : [[key, problemOf(key)]])),
  );
}

/** A check stops at its first faults, so it is run again without them, until one UsageError can name them all. */
function refuseAll(input: object, known: Problems, check: (rest: Record<string, unknown>) => void): void {
  try {
    check(Object.fromEntries(Object.entries(input).filter(([key]) => !Object.hasOwn(known, key))));
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    const all = { ...error.fields, ...known };
    if (Object.keys(all).length > Object.keys(known).length) refuseAll(input, all, check);
    if (!Object.keys(known).length) throw error;
  }
  const lines = Object.entries(known).map((pair) => pair.join(': '));
  if (lines.length) throw new UsageError(lines.join('\n'), known);
}

export function checkNewOptions(input: Record<string, unknown>): void {
  const noSeeds: Problems = [input.seeds ?? []].flat().length ? {} : { seeds: 'give at least one URL' };
  // DOWSER_CREDENTIALS is not for whoever can reach this server to send somewhere.
  const noAccount: Problems =
    input.signIn && !input.credentials ? { credentials: 'give user:password for the sign-in' } : {};
  const noForm: Problems = input.credentials && !input.signIn ? { signIn: 'give the address of the sign-in form' } : {};
  refuseAll(input, { ...noSeeds, ...noAccount, ...noForm, ...refusedKeys(input, START_KEYS) }, (rest) =>
    checkFocus(parseOptions(rest)),
  );
}

/** `check` throws a UsageError for changes that this crawl cannot take. */
export function checkChanges(changes: object, check: (changes: Record<string, unknown>) => void): void {
  refuseAll(changes, refusedKeys(changes, CHANGE_KEYS), check);
}

/** Checked changes, as they will be stored. One that is `null` gives the default. */
export function parseChanges(changes: Readonly<Record<string, unknown>>): Partial<Options> {
  const parsed = parseOptions(Object.fromEntries(Object.entries(changes).filter(([, value]) => value !== null)));
  return Object.fromEntries(Object.keys(changes).map((key) => [key, parsed[key as keyof Options]]));
}

export interface CrawlSettings {
  readonly options: Readonly<Record<string, unknown>>;
  /** The keys of the options that hold credentials. Their values are never sent. */
  readonly credentials: readonly string[];
  /** The flags or keys of the options that cannot be set over the network. */
  readonly leftOut: readonly string[];
}

const isSet = ([key, value]: [string, unknown]): boolean =>
  JSON.stringify(value) !== JSON.stringify(DEFAULTS[key as keyof Options]);

/** Stored options hold no credentials, but they may name files on this machine. */
export function settingsOf(stored: object, secrets: object): CrawlSettings {
  // A user and password within a seed are basic authentication.
  const secretKeys = Object.entries(secrets)
    .filter(isSet)
    .map(([key]) => (key === 'seeds' ? 'auth' : key));
  const keys = [
    ...Object.entries(stored)
      .filter(isSet)
      .map(([key]) => key),
    ...secretKeys,
  ];
  const flagOf = (key: string): string =>
    /--\S+/.exec(OPTION_LIST.find((each) => each.key === key)?.flag ?? '')?.[0] ?? key;
  return {
    options: Object.fromEntries(Object.entries(stored).filter(([key]) => START_KEYS.includes(key))),
    credentials: START_KEYS.filter((key) => secretKeys.includes(key)),
    leftOut: keys.filter((key) => !START_KEYS.includes(key)).map(flagOf),
  };
}
