/** Options that say how a page is loaded. */

import { deviceName } from '../devices.js';
import type { PageHandler } from '../handler.js';
import { selector } from '../selectors.js';
import { duration, hook, list, oneOf, option, parsed, pattern, text, toggle } from '../values.js';

const RENDER_MODES = ['auto', 'always', 'never'] as const;
const TRACKER_USES = ['block', 'load'] as const;
const COLOR_SCHEMES = ['light', 'dark'] as const;

export interface Viewport {
  readonly width: number;
  readonly height: number;
}

function viewportOf(input: unknown): Viewport | undefined {
  const given = input as Partial<Viewport> | null;
  const written = typeof input === 'string' ? input : `${given?.width}x${given?.height}`;
  const [, width, height] = /^([1-9]\d{1,3})\s*[x×*]\s*([1-9]\d{1,3})$/i.exec(written.trim()) ?? [];
  return width ? { width: Number(width), height: Number(height) } : undefined;
}

function localeOf(input: unknown): string | undefined {
  try {
    return Intl.getCanonicalLocales(String(input).replace('_', '-'))[0];
  } catch {
    return undefined;
  }
}

export const renderingOptions = {
  render: option(oneOf(RENDER_MODES).default('auto'), {
    flag: '--render <when>',
    help: 'use the browser for every page, for none, or where it is needed',
    choices: RENDER_MODES,
    shown: 'auto',
  }),
  waitFor: option(selector().optional(), {
    flag: '--wait-for <selector>',
    help: 'a page is not ready until this is in it',
  }),
  click: option(list(selector()), { flag: '--click <selector>', help: 'click these too', repeatable: true }),
  noClick: option(list(selector()), {
    flag: '--no-click <selector>',
    help: 'never click these, or anything within them',
    repeatable: true,
  }),
  explore: option(toggle().default(true), { flag: '--no-explore', help: 'do not scroll or click' }),
  exploreTime: option(duration().default(60_000), {
    flag: '--explore-time <duration>',
    help: 'most time spent scrolling and clicking on a page',
    shown: '60s',
  }),
  block: option(list(pattern()), {
    flag: '--block <regex>',
    help: 'pages may not load addresses that match',
    repeatable: true,
  }),
  trackers: option(oneOf(TRACKER_USES).optional(), {
    flag: '--trackers <use>',
    help: 'whether pages may reach known advert and analytics hosts',
    choices: TRACKER_USES,
    shown: "block, unless the crawl keeps a page's look or audits it",
  }),
  viewport: option(
    parsed<Viewport, string | Viewport>('a width and height such as 1280x800', viewportOf).default({
      width: 1280,
      height: 800,
    }),
    { flag: '--viewport <WxH>', help: "the window's size", shown: '1280x800' },
  ),
  device: option(parsed('a device by Playwright\'s name, such as "Pixel 7" or "iPhone 15"', deviceName).optional(), {
    flag: '--device <name>',
    help: 'take the screen, touch and user agent of a device, such as "Pixel 7"',
  }),
  colorScheme: option(oneOf(COLOR_SCHEMES).default('light'), {
    flag: '--color-scheme <scheme>',
    help: 'the colours that the browser prefers',
    choices: COLOR_SCHEMES,
    shown: 'light',
  }),
  locale: option(parsed('a language tag such as en-GB or zh-CN', localeOf).optional(), {
    flag: '--locale <tag>',
    help: "the browser's language",
    shown: "the system's",
  }),
  browser: option(text().optional(), {
    flag: '--browser <path>',
    help: 'the Chromium to run; also DOWSER_BROWSER',
    shown: 'found',
    local: true,
    resumable: true,
  }),
  beforeLoad: hook<PageHandler>(
    "runs on Playwright's page before each navigation; what it adds to the page ends with the visit",
  ),
  onPage: hook<PageHandler>("runs on Playwright's page once it is ready, and before it is captured"),
};
