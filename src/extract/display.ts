/** How an element's text stands among its neighbours. Pure. */
import type { Element } from 'domhandler';
import { textContent } from 'domutils';
import { type Display, defaultDisplay, NOTES } from './notes.js';

/** A few hidden words are a variant for another platform or language. Anything longer may be folded text. */
const VARIANT_CHARS = 24;
const FIGURES = '0123456789+-−=()';
const SMALL_FIGURES = { super: '⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾', sub: '₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎' };
/** Raised letters that are the end of a word, as in 1st, 2e and Mme. */
const WORD_ENDING = /^(st|nd|rd|th|e|er|re|ère|ème|me|lle|o|a|tm)$/i;

export function displayOf({ name, attribs }: Element): Display {
  const display = (attribs[NOTES.display] as Display | undefined) ?? defaultDisplay(name);
  const isHidden = 'hidden' in attribs || (attribs.style !== undefined && /display:\s*none/.test(attribs.style));
  return display === 'inline' && isHidden ? 'none' : display;
}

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
