/**
 * Recognises pages that stand in for the one that was asked for: challenges, sign-in walls and "not found" views. A form
 * or a phrase on a page with content is none of these. Pure.
 */
import type { Content, PageCapture, SkipReason } from '../model.js';
import { placeOf } from '../urls/places.js';
import { provenNotFound, titleParts } from './not-found.js';
import { CHALLENGE_TEXT, CHALLENGE_TITLE, SIGN_IN_ADDRESS, SIGN_IN_DEMAND, SIGN_IN_HEADING } from './vocabulary.js';

/** A stand-in says little. A longer page that uses the same words is about the subject. */
const BRIEF_CHARS = 600;
/** No more than an instruction. */
const BARE_CHARS = 200;
/** A sign-in page at its own address may add its terms and its other ways in. */
const SIGN_IN_PAGE_CHARS = 3000;
const FEW_LINKS = 5;

/** A challenge gives its instruction at once, at most after a heading. */
const OPENING_LINES = 2;

/** Some of these are also put into a protected site's ordinary pages. */
const VENDOR_MARK =
  /\/cdn-cgi\/challenge-platform\/h\/|_cf_chl_opt|captcha-delivery\.com|px-captcha|_Incapsula_Resource/;

/** The first step of a form that asks for the password later. */
const ACCOUNT_FIELD =
  /<input\b[^<>]{0,500}\b(type=["']?(email|tel)|autocomplete=["']?username|name=["']?(user|e-?mail|login|identifier|account|phone|mobile))/i;

function isChallenge({ content, status, headers, html }: PageCapture): boolean {
  if (headers['cf-mitigated'] === 'challenge') return true;
  const isRefusal = [403, 429, 503].includes(status);
  if (!isRefusal && content.mainText.length > BRIEF_CHARS) return false;
  const [inTitle, inText] = [CHALLENGE_TITLE.test(content.title), CHALLENGE_TEXT.test(content.text)];
  if (isRefusal) return inTitle || inText || VENDOR_MARK.test(html);
  // A form that asks for a message or an address may have a captcha of its own.
  const asksForMore = /<textarea\b/i.test(html) || ACCOUNT_FIELD.test(html);
  const opensWithIt = !asksForMore && CHALLENGE_TEXT.test(content.text.split('\n', OPENING_LINES).join('\n'));
  if (!inTitle && !opensWithIt) return false;
  return VENDOR_MARK.test(html) || (inText && content.text.length <= BARE_CHARS && content.links.length < FEW_LINKS);
}

const pathOf = (url: string): string => placeOf(url).replace(/^\w+:\/\/[^/]*/, '');

/** By its path, or by a parameter that chooses the page, as `?do=login` and `?title=UserLogin` do. */
function namesSignIn(url: string): boolean {
  const values = [...new URL(url).searchParams.values()].filter((value) => !value.includes('/'));
  const words = values.map((value) => `/${value.replace(/:|(?<=[a-z])(?=Log|Sign)/g, '/')}`);
  return [pathOf(url), ...words].some((name) => SIGN_IN_ADDRESS.test(name));
}

/** What a page calls itself. A box may stand before the page's own heading, which is the one that its title repeats. */
function namesOf({ title, headings, mainText }: Content): string[] {
  const parts = titleParts(title);
  if (!headings.length) return [mainText.split('\n', 1)[0] ?? '', ...parts];
  return [headings.find((heading) => heading === title || heading === parts[1]) ?? headings[0] ?? ''];
}

export function isSignInWall({ content, status, html, url }: PageCapture, linkedUrl: string): boolean {
  if (status === 401) return true;
  const { mainText, hasPasswordField } = content;
  if (!hasPasswordField && !ACCOUNT_FIELD.test(html)) return false;
  // A sign-in page that was linked as such is what was asked for.
  if (namesSignIn(linkedUrl) || mainText.length > SIGN_IN_PAGE_CHARS) return false;
  const wasSentAway = placeOf(url) !== placeOf(linkedUrl);
  const isBrief = mainText.length <= BRIEF_CHARS;
  const isNamedSignIn = namesOf(content).some(
    (name) => SIGN_IN_HEADING.test(name) && (hasPasswordField || wasSentAway || !/^welcome/i.test(name)),
  );
  if (wasSentAway && SIGN_IN_ADDRESS.test(pathOf(url))) return hasPasswordField || isBrief || isNamedSignIn;
  if (!isBrief) return false;
  if (status === 403 && hasPasswordField) return true;
  if (mainText.length <= BARE_CHARS && SIGN_IN_DEMAND.test(mainText)) return true;
  // A site's front page may be its sign-in page, and still lead to its public pages.
  return isNamedSignIn && (wasSentAway || pathOf(url) !== '/');
}

/** `linkedUrl` is the address before any redirect. */
export function wallOf(capture: PageCapture, linkedUrl: string): SkipReason | undefined {
  if (isChallenge(capture)) return { reason: 'blocked', message: 'the site answered with a bot challenge' };
  if (isSignInWall(capture, linkedUrl))
    return { reason: 'blocked', message: 'the site asks to sign in; see --sign-in, "dowser login" and --auth' };
  return provenNotFound(capture, linkedUrl);
}
