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

const SAYS_ERROR = /error|wrong|fail|错误|出错|失败|錯誤|失敗/i;

/** What a press can do that a reader would not have wanted. */
export type Harm = 'typed' | 'translated' | 'switched' | 'crashed';

export interface ClickResult extends Effect {
  readonly gain: Gain;
  /** What it showed belongs in the document. */
  readonly isKept: boolean;
  /** With one, nothing that it drew is kept. */
  readonly harm?: Harm;
  /** Addresses that name a panel of this page, not another page. */
  readonly places: readonly string[];
  /** It hid content and showed none, so a second press should bring that back. */
  readonly hasFolded: boolean;
  /** It was meant to show content, and the data for that did not come. */
  readonly lacking?: Reaction['lacking'];
}

type Pressed = Pick<Control, 'role' | 'label' | 'inMenu' | 'showsMore' | 'isButton' | 'hasPopup' | 'namesPanel'>;

const isBrief = ({ links, lines }: Gain): boolean => !links.length && charsOf(lines) < ERROR_MESSAGE_CHARS;
const withoutQuery = (url: string): string => url.replace(/\?[^#]*/, '');

/** A tab may well show its text and then fail to tell a tracker, so an error alone does not condemn what it drew. */
function harmOf(
  { showsMore, inMenu }: Pick<Control, 'showsMore' | 'inMenu'>,
  { changes, errors, hasFetched }: Reaction,
  gain: Gain,
): Harm | undefined {
  if (changes.hasTyped) return 'typed';
  if (gain.isTranslation) return 'translated';
  // A menu's entry that rewords a few lines, and wants that remembered, is a setting.
  const hasReworded = !hasFetched && changes.removedChars > 0 && gain.lines.length > 0 && isBrief(gain);
  if (inMenu && !showsMore && hasReworded && changes.hasTriedToStore) return 'switched';
  if (!errors.length || !(changes.hasDrawn || changes.removedChars)) return undefined;
  const text = gain.lines.map((line) => line.text).join('\n');
  const showsError = errors.some((message) => message.includes(' ') && text.includes(message));
  const isErrorView = isBrief(gain) && (!showsMore || !gain.placedLines || SAYS_ERROR.test(text));
  return showsError || isErrorView ? 'crashed' : undefined;
}

/** For an account, an address that a button would have loaded may be an action. */
function withCommands(gain: Gain, { isButton, showsMore }: Pressed, { addresses, routes }: Reaction['changes']): Gain {
  const isCommand = (url: string): boolean => addresses.includes(url) && !routes.includes(url);
  if (!isButton || showsMore || !addresses.length) return gain;
  return { ...gain, links: gain.links.map((link) => (isCommand(link.url) ? { ...link, command: 'button' } : link)) };
}

export function clickResultOf(
  control: Pressed,
  reaction: Reaction,
  findings: Pick<Findings, 'url' | 'weigh' | 'weighOtherPage'>,
): ClickResult {
  const { role, label, inMenu } = control;
  const { changes, view, ms, hasFetched, wasBlocked, lacking } = reaction;
  const { hasDrawn, addedChars, removedChars, keepsPrevious, isInPlace } = changes;
  const isPlace = (to: string): boolean =>
    role === 'open' && hasDrawn && withoutFragment(to) === withoutFragment(findings.url);
  const places = changes.addresses.filter(isPlace);
  const hasReplaced = removedChars > (role === 'switch' ? 0 : MIN_CONTENT_CHARS);
  const route = hasReplaced && !control.showsMore ? changes.bareRoute : undefined;
  const addresses = [...changes.addresses.filter((to) => !isPlace(to)), ...(route ? [route] : [])];
  // "Load more" may note its progress in the query. Any other address means that what is drawn is another page.
  const hasLeft = addresses.some((to) => hasReplaced || !hasDrawn || withoutQuery(to) !== withoutQuery(findings.url));

  let gain = hasLeft ? findings.weighOtherPage(view, addresses, label) : findings.weigh(view, addresses, label);
  if (route)
    gain = { ...gain, links: gain.links.map((link) => (link.url === route ? { ...link, isRoute: true } : link)) };
  gain = withCommands(gain, control, changes);
  const harm = hasLeft ? undefined : harmOf(control, reaction, gain);
  const isLittle = isBrief(gain);
  const wasMeant = role === 'plain' ? hasFetched : role !== 'hover';
  const isOnlyPager =
    role === 'page' && !hasFetched && isLittle && gain.lines.every(({ text }) => PAGE_NUMBERS.test(text));
  const isErrorMessage =
    !hasFetched &&
    isLittle &&
    (role === 'plain' || lacking === 'undeclared' ? wasBlocked : !hasDrawn && lacking === 'blocked');
  // Two panels may say the same, and each says it of its own heading.
  const newLines = role === 'open' || role === 'switch' ? gain.placedLines : gain.lines.length;
  if (harm) gain = { ...NO_GAIN, reject: gain.reject };
  else if (isOnlyPager || isErrorMessage || changes.isEcho) gain = NO_GAIN;
  else if (wasMeant && newLines && !isInPlace) gain = { ...gain, isReal: true };
  const hasOnlyAdded = role !== 'hover' && !isInPlace && (!hasReplaced || wasMeant) && gain.placedLines > 1;
  const mayShowContent = role !== 'hover' && role !== 'back' && !inMenu;
  const isForContent = role === 'chosen' || (mayShowContent && (role !== 'plain' || lacking === 'undeclared'));
  return {
    gain,
    isKept: !harm && (gain.isReal || role === 'switch' || hasOnlyAdded),
    harm,
    places,
    hasGained: gain.isReal,
    hasUnhidden: changes.shown.chars > 0 && !inMenu && !control.hasPopup && !control.namesPanel && !harm,
    hasReplaced,
    hasLeft,
    hasFolded: hasReplaced && addedChars <= MIN_CONTENT_CHARS && role === 'plain' && !harm,
    keepsPrevious,
    hasFetched,
    ms,
    // A panel with an address of its own would otherwise cost a visit.
    isRepetitive: !gain.links.length && !places.length && gain.lines.length < NEW_SHARE * gain.placedLines,
    drawing: hasDrawn ? (view?.root.key ?? '') : '',
    lacking: isForContent && isLittle && !hasLeft && !(hasFetched && lacking === 'blocked') ? lacking : undefined,
  };
}
