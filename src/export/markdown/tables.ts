/** Which tables Markdown can write as tables. Pure. */
import { Element, isTag, Text } from 'domhandler';
import { findAll, findOne, prependChild, textContent } from 'domutils';
import { codeOf } from './code.js';

/** With a cell this long and no header, a table is the layout of a page. */
const LONGEST_CELL = 1500;

const rowsOf = ({ children }: Element): Element[][] =>
  findAll(({ name }) => name === 'tr', children).map((row) => row.children.filter(isTag));

export function isLayout(table: Element): boolean {
  const { attribs, children } = table;
  if (attribs.role === 'presentation' || findOne(({ name }) => name === 'table', children)) return true;
  if (findOne(({ name }) => name === 'th' || name === 'thead', children)) return false;
  const rows = rowsOf(table);
  const isLong = rows.flat().some((cell) => textContent(cell).length > LONGEST_CELL);
  return isLong || rows.length < 2 || rows.every((cells) => cells.length < 2);
}

/**
 * A cell of Markdown has one line, which would spoil a block of code. Such a table is rewritten in place as a run of
 * blocks, in which each cell begins with the heading of its column.
 */
export function unfoldIfHoldsCode(table: Element): void {
  if (!findOne((each) => each.name === 'pre' && codeOf(each).includes('\n'), table.children)) return;
  table.attribs.role = 'presentation';
  const isOwn = (cell: Element): boolean => cell.parent?.parent?.parent === table;
  const [head = [], ...rows] = rowsOf(table).filter((cells) => cells.length && cells.every(isOwn));
  const isHead = head.every((cell) => cell.name === 'th' || (cell.parent?.parent as Element | null)?.name === 'thead');
  const isPlainGrid = rows.every((cells) => cells.length === head.length);
  if (!isHead || !rows.length || !isPlainGrid) return;
  const names = head.map((cell) => textContent(cell).trim());
  for (const cell of head) cell.children = [];
  for (const cells of rows)
    for (const [column, cell] of cells.entries()) {
      if (!names[column] || !textContent(cell).trim()) continue;
      prependChild(cell, new Text(' '));
      prependChild(cell, new Element('b', {}, [new Text(`${names[column]}:`)]));
    }
}
