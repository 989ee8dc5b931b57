/** The controls and ornaments within a page's content. Pure. */
import type { Element } from 'domhandler';
import { textContent } from 'domutils';

const LINE_NUMBERS =
  /(^|\s)(linenos?|linenodiv|line-numbers?-(rows|wrapper)|lnt?|(rouge-)?gutter|hljs-ln-numbers|blob-num)(\s|$)/;
const COPY_LABEL = /^(copy|copied!?|copy (code|to clipboard)|复制(代码)?)$/i;
const PERMALINK_MARK = /^[\s¶#§🔗\u200b]*$/u;
/** Hidden words are a variant for another platform or language. Anything longer may be folded text, and stays. */
const HIDDEN_CHARS = 24;

const isHidden = ({ attribs }: Element): boolean =>
  'hidden' in attribs || /display:\s*none/.test(attribs.style ?? '') || attribs['aria-hidden'] === 'true';

export const isLineNumber = (element: Element): boolean =>
  LINE_NUMBERS.test(element.attribs.class ?? '') && /^[\d\s]*$/.test(textContent(element));

export function isClutter(element: Element): boolean {
  const { name, attribs, children } = element;
  const text = (): string => textContent(element).trim();
  if (isLineNumber(element)) return true;
  if (name === 'button') return COPY_LABEL.test(text());
  if (name === 'span') return isHidden(element) && text().length <= HIDDEN_CHARS;
  const showsImage = children.some((child) => 'name' in child && child.name === 'img');
  return name === 'a' && Boolean(attribs.href?.includes('#')) && !showsImage && PERMALINK_MARK.test(text());
}
