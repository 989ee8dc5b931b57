/** The items of the saved pages, as rows. They are stored within their pages' records. */

import type { Options } from '../config/options.js';
import { linkOfRow } from '../content/lists/row-link.js';
import type { Item } from '../model.js';
import { normalise } from '../urls/normalise.js';
import type { Database } from './database.js';
import { Meta } from './meta.js';
import { ITEM_COUNT } from './schema/format-2.js';

export type ItemRow = Item & { readonly pageUrl: string };

const COUNTS = `SELECT id, ${ITEM_COUNT} AS count FROM pages WHERE ${ITEM_COUNT} > 0`;

export class Items {
  readonly #options: Partial<Options>;

  constructor(private readonly db: Database) {
    this.#options = new Meta(db).get('options') ?? {};
  }

  count(): number {
    return this.db.sql<number>(`SELECT ifnull(sum(count), 0) FROM (${COUNTS})`).pluck().get() ?? 0;
  }

  /** An item that has a `pageUrl` of its own keeps it. */
  of(pageId: number): ItemRow[] {
    const source = "SELECT url, details -> 'items' AS json FROM urls JOIN pages USING (id) WHERE id = ?";
    const { url, json } = this.db.sql<{ url: string; json: string | null }>(source).get(pageId) ?? {};
    return (JSON.parse(json ?? '[]') as Item[]).map(
      (item) => ({ ...item, ...this.#fieldsOfOwnPage(item), pageUrl: item.pageUrl ?? url }) as ItemRow,
    );
  }

  /** Those of `--row-extract`. They are null while the page is not saved. */
  #fieldsOfOwnPage(item: Item): Item {
    const { rowExtract = {}, ignoreParam } = this.#options;
    const names = Object.keys(rowExtract);
    if (!names.length) return {};
    const source =
      "SELECT details -> 'fields' FROM urls JOIN pages ON pages.id = ifnull(duplicateOf, urls.id) WHERE url = ?";
    const json = this.db
      .sql<string>(source)
      .pluck()
      .get(normalise(linkOfRow(item) ?? '', ignoreParam));
    const fields: Item = JSON.parse(json ?? '{}');
    return Object.fromEntries(names.map((name) => [name, fields[name] ?? null]));
  }

  /** A stretch of all the rows, in the order in which their pages were discovered. */
  slice(offset: number, limit: number): ItemRow[] {
    const source = `SELECT id, start FROM (SELECT id, count, sum(count) OVER (ORDER BY id) - count AS start FROM (${COUNTS}))
      WHERE start + count > :offset AND start < :offset + :limit ORDER BY id`;
    return this.db
      .sql<{ id: number; start: number }>(source)
      .all({ offset, limit })
      .flatMap(({ id, start }) => this.of(id).slice(Math.max(0, offset - start), offset + limit - start));
  }
}

/** The names that these rows have, in the order met, with `pageUrl` last. */
export function columnsOf(rows: Iterable<ItemRow>): string[] {
  const names = new Set<string>();
  for (const row of rows) for (const name of Object.keys(row)) names.add(name);
  names.delete('pageUrl');
  return [...names, 'pageUrl'];
}
