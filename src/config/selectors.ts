/** The selectors that options take. */
import { compile } from 'css-select';
import type { z } from 'zod';
import { pairs, parsed } from './values.js';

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

export const fieldRules = (): ReturnType<typeof pairs> =>
  pairs('=', 'NAME=SELECTOR or NAME=SELECTOR@attribute', (name, rule) => {
    const { selector } = parseFieldRule(rule);
    return name !== '' && (selector === undefined || isSelector(selector));
  });

/** The first of these fields that only an item can have. */
export const fieldNeedingItem = (fields: Readonly<Record<string, string>> = {}): string | undefined =>
  Object.keys(fields).find((name) => parseFieldRule(fields[name] ?? '').selector === undefined);
