/** Options that say what is kept of a page, besides its HTML and text. */
import { list, option, pairs, parsed, share, toggle } from '../values.js';
import { isSelector, selector } from './rendering.js';

/** Splits `SELECTOR[@attr]`. */
export function parseFieldRule(rule: string): { selector: string; attribute?: string } {
  const [, selector, attribute] = /^(.+)@([\w:-]+)$/s.exec(rule) ?? [];
  return selector ? { selector, attribute } : { selector: rule };
}

const SCREENSHOT_AREAS = ['viewport', 'full'] as const;
export type ScreenshotArea = (typeof SCREENSHOT_AREAS)[number];

function areaOf(input: unknown): ScreenshotArea | false | undefined {
  if (typeof input === 'boolean') return input && 'full';
  return SCREENSHOT_AREAS.find((area) => area === input);
}

export const captureOptions = {
  screenshot: option(
    parsed<ScreenshotArea | false, ScreenshotArea | boolean>('viewport or full', areaOf).default(false),
    {
      flag: '--screenshot [area]',
      help: 'save a picture of each page, in full unless this says viewport',
      choices: SCREENSHOT_AREAS,
    },
  ),
  mask: option(list(selector), {
    flag: '--mask <selector>',
    help: 'a recrawl does not compare this part of the screenshots',
    repeatable: true,
    resumable: true,
  }),
  restyleThreshold: option(share().default(0), {
    flag: '--restyle-threshold <share>',
    help: 'a page is restyled if more than this share of its pixels differ, from 0 to 1',
    shown: '0',
    resumable: true,
  }),
  pdf: option(toggle().default(false), { flag: '--pdf', help: 'print each page to a PDF file' }),
  audit: option(toggle().default(false), {
    flag: '--audit',
    help: 'for "dowser problems": load each page with its images, and ask once for each outside link',
  }),
  mhtml: option(toggle().default(false), { flag: '--mhtml', help: 'save each page as one file that opens offline' }),
  archive: option(toggle().default(false), {
    flag: '--archive',
    help: 'keep every response that a page loads, for the site, warc and wacz exports',
  }),
  trace: option(toggle().default(false), {
    flag: '--trace',
    help: 'save a Playwright trace of each page; pages are then loaded one at a time',
  }),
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
