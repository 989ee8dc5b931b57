/** What a form control shows. Pure. */
import { type Element, isTag, type ParentNode } from 'domhandler';
import { findAll, textContent } from 'domutils';
import { NOTES } from './notes.js';

const SHOWS_NO_VALUE = /^(password|hidden|file|image|color|range)$/;

function isInForm(element: Element): boolean {
  let at: ParentNode | null = element.parent;
  while (at && !(isTag(at) && at.name === 'form')) at = at.parent;
  return at !== null;
}

function inputText(input: Element): string {
  const { attribs } = input;
  const type = attribs.type?.toLowerCase() ?? 'text';
  if (SHOWS_NO_VALUE.test(type)) return '';
  if (type !== 'checkbox' && type !== 'radio') return attribs[NOTES.value] ?? attribs.value ?? '';
  // Outside a form, a box that can be ticked is mostly the hidden switch of a menu or a theme.
  if (!('disabled' in attribs) && !isInForm(input)) return '';
  return (attribs[NOTES.value] ?? String('checked' in attribs)) === 'true' ? '☑' : '☐';
}

/** A drop-down list shows its chosen option. So does a list box, unless nothing is chosen. */
function selectText({ attribs, children }: Element): string {
  const options = findAll(({ name }) => name === 'option', children);
  const noted = attribs[NOTES.value]?.split(',');
  const chosen = options.filter((option, index) => noted?.includes(String(index)) ?? 'selected' in option.attribs);
  const isListBox = 'multiple' in attribs || Number(attribs.size) > 1;
  const first = options.find((option) => !('disabled' in option.attribs));
  const shown = isListBox ? (chosen.length ? chosen : options) : [chosen.at(-1) ?? first];
  return shown.flatMap((option) => (option ? option.attribs.label || textContent(option).trim() : [])).join(', ');
}

/** Undefined for an element that is no control. A password is never given. */
export function shownValue(element: Element): string | undefined {
  if (element.name === 'input') return inputText(element);
  if (element.name === 'select') return selectText(element);
  return element.name === 'textarea' ? (element.attribs[NOTES.value] ?? textContent(element)) : undefined;
}
