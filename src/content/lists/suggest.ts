/** A page's lists as a user is shown them: each with its rows, and with the answer that those came in. Pure. */

import type { Selectors } from '../../config/extraction.js';
import { selected } from '../../extract/fields.js';
import { squeeze } from '../../extract/outline.js';
import { groupBy } from '../../group-by.js';
import type { Item, PageResponse } from '../../model.js';
import { readHtml } from '../page.js';
import { stableKeyOf } from '../view-items.js';
import { findLists } from './find.js';

export interface Suggestion {
  readonly item: string;
  /** Each field's selector, by its name. */
  readonly extract: Readonly<Record<string, string>>;
  readonly rows: readonly Item[];
  /** The addresses of the page's own requests whose answers hold these rows. */
  readonly responses: readonly string[];
}

const MIN_TELLING_CHARS = 4;

function textsIn(value: unknown): string[] {
  if (typeof value === 'object' && value !== null) return Object.values(value).flatMap(textsIn);
  return typeof value === 'string' ? [squeeze(value)] : [];
}

/** An answer holds a row if it has a value that no other row has. One page of a longer list holds only some. */
function holdsRows({ body }: PageResponse, rows: readonly Item[]): boolean {
  const held = new Set(typeof body === 'object' ? textsIn(body) : []);
  const rowsByValue = groupBy(
    rows.flatMap((row) => [...new Set(textsIn(row))].map((text) => ({ row, text }))),
    ({ text }) => text,
  );
  const found = [...rowsByValue].flatMap(([text, all]) =>
    all.length === 1 && text.length >= MIN_TELLING_CHARS && held.has(text) ? all : [],
  );
  return new Set(found.map(({ row }) => row)).size >= Math.min(3, rows.length);
}

/** A row that exploring has met in two views is one row. */
export const distinctRows = (rows: readonly Item[] = []): Item[] => [
  ...new Map(rows.map((row) => [stableKeyOf(row), row])).values(),
];

export function suggestLists(html: string, url: string, responses: readonly PageResponse[] = []): Suggestion[] {
  const source = { html, url, encoding: 'utf-8' };
  const page = readHtml(source);
  return findLists(page).map(({ item, extract }) => {
    const rows = distinctRows(selected(page, { item, fields: extract }, { ...source, url: page.baseUrl }).items);
    return {
      item,
      extract,
      rows,
      responses: [...new Set(responses.filter((each) => holdsRows(each, rows)).map((each) => each.url))],
    };
  });
}

/** The rows that selectors give on a saved page. Without an `item`, the fields are the page's, and make one row. */
export function rowsIn(html: string, url: string, selectors: Selectors): Item[] {
  const { items, fields } = readHtml({ html, url, encoding: 'utf-8' }, selectors).content;
  return selectors.item ? distinctRows(items) : [fields];
}
