import type { PageRecord } from '../model.js';
import type { RecordFilter } from '../store/records.js';
import type { Store } from '../store/store.js';

/** The records that an export writes. It counts them as they are taken. */
export class Selection {
  count = 0;

  constructor(
    readonly store: Store,
    readonly filter: RecordFilter,
  ) {}

  *ids(): Generator<number> {
    for (const id of this.store.records.ids(this.filter)) {
      this.count++;
      yield id;
    }
  }

  *records(): Generator<PageRecord> {
    for (const id of this.ids()) yield this.store.records.byId(id) as PageRecord;
  }
}
