/** Finds a consent banner, and takes it out of the way. Nothing here ever accepts. */
import { elementsIn, findUpwards, parentOf, startOfText } from './tree.js';

const SUBJECT = /cookie|consent|gdpr|traceurs|ciasteczk|eväste|kakor|çerez|куки|クッキー|쿠키|隐私政策|隱私權?政策/i;
const NAMED = ['id', 'class', 'aria-label']
  .flatMap((name) => ['cookie', 'consent', 'gdpr'].map((word) => `[${name}*="${word}" i]`))
  .join();
const FRAMED = /consent|cookie|\bcmp\b|privacy|sp_message/i;
const REFUSAL =
  /reject|decline|refuse|deny|disagree|(necessary|essential|required)( cookies)? only|only (allow |use )?(necessary|essential|required)|without accepting|no,? thanks|拒[绝絕]|不同意|[仅僅只].{0,4}必[要需]|拒否|거부|ablehnen|nur (notwendige|essenzielle)|rechazar|rifiuta|rejeitar|weigeren|отклонить/i;
const ASSENT =
  /accept|agree|allow|got it|understand|^ok(ay)?\b|同意|接受|知道了|允[许許]|동의|akzeptier|zustimmen|acept|accett|aceit|принять/i;
const BUTTONS = 'button, a, [role=button], input[type=button], input[type=submit], [onclick]';
/** Anything longer, or with more links, is a page about cookies or a menu that names one. */
const MOST = { chars: 4000, links: 12, mentions: 40 };

const labelOf = (button: Element): string => startOfText(button, 60) || (button.getAttribute('value') ?? '');
const buttonsOf = (box: Element): Element[] => elementsIn(box).filter((element) => element.matches(BUTTONS));
const floats = (element: Element): boolean =>
  /fixed|sticky/.test(getComputedStyle(element).position) || element.matches('dialog[open], [role$=dialog]');

function isBanner(box: Element | undefined): box is Element {
  if (!box?.checkVisibility() || box.matches('html, body') || box.querySelector('main, article, pre')) return false;
  if ((box.textContent?.length ?? 0) > MOST.chars || box.querySelectorAll('a[href]').length > MOST.links) return false;
  return buttonsOf(box).some((button) => REFUSAL.test(labelOf(button)) || ASSENT.test(labelOf(button)));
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
    const box = FRAMED.test(`${frame.id} ${frame.title}`) && frame.checkVisibility() && findUpwards(frame, floats);
    if (box && !box.querySelector('main, article')) return box;
  }
  const roots = [body, ...[...body.children].flatMap((child) => child.shadowRoot ?? [])];
  const mentions = roots.flatMap((root) => [...mentionsIn(root)]);
  // Banners come first or last in a page.
  for (const mention of new Set([...mentions.slice(-MOST.mentions), ...mentions.slice(0, MOST.mentions)])) {
    const floating = findUpwards(mention, floats);
    if (isBanner(floating)) return floating;
    const named = findUpwards(
      mention,
      (each) => each.matches(NAMED) && !each.closest('main, article') && isBanner(each),
    );
    if (named) return named;
  }
  return undefined;
}

let banner: Element | undefined;

export function hasBanner(): boolean {
  banner = findBanner();
  return banner !== undefined;
}

/** Presses the banner's own "no", if it has one. */
export function refuseBanner(): boolean {
  const button = banner && buttonsOf(banner).find((each) => REFUSAL.test(labelOf(each)));
  (button as HTMLElement | undefined)?.click();
  return button !== undefined;
}

/** A banner that was answered is often only hidden, and its words are no part of the page. */
export function removeBanner(): void {
  const shown = findBanner();
  for (const box of [banner, shown]) box?.remove();
  if (!shown) return;
  for (const element of document.querySelectorAll('body > *')) {
    const isVeil = floats(element) && !element.childElementCount && !element.textContent?.trim();
    if (isVeil && element.clientHeight >= 0.9 * innerHeight && element.matches('div')) element.remove();
  }
  for (const { style } of [document.documentElement, document.body]) style.removeProperty('overflow');
}
