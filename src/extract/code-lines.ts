/** Finds source code that a page sets as a table of lines, or as a box for each line, in place of a `<pre>`. Pure. */
import { type AnyNode, type Element, isTag, isText } from 'domhandler';
import { textContent } from 'domutils';
import { NOTES } from './notes.js';

const isBlank = (node: AnyNode): boolean => !isTag(node) && !(isText(node) && node.data.trim());
const hasText = (node: AnyNode): boolean => textContent(node).trim() !== '';

/** A row is a line's number, if that, and then its code. */
function codeIn(row: Element, index: number, first: number): Element | undefined {
  const cells = row.children.filter(isTag);
  const cell = cells.at(-1);
  const before = textContent(cells.slice(0, -1)).trim();
  if (!cell || cells.length < 2 || cells.some(({ name }) => name !== 'td')) return undefined;
  if (before && Number(before) !== first + index) return undefined;
  const [only, ...others] = cell.children.filter((node) => !isBlank(node));
  if (only && isTag(only) && /^(code|pre)$/.test(only.name) && !others.length) return only;
  return NOTES.code in cell.attribs || /(^|[\s_-])code($|[\s_-])/.test(cell.attribs.class ?? '') ? cell : undefined;
}

function linesOfTable(table: Element): Element[] | undefined {
  const rows = table.children.filter(isTag).flatMap((part) => part.children.filter(isTag));
  const first = Number(textContent(rows[0]?.children.filter(isTag).slice(0, -1) ?? []));
  const lines: Element[] = [];
  for (const [index, row] of rows.entries()) {
    const code = codeIn(row, index, first);
    if (!code) return undefined;
    lines.push(code);
  }
  return lines.length > 1 ? lines : undefined;
}

/** The elements that hold the lines, if `element` is such a block of code. */
export function codeLinesOf(element: Element): Element[] | undefined {
  if (element.name === 'table') return linesOfTable(element);
  if (element.name !== 'div') return undefined;
  const lines = element.children.filter((node) => isTag(node) && NOTES.code in node.attribs) as Element[];
  if (!lines.length) return undefined;
  const isBeside = (node: AnyNode): boolean =>
    isTag(node) ? !(NOTES.code in node.attribs || NOTES.hidden in node.attribs) && hasText(node) : !isBlank(node);
  return element.children.some(isBeside) ? undefined : lines;
}
