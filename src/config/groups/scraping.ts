/** Options for rows from listings and for scripted steps. */
import { rule } from '../rules.js';
import { fieldRules, selector } from '../selectors.js';
import { list, option } from '../values.js';

export const scrapingOptions = {
  extract: option(fieldRules().default({}), {
    flag: '--extract <name=selector>',
    help: 'add a field to each record, or to each item; end with @attr for an attribute',
    repeatable: true,
  }),
  item: option(selector().optional(), {
    flag: '--item <selector>',
    help: 'each match is an item, within which the --extract fields are read',
  }),
  drop: option(list(selector()), {
    flag: '--drop <selector>',
    help: 'this part of a page is no content: not in its main text, Markdown, search or changes',
    repeatable: true,
    resumable: true,
  }),
  rules: list(rule),
};
