/** Options for rows from listings and for scripted steps. */

import type { RecordHandler } from '../handler.js';
import { rule } from '../rules.js';
import { fieldRules, selector } from '../selectors.js';
import { hook, list, option, pattern } from '../values.js';

export const scrapingOptions = {
  extract: option(fieldRules().default({}), {
    flag: '--extract <name=selector>',
    help: 'add a field to each record, or to each item; end with @attr for an attribute, and write name:number for a type',
    repeatable: true,
  }),
  item: option(selector().optional(), {
    flag: '--item <selector>',
    help: 'each match is an item, within which the --extract fields are read; "auto" finds the list and its fields',
  }),
  rowExtract: option(fieldRules().default({}), {
    flag: '--row-extract <name=selector>',
    help: 'add a field to each item, from the page that the item links to',
    repeatable: true,
  }),
  capture: option(list(pattern()), {
    flag: '--capture <regex>',
    help: "keep the answers to a page's own requests whose address matches",
    repeatable: true,
  }),
  drop: option(list(selector()), {
    flag: '--drop <selector>',
    help: 'this part of a page is no content: not in its main text, Markdown, search or changes',
    repeatable: true,
    resumable: true,
  }),
  rules: list(rule).describe('what to read from, and do on, the URLs that match a pattern'),
  onRecord: hook<RecordHandler>(
    "runs on each page's record before it is saved, however it was fetched; returning false discards the page",
  ),
};
