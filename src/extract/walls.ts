/**
 * Recognises pages that stand in for the one that was asked for: challenges, sign-in walls and "not found" views. A form
 * or a phrase on a page with content is none of these. Pure.
 */
import type { PageCapture, SkipReason } from '../model.js';
import { placeOf } from '../urls/places.js';
import { provenNotFound, titleParts } from './not-found.js';

/** A stand-in says little. A longer page that uses the same words is about the subject. */
const BRIEF_CHARS = 600;
/** No more than an instruction. */
const BARE_CHARS = 200;
/** A sign-in page at its own address may add its terms and its other ways in. */
const SIGN_IN_PAGE_CHARS = 3000;
const FEW_LINKS = 5;

const CHALLENGE_TITLE =
  /^(just a moment|attention required|access denied|are you (a )?(robot|human)|robot check|security check|pardon our interruption|one more step|(human|bot) verification|ddos-guard|请稍候|安全验证|人机验证|访问验证|.{0,6}验证码)/i;
const CHALLENGE_TEXT =
  /(verify(ing)?|confirm|prove) (that )?you are (a )?(human|not a (ro)?bot)|checking (if the site connection|your browser)|enable javascript and cookies to continue|unusual traffic from your|complete the (security check|captcha)|press (&|and) hold|请完成(安全|人机)?验证|拖动.{0,4}滑块/i;
/** Some of these are also put into a protected site's ordinary pages. */
const VENDOR_MARK =
  /\/cdn-cgi\/challenge-platform\/h\/|_cf_chl_opt|captcha-delivery\.com|px-captcha|_Incapsula_Resource/;

const SIGN_IN_PLACE = /(^|[/._#-])(log[-_]?(in|on)|sign[-_]?in|auth\w*|sso|sessions?|passport)([/._?-]|$)/i;
const SIGN_IN_HEADING =
  /^(please )?((sign|log) ?(in|on)( to .{1,40}| with .{1,30})?|welcome back|(用户|账号|帐号|会员)?登[录陆入]|ログイン|로그인|anmelden|anmeldung|connexion|iniciar sesión|вход)[\s\p{P}]*$/iu;
const SIGN_IN_DEMAND =
  /(sign|log)(g?ed)? ?in to (continue|(view|read|see|access) this)|(login|sign[- ]in|authentication) required|请先登[录陆]|登[录陆]后(才能|方可|可)?(查看|访问|继续)/i;
/** The first step of a form that asks for the password later. */
const ACCOUNT_FIELD =
  /<input\b[^<>]{0,500}\b(type=["']?(email|tel)|autocomplete=["']?username|name=["']?(user|e-?mail|login|identifier|account|phone|mobile))/i;

function isChallenge({ content, status, headers, html }: PageCapture): boolean {
  if (headers['cf-mitigated'] === 'challenge') return true;
  const [inTitle, inText] = [CHALLENGE_TITLE.test(content.title), CHALLENGE_TEXT.test(content.text)];
  if ([403, 429, 503].includes(status)) return inTitle || inText || VENDOR_MARK.test(html);
  if (!(inTitle || inText) || content.mainText.length > BRIEF_CHARS) return false;
  return VENDOR_MARK.test(html) || (inText && content.text.length <= BARE_CHARS && content.links.length < FEW_LINKS);
}

const pathOf = (url: string): string => placeOf(url).replace(/^\w+:\/\/[^/]*/, '');

export function isSignInWall({ content, status, html, url }: PageCapture, linkedUrl: string): boolean {
  if (status === 401) return true;
  const { title, headings, mainText, hasPasswordField } = content;
  // A sign-in page that was linked as such is what was asked for.
  if (SIGN_IN_PLACE.test(pathOf(linkedUrl)) || mainText.length > SIGN_IN_PAGE_CHARS) return false;
  if (!hasPasswordField && !ACCOUNT_FIELD.test(html)) return false;
  const wasSentAway = placeOf(url) !== placeOf(linkedUrl);
  if (wasSentAway && SIGN_IN_PLACE.test(pathOf(url))) return true;
  if (mainText.length > BRIEF_CHARS) return false;
  if (status === 403 && hasPasswordField) return true;
  if (mainText.length <= BARE_CHARS && SIGN_IN_DEMAND.test(mainText)) return true;
  // A site's front page may be its sign-in page, and still lead to its public pages.
  if (!wasSentAway && pathOf(url) === '/') return false;
  const names = [headings[0] ?? mainText.split('\n', 1)[0] ?? '', ...(headings.length ? [] : titleParts(title))];
  return names.some(
    (name) => SIGN_IN_HEADING.test(name) && (hasPasswordField || wasSentAway || !/^welcome/i.test(name)),
  );
}

/** `linkedUrl` is the address before any redirect. */
export function wallOf(capture: PageCapture, linkedUrl: string): SkipReason | undefined {
  if (isChallenge(capture)) return { reason: 'blocked', message: 'the site answered with a bot challenge' };
  if (isSignInWall(capture, linkedUrl))
    return { reason: 'blocked', message: 'the site asks to sign in; see --sign-in, "dowser login" and --auth' };
  return provenNotFound(capture, linkedUrl);
}
