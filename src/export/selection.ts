import type { PageRecord } from '../model.js';
import { PageNames } from '../store/page-names.js';
import type { Store } from '../store/store.js';
import type { ExportOptions, PartOptions } from './options.js';

/** The records that an export writes. It counts them as they are taken. */
export class Selection {
  count = 0;
  readonly names: PageNames;
  /** The crawl's own `drop` selectors, unless the records come with those parts cut out already. */
  drop: readonly string[];
  #cut = (record: PageRecord): PageRecord | undefined => record;

  private constructor(
    readonly store: Store,
    readonly options: ExportOptions,
  ) {
    this.names = new PageNames(store.db);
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

  *ids(): Generator<number> {
    for (const id of this.store.records.ids(this.options)) {
      this.count++;
      yield id;
    }
  }

  /** Undefined for a page that has none of the chosen content. */
  byId(id: number): PageRecord | undefined {
    return this.#cut(this.store.records.byId(id) as PageRecord);
  }

  *records(): Generator<PageRecord> {
    for (const id of this.store.records.ids(this.options)) {
      const record = this.byId(id);
      if (record) {
        this.count++;
        yield record;
      } else this.options.onNoContent?.(this.store.urls.get(id).url);
    }
  }
}
