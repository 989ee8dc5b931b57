/** A stretch of a crawl's items, as a table. */

import { itemRows } from '../export/items.js';
import type { ExportOptions } from '../export/options.js';
import type { ItemRow } from '../store/items.js';
import { columnsOf, Items } from '../store/items.js';
import type { Store } from '../store/store.js';

export interface ItemTable {
  readonly total: number;
  /** Those of these rows. */
  readonly columns: readonly string[];
  readonly rows: readonly ItemRow[];
}

interface ItemQuery extends Pick<ExportOptions, 'uniqueBy'> {
  readonly offset: number;
  readonly limit: number;
}

export function itemTableOf(store: Store, { offset, limit, uniqueBy }: ItemQuery): ItemTable {
  const items = new Items(store.db);
  const rows = uniqueBy?.length ? [] : items.slice(offset, limit);
  let total = uniqueBy?.length ? 0 : items.count();
  for (const row of uniqueBy?.length ? itemRows(store, { uniqueBy }) : [])
    if (total++ >= offset && rows.length < limit) rows.push(row);
  return { total, columns: columnsOf(rows), rows };
}
