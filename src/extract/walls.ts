/** Recognises pages that stand in for the one that was asked for: challenges, sign-in walls and "not found" views. */
import type { PageCapture, SkipReason } from '../model.js';

/** A stand-in says little. A longer page that uses the same words is about the subject. */
const BRIEF_CHARS = 600;

const CHALLENGE_TITLE =
  /^(just a moment|attention required|access denied|are you (a )?(robot|human)|robot check|security check|pardon our interruption|one more step|(human|bot) verification|ddos-guard|请稍候|安全验证|人机验证|访问验证|.{0,6}验证码)/i;
const CHALLENGE_TEXT =
  /(verify(ing)?|confirm|prove) (that )?you are (a )?(human|not a (ro)?bot)|checking (if the site connection|your browser)|enable javascript and cookies to continue|unusual traffic from your|complete the (security check|captcha)|press (&|and) hold|请完成(安全|人机)?验证|拖动.{0,4}滑块/i;
const CHALLENGE_MARKUP =
  /\/cdn-cgi\/challenge-platform\/h\/|_cf_chl_opt|captcha-delivery\.com|px-captcha|_Incapsula_Resource/;
const SIGN_IN_PLACE = /(^|[/._#-])(log[-_]?(in|on)|sign[-_]?in|auth\w*|sso|sessions?|passport)([/._?-]|$)/i;
const SIGN_IN_DEMAND =
  /(sign|log) ?in to (continue|view|read|see|access)|(must|need to|please) (be )?(sign|log)(g?ed)? ?in|(login|sign[- ]in|authentication) required|请先?登[录陆]|登[录陆]后/i;
const NOT_FOUND =
  /^(oops\W*|sorry\W*|error\W*)*(404\W*(error\W*)?)?(404|((the |this |that |requested )*(page|file|document|route) (you.{0,30} )?)?(was |is |could |can)?(not|n['’]t) (be )?found|(the |this |that )?page (you.{0,30} )?does(n['’]t| not) exist|no such page|nothing (to see |found )?here|we (couldn['’]t|can['’]t|could not|cannot) find (that|this|the) page.*|(抱歉\W*|很抱歉\W*)?(您访问的|你访问的|该|此)?(页面|网页|頁面)(不存在|未找到|找不到|走丢)了?|找不到(该|此)?(页面|网页|頁面)|ページが見つかりません|seite nicht gefunden|page (introuvable|non trouvée)|página no encontrada|страница не найдена)[\s\p{P}]*(404\W*)?$/iu;

/** The parts of a title, such as "Not found" of "Not found | Shop". */
const partsOf = (title: string): string[] => [title, ...title.split(/\s+[-–—·:]\s+|\s*[|｜_]\s*/)];

/** `linkedUrl` is the address before any redirect: a sign-in page that was linked as such is no wall. */
export function wallOf(capture: PageCapture, linkedUrl: string): SkipReason | undefined {
  const { content, status, headers, html } = capture;
  const isBrief = content.mainText.length <= BRIEF_CHARS;
  const signs = [CHALLENGE_TITLE.test(content.title), CHALLENGE_TEXT.test(content.text), CHALLENGE_MARKUP.test(html)];
  const isRefused = [403, 429, 503].includes(status);
  const isChallenge = signs.filter(Boolean).length + Number(isRefused) >= 2 || (signs[1] && content.links.length < 5);
  if (headers['cf-mitigated'] === 'challenge' || (isChallenge && (isBrief || isRefused))) {
    return { reason: 'blocked', message: 'the site answered with a bot challenge' };
  }
  const placeOf = (href: string): string => new URL(href).pathname + new URL(href).hash;
  const wasSentAway = placeOf(capture.url) !== placeOf(linkedUrl) && SIGN_IN_PLACE.test(placeOf(capture.url));
  const demandsSignIn = isBrief && (status === 403 || SIGN_IN_DEMAND.test(content.mainText));
  const isSignInWall =
    content.hasPasswordField && (wasSentAway || demandsSignIn) && !SIGN_IN_PLACE.test(placeOf(linkedUrl));
  if (status === 401 || isSignInWall) {
    return { reason: 'blocked', message: 'the site asks to sign in; see "dowser login" and --auth' };
  }
  if (status >= 400 || !isBrief) return undefined;
  const claims = [...partsOf(content.title), content.headings[0] ?? '', content.mainText.split('\n', 1)[0] ?? ''];
  const claim = claims.find((text) => text.length < 120 && NOT_FOUND.test(text));
  // A page at /status/404 is about that status.
  if (!claim || /404|not.?found/i.test(linkedUrl.replace(/^\w+:\/\/[^/]*/, ''))) return undefined;
  return { reason: 'soft-404', message: `the page says "${claim}"` };
}
