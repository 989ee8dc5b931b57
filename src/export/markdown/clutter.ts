/** The controls and ornaments within a page's content. Pure. */
import { type Element, isTag } from 'domhandler';
import { findOne, textContent } from 'domutils';
import { isHiddenVariant } from '../../extract/display.js';

const LINE_NUMBERS =
  /(^|\s)(linenos?|linenodiv|line-numbers?-(rows|wrapper)|lnt?|(rouge-)?gutter|hljs-ln-numbers|blob-num)(\s|$)/;
const COPY_LABEL =
  /^(copy|copied!?|copy link( to .{1,60})?|copy (the )?(code|content|text)?( ?to (the )?clipboard)?|复制(代码|到剪贴板)?|已复制)$/i;
const COPY_NAME = /(^|[\s_-])(copy|copybtn|copybutton|clipboard)([\s_-]|$)/i;
/** An element with more text than this is not a button, whatever it is named. */
const BUTTON_CHARS = 40;
const PERMALINK_MARK = /^[\s¶#§🔗◆\u200b]*$/u;
const FOR_SCREEN_READERS = /(^|[\s-])(sr-only|visually-?hidden|screen-reader-(only|text))(\s|$)/;
/** An icon font draws a picture for a word such as "expand_more". */
const ICON_FONT = /(^|\s)material-(icons|symbols)/;

const TO_THE_TOP = /^\W*((back|go|scroll) to top|(返回|回到)顶部)\W*$/i;

const textOf = (element: Element): string => textContent(element).replaceAll('\u200b', '').trim();
const isForScreenReaders = ({ attribs }: Element): boolean => FOR_SCREEN_READERS.test(attribs.class ?? '');

const isLineNumber = (element: Element): boolean =>
  LINE_NUMBERS.test(element.attribs.class ?? '') && /^[\d\s]*$/.test(textContent(element));

/** Some are labelled with the prompt that they leave out of the copy. */
function isCopyButton(element: Element): boolean {
  const { name, attribs } = element;
  const isButton =
    name === 'button' || attribs.role === 'button' || (name === 'a' && !/^https?:/.test(attribs.href ?? ''));
  const isNamedSo = COPY_NAME.test(attribs.class ?? '') || name === 'clipboard-copy';
  if (!isButton && !isNamedSo) return false;
  const text = textOf(element);
  if (COPY_LABEL.test(text) || (isNamedSo && text === '>>>')) return true;
  // A button may also show the very command that it copies.
  const saysSo = isNamedSo || /^copy\b/i.test(attribs.title ?? attribs['aria-label'] ?? '');
  return isButton && saysSo && text.length <= BUTTON_CHARS && /^$|copy|复制/i.test(text);
}

function isPermalink({ name, attribs, children }: Element): boolean {
  if (name !== 'a' || !attribs.href?.includes('#') || findOne((each) => each.name === 'img', children)) return false;
  return PERMALINK_MARK.test(textContent(children.filter((child) => !isTag(child) || !isForScreenReaders(child))));
}

const turnsPage = (link: Element): boolean =>
  link.name === 'a' && (/^(prev|next)$/.test(link.attribs.rel ?? '') || TO_THE_TOP.test(textOf(link)));

/** Words for screen readers that only name a figure's frame, or stand beside the same words as they are shown. */
function saysNothingNew(element: Element): boolean {
  if ((element.parent as Element | null)?.name === 'figcaption') return true;
  const shown = element.parent?.children.filter((each) => each !== element) ?? [];
  return textContent(shown).replace(/\s/g, '') === textContent(element).replace(/\s/g, '');
}

export const isClutter = (element: Element): boolean =>
  isLineNumber(element) ||
  isCopyButton(element) ||
  isPermalink(element) ||
  turnsPage(element) ||
  isHiddenVariant(element) ||
  (ICON_FONT.test(element.attribs.class ?? '') && /^\w+$/.test(textOf(element))) ||
  (isForScreenReaders(element) && saysNothingNew(element));
