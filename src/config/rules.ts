/** Rules: what to read from, and do on, the URLs that match a pattern. They are plain data. */
import { unescape as unescapeUrl } from 'node:querystring';
import { z } from 'zod';
import { fieldNeedingItem, fieldRules, selector } from './selectors.js';
import { compilePattern, pattern } from './values.js';

const only = <Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> =>
  z.strictObject(shape, { error: `expected only ${Object.keys(shape).join(', ')}` });

export const rule = only({
  match: pattern(),
  item: selector().optional(),
  extract: fieldRules().optional(),
}).refine(({ item, extract }) => item || !fieldNeedingItem(extract), {
  error: 'expected "item" beside a field that is only an @attribute',
});

export type Rule = z.output<typeof rule>;

/** In their order. People write `/新闻/`, not its escapes, so both spellings are tried. */
export const rulesFor = <Each extends Pick<Rule, 'match'>>(rules: readonly Each[], url: string): Each[] =>
  rules.filter(({ match }) => [url, unescapeUrl(url)].some((spelling) => compilePattern(match).test(spelling)));
