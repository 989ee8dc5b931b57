/** Finds a consent banner: a box over the page that speaks of cookies and has a control to answer it. It never accepts. */
import { elementsIn, findUpwards, parentOf, startOfText } from './tree.js';

const SUBJECT = /cookie|consent|gdpr|traceurs|ciasteczk|eväste|kakor|çerez|куки|クッキー|쿠키|隐私政策|隱私權?政策/i;
const FRAMED = /consent|\bcmp\b|privacy|sp_message|cookies?[\s_-]?(banner|bar|notice|settings|policy|pref)/i;
const REFUSAL =
  /reject|decline|refuse|deny|disagree|(necessary|essential|required)( cookies)? only|only (allow |use )?(necessary|essential|required)|without accepting|no,? thanks|拒[绝絕]|不同意|[仅僅只].{0,4}必[要需]|拒否|거부|ablehnen|nur (notwendige|essenzielle)|rechazar|rifiuta|rejeitar|weigeren|отклонить/i;
const ASSENT =
  /\b(accept|agree|allow)\b|got it|understand|^ok(ay)?\b|同意|接受|知道了|允[许許]|동의|akzeptier|zustimmen|accepte[rz]?\b|acept|accett|aceit|принять/i;
const BUTTONS = 'button, a, [role=button], input[type=button], input[type=submit], [onclick]';
/** The address of a link that is an answer, not a page. */
const ANSWER_ADDRESS = /^(#|javascript:|$)|\?.*(consent|cookie)|(consent|cookie).*(accept|agree|reject|decline)/i;
/** Anything longer, or with more links, is a page about cookies or a menu that names one. */
const MOST = { chars: 4000, links: 12, mentions: 40 };

const labelOf = (button: Element): string => startOfText(button, 60) || (button.getAttribute('value') ?? '');
const isAnswer = (control: Element): boolean => REFUSAL.test(labelOf(control)) || ASSENT.test(labelOf(control));

/** An entry of a menu leads to a page or opens a list, whatever it is called. */
function dismisses(control: Element): boolean {
  const href = control.matches('a') ? (control.getAttribute('href') ?? '') : '';
  const isAnchor = /^#./.test(href) && (href.startsWith('#/') || document.getElementById(href.slice(1)) !== null);
  return ANSWER_ADDRESS.test(href) && !isAnchor && !control.closest('nav, [aria-expanded]:is(a, button)');
}

const answersIn = (box: Element): Element[] =>
  elementsIn(box).filter((element) => element.matches(BUTTONS) && dismisses(element) && isAnswer(element));

/** A sticky box lies over the page if it is a bar across it. A column stands beside it. */
function liesOverPage(element: Element): boolean {
  const { position } = getComputedStyle(element);
  if (position === 'fixed' || element.matches('dialog[open], [role$=dialog]')) return true;
  if (position === 'absolute') return /cookie|consent|gdpr/i.test(`${element.id} ${element.className}`);
  return position === 'sticky' && element.clientWidth > innerWidth / 2;
}

function isBanner(box: Element | undefined): box is Element {
  if (!box?.checkVisibility() || box.matches('html, body') || box.querySelector('main, article, pre')) return false;
  if ((box.textContent?.length ?? 0) > MOST.chars || box.querySelectorAll('a[href]').length > MOST.links) return false;
  return answersIn(box).length > 0;
}

function* mentionsIn(root: Node): Generator<Element | null> {
  if (!SUBJECT.test(root.textContent ?? '')) return;
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    if (!node.parentElement?.matches('script, style, code') && SUBJECT.test((node as Text).data)) yield parentOf(node);
  }
}

function findBanner(): Element | undefined {
  const { body } = document;
  if (!body) return undefined;
  for (const frame of document.querySelectorAll('iframe')) {
    const box =
      FRAMED.test(`${frame.id} ${frame.title}`) && frame.checkVisibility() && findUpwards(frame, liesOverPage);
    if (box && !startOfText(box, 1)) return box;
  }
  const roots = [body, ...[...body.children].flatMap((child) => child.shadowRoot ?? [])];
  const mentions = roots.flatMap((root) => [...mentionsIn(root)]);
  // Banners come first or last in a page.
  for (const mention of new Set([...mentions.slice(-MOST.mentions), ...mentions.slice(0, MOST.mentions)])) {
    const box = findUpwards(mention, liesOverPage);
    if (isBanner(box)) return box;
  }
  return undefined;
}

let banner: Element | undefined;

export function hasBanner(): boolean {
  banner = findBanner();
  return banner !== undefined;
}

/** The pages that the banner links to, such as a privacy policy. Following an answer would give it. */
export function bannerLinks(): { url: string; text: string }[] {
  const links = banner ? elementsIn(banner).filter((element) => element instanceof HTMLAnchorElement) : [];
  return links
    .filter((link) => /^https?:/.test(link.href) && !(dismisses(link) && isAnswer(link)))
    .map((link) => ({ url: link.href, text: labelOf(link) }));
}

/** `--no-click` names the banner, a part of it or what holds it. */
export function isBannerOffLimits(noClick: readonly string[]): boolean {
  return noClick.some((selector) => banner?.closest(selector) ?? banner?.querySelector(selector));
}

/** Presses the banner's own "no", if it has one. */
export function refuseBanner(): boolean {
  const button = banner && answersIn(banner).find((each) => REFUSAL.test(labelOf(each)));
  (button as HTMLElement | undefined)?.click();
  return button !== undefined;
}

/** A banner that was answered is often only hidden, and its words are no part of the page. */
export function removeBanner(): void {
  const shown = findBanner();
  for (const box of [banner, shown]) box?.remove();
  if (!shown) return;
  for (const element of document.querySelectorAll('body > *')) {
    const isVeil = liesOverPage(element) && !element.childElementCount && !element.textContent?.trim();
    if (isVeil && element.clientHeight >= 0.9 * innerHeight && element.matches('div')) element.remove();
  }
  for (const { style } of [document.documentElement, document.body]) style.removeProperty('overflow');
}
