/** A form's values, and their three other shapes: stored options, the API's body and a command. Pure. */

import type { FieldRules } from '../../../config/selectors.js';
import type { RemoteOption } from '../../../workspace/remote-options.js';
import { label } from '../format.js';
import { LABELS } from '../labels.js';
import { splitUrls } from './seeds.js';

/** By option: its text, one value a line if it is repeatable. A flag without an argument is either `GIVEN` or empty. */
export type Values = Readonly<Record<string, string | undefined>>;
export const GIVEN = 'given';

export const longFlagOf = ({ flag }: RemoteOption): string => /--[\w-]+/.exec(flag)?.[0] ?? flag;
export const labelOf = (option: RemoteOption): string =>
  LABELS[longFlagOf(option).slice(2)] ?? label(longFlagOf(option));
export const isSwitch = ({ flag }: RemoteOption): boolean => !/[<[]/.test(flag);

const linesOf = (text = ''): string[] => text.split('\n').flatMap((line) => line.trim() || []);
export const seedsOf = ({ seeds = '' }: Values): string[] => linesOf(seeds).flatMap(splitUrls);

function entriesOf(option: RemoteOption, values: Values): string[] {
  // A password may begin or end with a space.
  if (option.key === 'credentials') return values.credentials && values.credentials !== ':' ? [values.credentials] : [];
  const lines = linesOf(values[option.key]);
  return option.repeatable && option.flag.endsWith('<url>') && !option.secret ? lines.flatMap(splitUrls) : lines;
}

export function bodyOf(options: readonly RemoteOption[], values: Values): Record<string, unknown> {
  const entries = options.flatMap((option): [string, unknown][] => {
    const lines = entriesOf(option, values);
    if (!lines.length) return [];
    if (isSwitch(option)) return [[option.key, !longFlagOf(option).startsWith('--no-')]];
    return [[option.key, option.repeatable ? lines : lines[0]]];
  });
  return Object.fromEntries(entries);
}

/** The options that differ from `before`. One that was emptied is `null`, which lifts a limit or restores a default. */
export function changesOf(options: readonly RemoteOption[], before: Values, values: Values): Record<string, unknown> {
  const changed = options.filter(({ key }) => (values[key] ?? '') !== (before[key] ?? ''));
  return { ...Object.fromEntries(changed.map(({ key }) => [key, null])), ...bodyOf(changed, values) };
}

/** A new folder in `storage`, named as the command would name it. */
export function folderFor(storage: string, values: Values, now: Date): string {
  const [, host = 'crawl'] = /^(?:https?:\/\/)?(?:[^/]*@)?([^/?#]+)/i.exec(seedsOf(values)[0] ?? '') ?? [];
  const stamp = now.toISOString().slice(0, 19).replace(/[-:]/g, '').replace('T', '-');
  return `${storage}/${host.replace(/[^\p{L}\d.]+/gu, '-')}-${stamp}`;
}

/** For a POSIX shell. */
const quoted = (word: string): string => (/^[\w@%+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

export function commandOf(options: readonly RemoteOption[], values: Values, out: string): string {
  const flags = options.flatMap((option) =>
    entriesOf(option, values)
      .map((line) => (option.key === 'credentials' ? line.replace(/:.*/s, ':PASSWORD') : line))
      .flatMap((line) => (isSwitch(option) ? longFlagOf(option) : [longFlagOf(option), line])),
  );
  return ['dowser', 'crawl', ...seedsOf(values), ...flags, '--out', out].map(quoted).join(' ');
}

const UNITS: Readonly<Record<string, Record<string, number>>> = {
  duration: { h: 3_600_000, m: 60_000, s: 1000, ms: 1 },
  size: { GB: 2 ** 30, MB: 2 ** 20, KB: 2 ** 10, B: 1 },
};

export const linesOfFields = (fields: FieldRules): string =>
  Object.entries(fields)
    .map(([name, rule]) => (typeof rule === 'string' ? `${name}=${rule}` : `${name}:${rule.type}=${rule.selector}`))
    .join('\n');

export function textOf(option: RemoteOption, stored: unknown): string {
  const argument = /<(.+)>/.exec(option.flag)?.[1] ?? '';
  const units = Object.entries(UNITS[argument] ?? {});
  if (isSwitch(option)) return GIVEN;
  if (Array.isArray(stored)) return stored.join('\n');
  if (typeof stored === 'number' && stored && units.length) {
    const [unit, worth] = units.find(([, each]) => stored % each === 0 || each === 1) as [string, number];
    return `${stored / worth}${unit}`;
  }
  if (typeof stored !== 'object' || !stored) return String(stored ?? '');
  if (argument === 'WxH') return Object.values(stored).join('x');
  return linesOfFields(stored as FieldRules);
}

/** Leaves out the options that are at their defaults. */
export function valuesOf(options: readonly RemoteOption[], stored: Readonly<Record<string, unknown>>): Values {
  const changed = options.filter(
    ({ key, default: usual }) => JSON.stringify(stored[key] ?? usual) !== JSON.stringify(usual),
  );
  const seeds = (stored.seeds as string[] | undefined)?.join('\n');
  return { seeds, ...Object.fromEntries(changed.map((option) => [option.key, textOf(option, stored[option.key])])) };
}
