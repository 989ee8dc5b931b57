/** The kinds of value that options take. Each accepts both the typed form and the text of a flag. */
import bytes from 'bytes';
import ms from 'ms';
import { z } from 'zod';

/** How an option shows on the command line and in a form. */
export interface OptionInfo {
  /** In commander's notation, such as `--depth <n>`. */
  readonly flag: string;
  readonly help: string;
  /** The default, in words. */
  readonly shown?: string;
  readonly repeatable?: boolean;
  readonly choices?: readonly string[];
  /** It runs code or names a file: only someone at this machine may set it. */
  readonly local?: boolean;
  /** It may hold a credential, and is kept out of the crawl's folder. */
  readonly secret?: boolean;
  /** `resume` may change it. */
  readonly resumable?: boolean;
}

export const optionInfo = z.registry<OptionInfo>();

/** Lets the compiler know which options `resume` takes. No value has this property. */
export interface Resumable {
  readonly isResumable: true;
}

export function option<T extends z.ZodType>(schema: T, info: OptionInfo & { resumable: true }): T & Resumable;
export function option<T extends z.ZodType>(schema: T, info: OptionInfo): T;
export function option<T extends z.ZodType>(schema: T, info: OptionInfo): T {
  optionInfo.add(schema, info);
  return schema;
}

/** A schema from a function that gives the value, or undefined when its input is not `expected`. */
export function parsed<Output, Input = string>(
  expected: string,
  parse: (input: unknown) => Output | undefined,
): z.ZodType<Output, Input> {
  return z.custom<Input>().transform((input, context) => {
    const value = parse(input);
    if (value !== undefined) return value;
    context.issues.push({ code: 'custom', input, message: `expected ${expected}` });
    return z.NEVER;
  });
}

function numberOf(input: unknown): number {
  if (typeof input === 'string' && input.trim()) return Number(input);
  return typeof input === 'number' ? input : Number.NaN;
}

export const count = (least: number): z.ZodType<number, number | `${number}`> =>
  parsed(`a whole number, ${least} or more`, (input) => {
    const value = numberOf(input);
    return Number.isSafeInteger(value) && value >= least ? value : undefined;
  });

export const share = (): z.ZodType<number, number | `${number}`> =>
  parsed('a number from 0 to 1', (input) => {
    const value = numberOf(input);
    return value >= 0 && value <= 1 ? value : undefined;
  });

/** A number is in the base unit. Text must name its unit, since "30" could mean either seconds or milliseconds. */
function measured(
  input: unknown,
  least: number,
  read: (text: string) => number | null | undefined,
): number | undefined {
  const hasUnit = typeof input === 'string' && /^\s*(0|[\d.]+\s*[a-z]+)\s*$/i.test(input);
  const value = typeof input === 'number' ? input : hasUnit ? read(input.trim()) : undefined;
  return typeof value === 'number' && Number.isFinite(value) && value >= least ? value : undefined;
}

/** Node's timers overflow at 24.8 days. */
const LONGEST_MS = 20 * 86_400_000;

function durationOf(input: unknown, leastMs: number): number | undefined {
  const value = measured(input, leastMs, (text) => ms(text as ms.StringValue));
  return value !== undefined && value <= LONGEST_MS ? value : undefined;
}

const DURATION_FORM = 'with its unit, such as 250ms, 30s or 2h, up to 20d';

export const duration = (leastMs = 0): z.ZodType<number, number | string> =>
  parsed(`a duration ${leastMs ? 'above zero ' : ''}${DURATION_FORM}`, (input) => durationOf(input, leastMs));

export const durationOr = <const Word extends string>(word: Word): z.ZodType<number | Word, number | string> =>
  parsed(`a duration ${DURATION_FORM}, or "${word}"`, (input) => (input === word ? word : durationOf(input, 0)));

export const size = (): z.ZodType<number, number | string> =>
  parsed('a size with its unit, such as 500KB or 20MB', (input) =>
    measured(input, 1, (text) => (/\d\s*[kmg]?b$/i.test(text) ? bytes.parse(text) : undefined)),
  );

export const text = (): z.ZodType<string, string> =>
  parsed('some text', (input) => (typeof input === 'string' && input.trim() ? input : undefined));

export const toggle = (): z.ZodType<boolean, boolean> =>
  parsed('true or false', (input) => (typeof input === 'boolean' ? input : undefined));

export const oneOf = <const T extends string>(choices: readonly T[]): z.ZodType<T, T> =>
  parsed(`one of ${choices.join(', ')}`, (input) => choices.find((choice) => choice === input));

export const pattern = (): z.ZodType<string, string | RegExp> =>
  parsed('a regular expression', (input) => {
    // Patterns are stored as text, so the one flag that matters for a URL becomes a prefix.
    if (input instanceof RegExp) return `${input.ignoreCase ? '(?i)' : ''}${input.source}`;
    try {
      return typeof input === 'string' && compilePattern(input) ? input : undefined;
    } catch {
      return undefined;
    }
  });

export const compilePattern = (source: string): RegExp =>
  source.startsWith('(?i)') ? new RegExp(source.slice(4), 'i') : new RegExp(source);

/** One value or several; none by default. */
export function list<Output, Input>(
  item: z.ZodType<Output, Input>,
): z.ZodDefault<z.ZodType<Output[], Input | readonly Input[]>> {
  const several = z.preprocess((input) => (Array.isArray(input) ? input : [input]), z.array(item));
  return (several as z.ZodType<Output[], Input | readonly Input[]>).default([]);
}

/** The entries of an object, or of `name<separator>value` texts. */
export function entriesOf(input: unknown, separator: string): [string, unknown][] {
  if (typeof input === 'object' && input !== null && !Array.isArray(input)) return Object.entries(input);
  return [input].flat().map((each) => {
    const [name = '', ...rest] = String(each).split(separator);
    return [name, rest.length ? rest.join(separator) : undefined];
  });
}

/** `name<separator>value` texts, or an object of the same. */
export function pairs(
  separator: string,
  expected: string,
  isValid: (name: string, value: string) => boolean,
): z.ZodType<Record<string, string>, string | readonly string[] | Readonly<Record<string, string>>> {
  return parsed(expected, (input) => {
    const entries: [string, string][] = [];
    for (const [name, value] of entriesOf(input, separator)) {
      if (value === undefined || !isValid(name.trim(), String(value).trim())) return undefined;
      entries.push([name.trim(), String(value).trim()]);
    }
    return Object.fromEntries(entries);
  });
}

export const hook = <T>(help: string): z.ZodOptional<z.ZodType<T, T>> =>
  parsed<T, T>('a function', (input) => (typeof input === 'function' ? (input as T) : undefined))
    .optional()
    .describe(help);
