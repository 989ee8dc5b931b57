/** The selectors that options take. */
import { compile } from 'css-select';
import type { z } from 'zod';
import { entriesOf, parsed } from './values.js';

export const isSelector = (input: unknown): input is string => compiles(input);

/** A step may also name its control by its words, as Playwright does. */
export const isStepSelector = (input: string): boolean =>
  compiles(input, { pseudos: { 'has-text': hasText, 'text-is': hasText } });

/** Only checked here, never run. Its second parameter tells the compiler that it takes an argument. */
const hasText = (_element: unknown, _text?: string | null): boolean => true;

function compiles(input: unknown, options?: Parameters<typeof compile>[1]): boolean {
  try {
    return typeof input === 'string' && input.trim() !== '' && Boolean(compile(input, options));
  } catch {
    return false;
  }
}

export const selector = (): z.ZodType<string, string> =>
  parsed('a CSS selector', (input) => (isSelector(input) ? input : undefined));

/** Splits `SELECTOR[@attr]`. `@attr` alone has no selector: it means the item itself. */
export function parseFieldRule(rule: string): { selector?: string; attribute?: string } {
  const [, selector, attribute] = /^(.*)@([\w:-]+)$/s.exec(rule) ?? [];
  return attribute ? { selector: selector?.trim() || undefined, attribute } : { selector: rule };
}

export const FIELD_TYPES = ['text', 'number', 'list', 'url', 'html'] as const;
export type FieldType = (typeof FIELD_TYPES)[number];

/** `SELECTOR[@attribute]`, with or without the type of its value. */
export type FieldRule = string | { readonly selector: string; readonly type: FieldType };
export type FieldRules = Readonly<Record<string, FieldRule>>;

/** As `item`, it leaves the list and its fields to be found. */
export const AUTO = 'auto';

export const selectorOfField = (rule: FieldRule): string => (typeof rule === 'string' ? rule : rule.selector);

/** `name:type` is how a flag gives a type. */
function fieldOf([given, value]: readonly [string, unknown]): [string, FieldRule] | undefined {
  const [, name = given, named] = new RegExp(`^(.*):(${FIELD_TYPES.join('|')})$`).exec(given.trim()) ?? [];
  const {
    selector: text,
    type = named,
    ...others
  } = (typeof value === 'string' ? { selector: value } : { ...(value as object) }) as Record<string, unknown>;
  if (!name.trim() || typeof text !== 'string' || Object.keys(others).length) return undefined;
  const { selector } = parseFieldRule(text.trim());
  if (selector !== undefined && !isSelector(selector)) return undefined;
  if (type === undefined) return [name.trim(), text.trim()];
  const known = FIELD_TYPES.find((each) => each === type);
  return known && [name.trim(), { selector: text.trim(), type: known }];
}

export const fieldRules = (): z.ZodType<FieldRules, string | readonly string[] | FieldRules> =>
  parsed(`NAME=SELECTOR or NAME=SELECTOR@attribute, and as a type one of ${FIELD_TYPES.join(', ')}`, (input) => {
    const fields = entriesOf(input, '=').map(fieldOf);
    return fields.every((each) => each !== undefined) ? Object.fromEntries(fields) : undefined;
  });

/** The first of these fields that only an item can have. */
export const fieldNeedingItem = (fields: FieldRules = {}): string | undefined =>
  Object.keys(fields).find((name) => parseFieldRule(selectorOfField(fields[name] ?? '')).selector === undefined);
