/**
 * Asks again, just before a stored URL is requested, whether that is safe. The crawl may have learned a secret of its
 * session since the URL was admitted, and an earlier run may have admitted it with no session or under other rules.
 */
import { LRUCache } from 'lru-cache';
import { documentOf, elementsOf } from '../extract/document.js';
import { metadataOf } from '../extract/metadata.js';
import type { SkipReason } from '../model.js';
import type { Store } from '../store/store.js';
import type { UrlRow } from '../store/urls.js';
import { isOpaque, longValuesIn } from '../urls/opaque-values.js';
import type { SessionPage } from '../verdicts/session.js';
import type { Admission } from './admission.js';

export class LastSafetyCheck {
  /** The ids of the pages whose secrets the session has been told in this run. */
  readonly #noted = new LRUCache<number, true>({ max: 10_000 });

  constructor(
    private readonly store: Pick<Store, 'urls' | 'links' | 'records'>,
    private readonly admission: Pick<Admission, 'session' | 'refuseUnsafe'>,
  ) {}

  notePage(id: number, page: SessionPage): void {
    this.#noted.set(id, true);
    this.admission.session.notePage(page);
  }

  mayHoldSecret(url: string): boolean {
    return this.admission.session.exists && longValuesIn(url).some(({ value }) => isOpaque(value));
  }

  /** `address` is the row's own, or one that it has redirected to. */
  refuse({ id, url, parentId }: Pick<UrlRow, 'id' | 'url' | 'parentId'>, address: string): SkipReason | undefined {
    if (parentId && !this.#noted.has(parentId) && this.mayHoldSecret(address))
      this.notePage(parentId, this.#storedPage(parentId));
    const text = parentId && address === url ? this.store.links.textOf(parentId, id) : undefined;
    return this.admission.refuseUnsafe(new URL(address), text === undefined ? undefined : { text });
  }

  /** Of a page that was not kept, only the links are known. */
  #storedPage(id: number): SessionPage {
    const { url, finalUrl } = this.store.urls.get(id);
    const { text = '', html = '' } = this.store.records.byId(id) ?? {};
    const { hiddenValues } = metadataOf(elementsOf(documentOf(html)), { url, encoding: 'utf-8' });
    return { url: finalUrl ?? url, text, hiddenValues, links: this.store.links.from(id) };
  }
}
