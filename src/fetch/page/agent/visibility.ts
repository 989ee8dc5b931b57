/** Notes what a style sheet says of an element's text: that it is hidden, struck out, or code. */
import { NOTES, UNSEEN } from '../../../extract/notes.js';
import { startOfText } from './tree.js';

/** Pop-ups that offer a choice or explain a control. */
export const TOOLS = '[role=menu], [role=listbox], [role=tooltip]';
/** What pops up over the page with less text than this is such a tool, whatever its markup. */
const POPUP_CHARS = 200;

const hidden = new Map<Element, string>();
let lastNumber = 0;
/** The numbers of the hidden elements that have since been shown. */
let shown: string[] = [];

function isTool(element: Element): boolean {
  if (!/absolute|fixed/.test(getComputedStyle(element).position)) return false;
  return element.matches(TOOLS) || startOfText(element, POPUP_CHARS).length + 1 < POPUP_CHARS;
}

/** Tells whether it counts as having been on show. */
function noteShown(element: Element, number: string): boolean {
  if (isTool(element)) return false;
  hidden.delete(element);
  element.removeAttribute(NOTES.hidden);
  shown.push(number);
  return true;
}

export function noteStylesOf(element: Element, inCode = false): void {
  const { localName: name } = element;
  const isEmpty = !element.firstChild && !element.shadowRoot && name !== 'img' && name !== 'iframe';
  if (isEmpty || UNSEEN.has(name) || name === 'head' || name === 'math') return;
  const style = getComputedStyle(element);
  const known = hidden.get(element);
  // An element that no slot shows has no style at all.
  if (!style.display || style.display === 'none') {
    if (!known) hidden.set(element, String(++lastNumber));
    if (!known) element.setAttribute(NOTES.hidden, String(lastNumber));
    return;
  }
  if (known) noteShown(element, known);
  // A copy of a hidden element has brought its note along.
  else element.removeAttribute(NOTES.hidden);
  if (!known && element.hasAttribute('hidden')) element.setAttribute(NOTES.shown, '');
  if (name === 'svg' || name === 'select') return;
  if (!inCode && !/^(s|del|strike)$/.test(name) && style.textDecorationLine.includes('line-through'))
    element.setAttribute(NOTES.struck, '');
  const isCode =
    !inCode &&
    (name === 'div' || name === 'td') &&
    /^(pre$|pre-wrap|break)/.test(style.whiteSpace) &&
    style.fontFamily.includes('monospace');
  if (isCode) element.setAttribute(NOTES.code, '');
  // Highlighted code has thousands of spans, which no style hides.
  if (name !== 'code') noteWithin(element, inCode || isCode || name === 'pre');
}

function noteWithin(root: Element | ShadowRoot, inCode: boolean): void {
  for (let child = root.firstElementChild; child; child = child.nextElementSibling)
    if (!inCode || child.localName !== 'span') noteStylesOf(child, inCode);
  if (root instanceof Element && root.shadowRoot) noteWithin(root.shadowRoot, inCode);
}

/** The hidden elements that have come on show since the last call, and the length of their text. */
export function takeShown(): { numbers: string[]; chars: number } {
  let chars = 0;
  for (const [element, number] of hidden) {
    if (!element.isConnected) hidden.delete(element);
    else if (element.checkVisibility() && noteShown(element, number)) chars += element.textContent.trim().length;
  }
  const numbers = shown;
  shown = [];
  return { numbers, chars };
}
