/** How an element's text stands among its neighbours. Pure. */
import { type AnyNode, type Element, isTag, isText } from 'domhandler';
import { textContent } from 'domutils';
import { type Display, defaultDisplay, NOTES } from './notes.js';

/** A few hidden words are a variant for another platform or language. Anything longer may be folded text. */
const VARIANT_CHARS = 24;
const FIGURES = '0123456789+-−=()';
const SMALL_FIGURES = { super: '⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾', sub: '₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎' };
/** Raised letters that are the end of a word, as in 1st, 2e and Mme. */
const WORD_ENDING = /^(st|nd|rd|th|e|er|re|ère|ème|me|lle|o|a|tm)$/i;

const STRUCK = /^(s|del|strike)$/;
const PRICE = /^\p{Sc}\d/u;

function textAtEdge(node: AnyNode | null, edge: 'firstChild' | 'lastChild'): string {
  if (node && isTag(node)) return textAtEdge(node[edge], edge);
  return node && isText(node) ? node.data : '';
}

function isInCode({ parent }: Element): boolean {
  return parent !== null && isTag(parent) && (/^(pre|code)$/.test(parent.name) || isInCode(parent));
}

/** It is a figure that touches another, as an old price does the new one. */
function isSecondFigure(element: Element): boolean {
  const { name, prev, firstChild } = element;
  if (!prev || !firstChild) return false;
  const isStruck = STRUCK.test(name) || (isTag(prev) && STRUCK.test(prev.name));
  const start = textAtEdge(firstChild, 'firstChild');
  if (!PRICE.test(start) && !(isStruck && /^\d/.test(start))) return false;
  return /[\d\p{Sc}元]$/u.test(textAtEdge(prev, 'lastChild').slice(-1)) && !isInCode(element);
}

export function displayOf(element: Element): Display {
  const { name, attribs } = element;
  const { style = '' } = attribs;
  const byTag = name === 'div' && /display:\s*inline\s*(;|$)/.test(style) ? 'inline' : defaultDisplay(name);
  const display = (attribs[NOTES.display] as Display | undefined) ?? byTag;
  if (display !== 'inline') return display;
  if ('hidden' in attribs || (style && /display:\s*none/.test(style))) return 'none';
  return isSecondFigure(element) ? 'spaced' : display;
}

/** The line breaks in its own text are shown, as those of a comment or a poem may be. */
export const keepsLines = ({ attribs }: Element): boolean =>
  NOTES.lines in attribs || (attribs.style !== undefined && /white-space:\s*(pre|break-spaces)/.test(attribs.style));

export const isHiddenVariant = (element: Element): boolean =>
  displayOf(element) === 'none' && textContent(element).trim().length <= VARIANT_CHARS;

/** Raised or lowered text as plain text that keeps its meaning: 10⁶, H₂O, 2^(n+1), x_i. */
export function offBaseline(text: string, display: 'super' | 'sub'): string {
  const words = text.trim();
  const small = [...words].map((char) => SMALL_FIGURES[display][FIGURES.indexOf(char)]);
  if (small.every(Boolean)) return text.replace(words, small.join(''));
  if (!/^[-−+.,]?[\p{L}\p{N}]/u.test(words) || (display === 'super' && WORD_ENDING.test(words))) return text;
  const mark = display === 'super' ? '^' : '_';
  return text.replace(words, () => (/^[\p{L}\p{N}]+$/u.test(words) ? mark + words : `${mark}(${words})`));
}
