/** The tools and ornaments within a page's content. Pure. */
import { type AnyNode, type Element, isTag } from 'domhandler';
import { findAll, findOne, textContent } from 'domutils';
import { displayOf } from '../extract/display.js';
import { shownValue } from '../extract/form-values.js';
import { measurer, PARAGRAPH_BYTES } from './measure.js';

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

/** Links that move within the page, or lead to its source. */
const PAGE_TOOL =
  /^\P{L}*((back|go|scroll) to top|(jump|skip) to [\w ]{1,20}|edit (this )?page.{0,12}|edit on \w+|(返回|回到)顶部|跳(转)?到(导航|搜索|内容)|编辑[此本]页)\P{L}*$/iu;
/** The label of a fold that does not say what is in it. */
const FOLD_LABEL =
  /^\P{L}*(expand|collapse|show|hide|more|less|(show|read|see) (more|less|all)|展[开開]|收起|折[叠疊]|显示|隐藏)?\P{L}*$/iu;
const TYPED_INTO = /^(text|email|search|tel|url)$/;
/** Most classes name none of the things here, which one test shows. */
const MAY_NAME_A_CONTROL = new RegExp(
  [LINE_NUMBERS, COPY_NAME, FOR_SCREEN_READERS, ICON_FONT].map(({ source }) => source).join('|'),
  'i',
);

const textOf = (element: Element): string => textContent(element).replaceAll('\u200b', '').trim();
const isForScreenReaders = ({ attribs }: Element): boolean => FOR_SCREEN_READERS.test(attribs.class ?? '');

const isLineNumber = (element: Element): boolean =>
  LINE_NUMBERS.test(element.attribs.class ?? '') && /^[\d\s]*$/.test(textContent(element));

/** Some are labelled with the prompt that they leave out of the copy. */
function isCopyButton(element: Element): boolean {
  const { name, attribs } = element;
  const isPressed = isButton(element) || (name === 'a' && /^(#?$|javascript:)/.test(attribs.href ?? ''));
  const isNamedSo = COPY_NAME.test(attribs.class ?? '') || name === 'clipboard-copy';
  if (!isPressed && !isNamedSo) return false;
  const text = textOf(element);
  if (COPY_LABEL.test(text) || (isNamedSo && text === '>>>')) return true;
  // A button may also show the very command that it copies.
  const saysSo = isNamedSo || /^copy\b/i.test(attribs.title ?? attribs['aria-label'] ?? '');
  return isPressed && saysSo && text.length <= BUTTON_CHARS && /^$|copy|复制/i.test(text);
}

function isPermalink({ name, attribs, children }: Element): boolean {
  if (name !== 'a' || !attribs.href?.includes('#') || findOne((each) => each.name === 'img', children)) return false;
  return PERMALINK_MARK.test(textContent(children.filter((child) => !isTag(child) || !isForScreenReaders(child))));
}

const isPageTool = (link: Element): boolean =>
  link.name === 'a' && (/^(prev|next)$/.test(link.attribs.rel ?? '') || PAGE_TOOL.test(textOf(link)));

/** Words for screen readers that only name a figure's frame, or stand beside the same words as they are shown. */
function saysNothingNew(element: Element): boolean {
  if ((element.parent as Element | null)?.name === 'figcaption') return true;
  const shown = element.parent?.children.filter((each) => each !== element) ?? [];
  return textContent(shown).replace(/\s/g, '') === textContent(element).replace(/\s/g, '');
}

const isButton = ({ name, attribs }: Element): boolean => name === 'button' || attribs.role === 'button';

/** Nothing but buttons shares its line. A button in a sentence, a heading or a cell is one of its words. */
function standsAlone(button: Element): boolean {
  const isWords = (node: AnyNode): boolean =>
    isTag(node)
      ? !isButton(node) && displayOf(node) !== 'block' && node.children.some(isWords)
      : textContent(node).trim() !== '';
  for (let box = button.parent; box && isTag(box); box = box.parent) {
    if (/^(h\d|t[dh]|dt|summary|pre|code)$/.test(box.name) || box.children.some(isWords)) return false;
    if (displayOf(box) === 'block') break;
  }
  return true;
}

/** A tab or a fold that is named after what it shows is the heading of that, and so is content. */
function isToolButton(element: Element): boolean {
  const { attribs } = element;
  if (!isButton(element) || attribs.role === 'tab') return false;
  const text = textOf(element);
  if (text.length > BUTTON_CHARS || findOne(({ name }) => /^(h\d|img|code)$/.test(name), element.children))
    return false;
  if (FOLD_LABEL.test(text)) return !/\d/.test(text) || standsAlone(element);
  const isFold = ('aria-expanded' in attribs || 'aria-controls' in attribs) && !('aria-haspopup' in attribs);
  return !isFold && !COPY_NAME.test(attribs.class ?? '') && standsAlone(element);
}

/** As "[edit]" does, it follows a heading's own words, and holds only links in brackets. */
function isHeadingTool(element: Element): boolean {
  const { name, parent, prev } = element;
  const isBesideHeading = [parent, prev].some((each) => each && isTag(each) && /^h\d$/.test(each.name));
  if (name !== 'span' || !isBesideHeading || !prev) return false;
  const labels = findAll((each) => each.name === 'a', element.children).map(textOf);
  const text = textOf(element);
  return (
    /^\[.*\]$/s.test(text) &&
    /\p{L}{2}/u.test(labels.join('')) &&
    text.replace(/[\s[\]|]/g, '') === labels.join('').replace(/\s/g, '')
  );
}

/** It is there to be typed into, and nothing has been. A page that is a form, or that signs in, keeps it. */
export function isBlankForm(element: Element): boolean {
  if (element.name !== 'form') return false;
  const parts = findAll(({ name }) => /^(input|textarea|h1|table)$/.test(name), element.children);
  if (parts.some(({ name, attribs }) => name === 'h1' || name === 'table' || attribs.type === 'password')) return false;
  const fields = parts.filter(({ name, attribs }) => name === 'textarea' || TYPED_INTO.test(attribs.type ?? 'text'));
  const isBlank = fields.every((field) => !shownValue(field)?.trim());
  return fields.length > 0 && isBlank && measurer()(element).prose < PARAGRAPH_BYTES;
}

function isNamedControl(element: Element): boolean {
  const names = element.attribs.class;
  if (!names || !MAY_NAME_A_CONTROL.test(names)) return false;
  return (
    isLineNumber(element) ||
    isCopyButton(element) ||
    (ICON_FONT.test(names) && /^\w+$/.test(textOf(element))) ||
    (isForScreenReaders(element) && saysNothingNew(element))
  );
}

export function isControl(element: Element): boolean {
  const { name } = element;
  if (name === 'a' && (isPermalink(element) || isPageTool(element))) return true;
  const mayCopy = name === 'a' || name === 'clipboard-copy' || isButton(element);
  return (
    (mayCopy && isCopyButton(element)) ||
    isNamedControl(element) ||
    isToolButton(element) ||
    isHeadingTool(element) ||
    isBlankForm(element)
  );
}
