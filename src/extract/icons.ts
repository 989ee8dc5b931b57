/** What an icon says, where it is all that a table's cell holds. Pure. */
import { type AnyNode, type Element, isTag, isText } from 'domhandler';
import { textContent } from 'domutils';
import { NOTES } from './notes.js';

/** Icon sets agree on these names. */
const SIGNS: readonly (readonly [RegExp, string])[] = [
  [/(^|[\s_#-])(check|checkmark|tick)($|[\s_-])/i, '✓'],
  [/(^|[\s_#-])(x|xmark|times|cross|close)($|[\s_-])/i, '✗'],
];
/** These have words or a picture of their own, or are there to be pressed. */
const NO_ICON = /^(a|button|img|input|select|textarea|table|iframe|video|math)$/;

/** The elements of a cell that holds nothing but icons. */
function iconsIn(nodes: readonly AnyNode[], found: Element[]): boolean {
  return nodes.every((node) => {
    if (!isTag(node)) return !isText(node) || !node.data.trim();
    if (NOTES.hidden in node.attribs) return !textContent(node).trim();
    found.push(node);
    if (node.name === 'svg') found.push(...node.children.filter(isTag));
    return node.name === 'svg' || (!NO_ICON.test(node.name) && iconsIn(node.children, found));
  });
}

const labelOf = (icon: Element): string =>
  (icon.name === 'title' ? textContent(icon) : (icon.attribs['aria-label'] ?? icon.attribs.title ?? '')).trim();

export function iconTextOf(cell: Element): string | undefined {
  const icons: Element[] = [];
  if (!iconsIn(cell.children, icons) || icons.some(({ name }) => name === 'text')) return undefined;
  const names = icons.map(
    ({ attribs }) => `${attribs.class ?? ''} ${attribs.href ?? ''} ${attribs['data-icon'] ?? ''}`,
  );
  return icons.map(labelOf).find(Boolean) ?? SIGNS.find(([name]) => names.some((each) => name.test(each)))?.[1];
}
