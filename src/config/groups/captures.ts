/** Options that say what is kept of a page, besides its HTML and text. */
import { selector } from '../selectors.js';
import { list, option, parsed, share, toggle } from '../values.js';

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
  mask: option(list(selector()), {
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
};
