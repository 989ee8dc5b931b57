/** Turndown builds a DOM of its own, at a kilobyte a cell, so a long table is converted apart, a few rows at a time. */
import { type ChildNode, type Element, isTag } from 'domhandler';
import { textContent } from 'domutils';
import { type Cell, cellOf } from './table.js';

const ROWS_AT_ONCE = 50;

interface CellConverter {
  /** Gives the Markdown of each. */
  withMarkup(cells: Element[]): string[];
  plain(text: string): string;
}

/** The HTML parser would move anything else out of a table, such as a block around a row. */
function isPlainPart(node: ChildNode): boolean {
  if (!isTag(node)) return !textContent(node).trim();
  return (
    node.name === 'caption' ||
    (node.name === 'tr' && node.children.every((cell) => (isTag(cell) ? /^t[hd]$/.test(cell.name) : isPlainPart(cell))))
  );
}

export const isLongTable = ({ name, children }: Element): boolean =>
  name === 'table' && children.length > ROWS_AT_ONCE && children.every(isPlainPart);

/** Converts a table's rows, and leaves it without them. A cell of plain text needs no DOM. */
export function takeRows(table: Element, convert: CellConverter): Cell[][] {
  const rows = table.children.filter(isTag).filter(({ name }) => name === 'tr');
  table.children = table.children.filter((child) => isTag(child) && child.name !== 'tr');
  const converted: Cell[][] = [];
  while (rows.length) {
    const part = rows.splice(0, ROWS_AT_ONCE).map(({ children }) => children.splice(0).filter(isTag));
    const marked = part.flat().filter(({ children }) => children.some(isTag));
    const texts = new Map(
      (marked.length ? convert.withMarkup(marked) : []).map((text, index) => [marked[index], text]),
    );
    const textOf = (cell: Element): string =>
      texts.get(cell) ??
      convert.plain(
        textContent(cell)
          .replace(/[ \t\r\n]+/g, ' ')
          .trim(),
      );
    for (const cells of part)
      converted.push(cells.map((cell) => cellOf(textOf(cell), cell.name, (name) => cell.attribs[name])));
  }
  return converted;
}
