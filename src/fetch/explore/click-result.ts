/** What a press did: revealed content, replaced some, led to another page, or nothing. Pure. */
import { hash } from 'node:crypto';
import { withoutFragment } from '../../urls/normalise.js';
import type { Control } from '../page/agent/explore/controls.js';
import { charsOf, type Findings, type Gain, NO_GAIN } from './findings.js';
import type { Reaction } from './page-actions.js';
import type { Effect } from './plan.js';

/** Fewer characters than this coming or going are a label or a spinner, not content. */
const MIN_CONTENT_CHARS = 20;
/** Text this short, after a request was held back, is the page's complaint about that. */
const ERROR_MESSAGE_CHARS = 200;
/** A pager that only shows and hides rows which the page has already draws nothing new but its own numbers. */
const PAGE_NUMBERS = /^\d{1,5}$/;

export interface ClickResult extends Effect {
  readonly gain: Gain;
  /** Addresses that name a panel of this page, not another page. */
  readonly places: readonly string[];
  /** It hid content and showed none, so a second press should bring that back. */
  readonly hasFolded: boolean;
}

const withoutQuery = (url: string): string => url.replace(/\?[^#]*/, '');

export function clickResultOf(
  { role, label }: Control,
  { changes, hasFetched, wasBlocked }: Reaction,
  findings: Pick<Findings, 'url' | 'weigh'>,
): ClickResult {
  const { html, addedChars, removedChars, keepsPrevious } = changes;
  const isPlace = (to: string): boolean =>
    role === 'open' && html !== '' && withoutFragment(to) === withoutFragment(findings.url);
  const addresses = changes.addresses.filter((to) => !isPlace(to));
  const hasReplaced = removedChars > (role === 'switch' ? 0 : MIN_CONTENT_CHARS);
  // "Load more" may note its progress in the query. Any other address means that what is drawn is another page.
  const hasLeft = addresses.some((to) => hasReplaced || !html || withoutQuery(to) !== withoutQuery(findings.url));

  let gain = findings.weigh(html, addresses, label);
  if (hasLeft) gain = { lines: [], links: gain.links, isReal: gain.links.length > 0 };
  const isBrief = !gain.links.length && charsOf(gain.lines.map(({ text }) => text)) < ERROR_MESSAGE_CHARS;
  const wasMeant = role === 'plain' ? hasFetched : role !== 'hover';
  const isOnlyPager =
    role === 'page' && !hasFetched && isBrief && gain.lines.every(({ text }) => PAGE_NUMBERS.test(text));
  if (isOnlyPager || (wasBlocked && !hasFetched && role === 'plain' && isBrief)) gain = NO_GAIN;
  else if (wasMeant && gain.lines.length && !changes.isInPlace) gain = { ...gain, isReal: true };
  return {
    gain,
    places: changes.addresses.filter(isPlace),
    hasGained: gain.isReal,
    hasReplaced,
    hasLeft,
    hasFolded: hasReplaced && addedChars <= MIN_CONTENT_CHARS && role === 'plain',
    keepsPrevious,
    hasFetched,
    drawing: html && hash('sha1', html),
  };
}
