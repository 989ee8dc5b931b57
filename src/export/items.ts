/** Exports with a row an item. */
import { hash } from 'node:crypto';
import { columnsOf, type ItemRow, Items } from '../store/items.js';
import type { Store } from '../store/store.js';
import type { ExportOptions } from './options.js';
import type { Selection } from './selection.js';

export function* itemRows({ db, records }: Store, options: ExportOptions): Generator<ItemRow> {
  const items = new Items(db);
  const seen = new Set<string>();
  for (const id of records.ids(options)) {
    for (const row of items.of(id)) {
      const key = options.unique && hash('sha1', JSON.stringify({ ...row, pageUrl: undefined }), 'base64');
      if (key && seen.has(key)) continue;
      if (key) seen.add(key);
      yield row;
    }
  }
}

function* counted(selection: Selection): Generator<ItemRow> {
  for (const row of itemRows(selection.store, selection.options)) {
    selection.count++;
    yield row;
  }
}

export async function itemsAs(format: 'jsonl' | 'csv', selection: Selection): Promise<Iterable<string>> {
  if (format === 'jsonl') return (await import('./jsonl.js')).jsonl(counted(selection));
  // Rules and handlers give items different fields, so the header takes a pass of its own.
  const columns = columnsOf(itemRows(selection.store, selection.options));
  return (await import('./csv.js')).itemsCsv(counted(selection), columns);
}
