/** What a press did: revealed content, replaced some, led to another page, or nothing. Pure. */
import { withoutFragment } from '../../urls/normalise.js';
import type { Control } from '../page/agent/explore/controls.js';
import { charsOf, type Findings, type Gain, NO_GAIN } from './findings.js';
import type { Reaction } from './page-actions.js';
import type { Effect } from './plan.js';

/** Fewer characters than this coming or going are a label or a spinner, not content. */
const MIN_CONTENT_CHARS = 20;
/** Text this short, after a request was blocked, is the page's error message about that. */
const ERROR_MESSAGE_CHARS = 200;
/** A view in which fewer of the lines than this are new to the page is repetitive. */
const NEW_SHARE = 0.1;
/** A pager that only shows and hides rows which the page has already draws nothing new but its own numbers. */
const PAGE_NUMBERS = /^\d{1,5}$/;

export interface ClickResult extends Effect {
  readonly gain: Gain;
  /** What it showed belongs in the document. */
  readonly isKept: boolean;
  /** Addresses that name a panel of this page, not another page. */
  readonly places: readonly string[];
  /** It hid content and showed none, so a second press should bring that back. */
  readonly hasFolded: boolean;
  /** It was meant to show content, and the data for that did not come. */
  readonly lacking?: Reaction['lacking'];
}

const withoutQuery = (url: string): string => url.replace(/\?[^#]*/, '');

export function clickResultOf(
  { role, label, inMenu }: Pick<Control, 'role' | 'label' | 'inMenu'>,
  { changes, view, ms, hasFetched, wasBlocked, lacking }: Reaction,
  findings: Pick<Findings, 'url' | 'weigh' | 'weighOtherPage'>,
): ClickResult {
  const { hasDrawn, addedChars, removedChars, keepsPrevious, isInPlace } = changes;
  const isPlace = (to: string): boolean =>
    role === 'open' && hasDrawn && withoutFragment(to) === withoutFragment(findings.url);
  const addresses = changes.addresses.filter((to) => !isPlace(to));
  const hasReplaced = removedChars > (role === 'switch' ? 0 : MIN_CONTENT_CHARS);
  // "Load more" may note its progress in the query. Any other address means that what is drawn is another page.
  const hasLeft = addresses.some((to) => hasReplaced || !hasDrawn || withoutQuery(to) !== withoutQuery(findings.url));

  let gain = hasLeft ? findings.weighOtherPage(view, addresses, label) : findings.weigh(view, addresses, label);
  const isBrief = !gain.links.length && charsOf(gain.lines) < ERROR_MESSAGE_CHARS;
  const wasMeant = role === 'plain' ? hasFetched : role !== 'hover';
  const isOnlyPager =
    role === 'page' && !hasFetched && isBrief && gain.lines.every(({ text }) => PAGE_NUMBERS.test(text));
  const isErrorMessage = !hasFetched && isBrief && (role === 'plain' ? wasBlocked : !hasDrawn && lacking === 'blocked');
  // Two panels may say the same, and each says it of its own heading.
  const newLines = role === 'open' || role === 'switch' ? gain.placedLines : gain.lines.length;
  if (isOnlyPager || isErrorMessage) gain = NO_GAIN;
  else if (wasMeant && newLines && !isInPlace) gain = { ...gain, isReal: true };
  const hasOnlyAdded = role !== 'hover' && !isInPlace && (!hasReplaced || wasMeant) && gain.placedLines > 1;
  const isForContent = role === 'chosen' || (role !== 'plain' && role !== 'hover' && role !== 'back' && !inMenu);
  return {
    gain,
    isKept: gain.isReal || role === 'switch' || hasOnlyAdded,
    places: changes.addresses.filter(isPlace),
    hasGained: gain.isReal,
    hasReplaced,
    hasLeft,
    hasFolded: hasReplaced && addedChars <= MIN_CONTENT_CHARS && role === 'plain',
    keepsPrevious,
    hasFetched,
    ms,
    isRepetitive: !gain.links.length && gain.lines.length < NEW_SHARE * gain.placedLines,
    drawing: hasDrawn ? (view?.root.key ?? '') : '',
    lacking: isForContent && isBrief && !hasLeft && !(hasFetched && lacking === 'blocked') ? lacking : undefined,
  };
}
