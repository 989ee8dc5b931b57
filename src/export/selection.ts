import type { PageRecord } from '../model.js';
import { STATES } from '../model.js';
import { PageNames } from '../store/page-names.js';
import type { ChangeRow } from '../store/recrawls.js';
import { Recrawls } from '../store/recrawls.js';
import type { Store } from '../store/store.js';
import type { UrlRow } from '../store/urls.js';
import type { ExportOptions, PartOptions } from './options.js';

/** The records that an export writes. It counts them as they are taken. */
export class Selection {
  count = 0;
  readonly names: PageNames;
  /** The crawl's own `drop` selectors, unless the records come with those parts cut out already. */
  drop: readonly string[];
  /** With `sinceRecrawl`: by URL id, what the recrawls from that one on have found, oldest first. */
  readonly changes?: ReadonlyMap<number, readonly ChangeRow[]>;
  #cut = (record: PageRecord): PageRecord | undefined => record;

  /** Cuts no parts out of pages. `Selection.of` does. */
  constructor(
    readonly store: Store,
    readonly options: ExportOptions,
  ) {
    this.names = new PageNames(store.db);
    if (options.sinceRecrawl !== undefined) this.changes = new Recrawls(store.db).changesSince(options.sinceRecrawl);
    this.drop = (store.meta.get('options') as PartOptions | undefined)?.drop ?? [];
  }

  /** The HTML parser is loaded only if the options choose parts of pages. */
  static async of(store: Store, options: ExportOptions): Promise<Selection> {
    const selection = new Selection(store, options);
    if (options.content?.length || options.drop?.length) {
      const { partsOf } = await import('./page-parts.js');
      // All selectors are matched at once, since one that counts children would match others after a cut.
      const parts = { content: options.content, drop: [...selection.drop, ...(options.drop ?? [])] };
      selection.drop = [];
      selection.#cut = (record): PageRecord | undefined => partsOf(record, parts);
    }
    return selection;
  }

  /** They are not counted. */
  *chosenIds(): Generator<number> {
    for (const id of this.store.records.ids(this.options)) if (this.changes?.has(id) ?? true) yield id;
  }

  /** With `sinceRecrawl`, the pages that have changed or gone and are no longer part of such an export. */
  *gone(): Generator<UrlRow> {
    const { include, exclude } = this.options;
    const isExported = this.store.records.tester(this.options);
    const isNamed = this.store.records.tester({ include, exclude, states: STATES });
    for (const id of this.changes?.keys() ?? []) if (!isExported(id) && isNamed(id)) yield this.store.urls.get(id);
  }

  *ids(): Generator<number> {
    for (const id of this.chosenIds()) {
      this.count++;
      yield id;
    }
  }

  /** With `sinceRecrawl`: the page as it was before each of its changes. Undefined where there was no page. */
  earlierVersions(id: number): (PageRecord | undefined)[] {
    return (this.changes?.get(id) ?? []).map(({ earlier }) => {
      const record = earlier && this.store.records.earlier(id, earlier);
      return record && this.#cut(record);
    });
  }

  /** Undefined for a page that has none of the chosen content. */
  byId(id: number): PageRecord | undefined {
    return this.#cut(this.store.records.byId(id) as PageRecord);
  }

  *entries(): Generator<[id: number, record: PageRecord]> {
    for (const id of this.chosenIds()) {
      const record = this.byId(id);
      if (record) {
        this.count++;
        yield [id, record];
      } else this.options.onNoContent?.(this.store.urls.get(id).url);
    }
  }

  *records(): Generator<PageRecord> {
    for (const [, record] of this.entries()) yield record;
  }
}
