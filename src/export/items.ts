/** Exports with a row an item. */
import { hash } from 'node:crypto';
import type { PageRecord, PageResponse } from '../model.js';
import { columnsOf, type ItemRow, Items } from '../store/items.js';
import type { Store } from '../store/store.js';
import type { ExportOptions } from './options.js';
import type { Selection } from './selection.js';

/** What makes an item the same as an earlier one. One that lacks every field of `uniqueBy` is like no other. */
function keyOf(row: ItemRow, { unique, uniqueBy = [] }: ExportOptions): string | undefined {
  const values = uniqueBy.map((name) => row[name] ?? null);
  const same = values.some((value) => value !== null) ? values : unique && { ...row, pageUrl: undefined };
  return same ? hash('sha1', JSON.stringify(same), 'base64') : undefined;
}

export function* itemRows(
  { db, records }: Store,
  options: ExportOptions,
  ids: Iterable<number> = records.ids(options),
): Generator<ItemRow> {
  const items = new Items(db);
  const seen = new Set<string>();
  for (const id of ids) {
    for (const row of items.of(id)) {
      const key = keyOf(row, options);
      if (key && seen.has(key)) continue;
      if (key) seen.add(key);
      yield row;
    }
  }
}

export function* countedItems(selection: Selection): Generator<ItemRow> {
  for (const row of itemRows(selection.store, selection.options, selection.chosenIds())) {
    selection.count++;
    yield row;
  }
}

/** Rules and handlers give items different fields, so this takes a pass of its own. */
export const itemColumns = (selection: Selection): string[] =>
  columnsOf(itemRows(selection.store, {}, selection.chosenIds()));

export function* responseRows(selection: Selection): Generator<PageResponse & { readonly pageUrl: string }> {
  for (const id of selection.chosenIds()) {
    const { url: pageUrl, responses = [] } = selection.store.records.byId(id) as PageRecord;
    selection.count += responses.length;
    for (const response of responses) yield { ...response, pageUrl };
  }
}
