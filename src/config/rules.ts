/** Rules: what to read from, and do on, the URLs that match a pattern. They are plain data. */
import { unescape as unescapeUrl } from 'node:querystring';
import { z } from 'zod';
import { fieldNeedingItem, fieldRules, isStepSelector, selector } from './selectors.js';
import { compilePattern, list, parsed, pattern, text } from './values.js';

export const EACH = '{each}';

const only = <Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> =>
  z.strictObject(shape, { error: `expected only ${Object.keys(shape).join(', ')}` });

/** YAML reads `2024` as a number. */
const value = parsed<string, string | number>('some text', (input) =>
  typeof input === 'string' || typeof input === 'number' ? String(input) : undefined,
);
const target = parsed('a CSS selector', (input) =>
  typeof input === 'string' && isStepSelector(input.replaceAll(EACH, 'n')) ? input : undefined,
);
const entry = only({ selector: target, value });

const ACTIONS = {
  fill: entry.optional(),
  select: entry.optional(),
  click: target.optional(),
  check: target.optional(),
  press: text().optional(),
  waitFor: target.optional(),
};

const step = only(ACTIONS).refine((given) => Object.values(given).filter(Boolean).length === 1, {
  error: `expected one of ${Object.keys(ACTIONS).join(', ')} in each step`,
});

export const rule = only({
  match: pattern(),
  item: selector().optional(),
  extract: fieldRules().optional(),
  waitFor: selector().optional(),
  each: list(value),
  steps: list(step),
})
  .refine(({ item, extract }) => item || !fieldNeedingItem(extract), {
    error: 'expected "item" beside a field that is only an @attribute',
  })
  .refine(({ each, steps }) => each.length > 0 === JSON.stringify(steps).includes(EACH), {
    error: `expected both "each" and a step with ${EACH}, or neither`,
  });

export type Rule = z.output<typeof rule>;
export type Step = Rule['steps'][number];

export const needsBrowser = ({ steps, waitFor }: Rule): boolean => steps.length > 0 || waitFor !== undefined;

/** People write `/新闻/`, not its escapes, so both spellings are tried. */
export const matchesAny = (patterns: readonly string[], url: string): boolean =>
  patterns.some((each) => [url, unescapeUrl(url)].some((spelling) => compilePattern(each).test(spelling)));

/** In their order. */
export const rulesFor = <Each extends Pick<Rule, 'match'>>(rules: readonly Each[], url: string): Each[] =>
  rules.filter(({ match }) => matchesAny([match], url));
