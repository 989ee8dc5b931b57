/** Options that say what is kept of a page, besides its HTML and text. */
import { option, pairs } from '../values.js';
import { isSelector } from './rendering.js';

/** Splits `SELECTOR[@attr]`. */
export function parseFieldRule(rule: string): { selector: string; attribute?: string } {
  const [, selector, attribute] = /^(.+)@([\w:-]+)$/s.exec(rule) ?? [];
  return selector ? { selector, attribute } : { selector: rule };
}

export const captureOptions = {
  extract: option(
    pairs('=', 'NAME=SELECTOR or NAME=SELECTOR@attribute', (name, rule) => {
      return name !== '' && isSelector(parseFieldRule(rule).selector);
    }).default({}),
    {
      flag: '--extract <name=selector>',
      help: 'add a field to each record; end with @attr for an attribute',
      repeatable: true,
    },
  ),
};
