/** Finds the exported page that a link leads to. */
import { LRUCache } from 'lru-cache';
import { normalise, routeOf } from '../urls/normalise.js';
import { routeVariantOf, withoutSessionId } from '../urls/parameters.js';
import type { Selection } from './selection.js';

export interface LinkTarget {
  readonly path: string;
  /** With its `#`, or empty. */
  readonly anchor: string;
}

export class LinkTargets {
  /** Empty for a URL that has no file. */
  readonly #paths = new LRUCache<string, string>({ max: 20_000 });
  readonly #isExported: (id: number) => boolean;
  readonly #ignoredParams?: string[];

  /** `pathOf` says where the export puts the record with an id, if anywhere. */
  constructor(
    private readonly selection: Selection,
    private readonly pathOf: (id: number) => string | undefined,
  ) {
    this.#isExported = selection.store.records.tester(selection.options);
    this.#ignoredParams = selection.store.meta.get('options')?.ignoreParam as string[] | undefined;
  }

  find(url: URL): LinkTarget | undefined {
    const page = normalise(url.href, this.#ignoredParams);
    if (!page) return undefined;
    const asRoute = normalise(url.href, this.#ignoredParams, true) ?? page;
    if (asRoute !== page && this.#at(asRoute)) return { path: this.#at(asRoute), anchor: '' };
    const variant = routeVariantOf(page);
    const path = this.#at(page) || this.#at(withoutSessionId(page)) || (variant && this.#at(variant.bare));
    const anchor = variant ? `#${encodeURIComponent(variant.value)}` : url.hash.slice(routeOf(url.hash).length);
    return path ? { path, anchor } : undefined;
  }

  #at(url: string): string {
    let path = this.#paths.get(url);
    if (path === undefined) {
      const { urls } = this.selection.store;
      const row = urls.find(url);
      const ids = [row?.id, row?.duplicateOf, urls.savedAt(url)?.id];
      path = ids.map((id) => id && this.#isExported(id) && this.pathOf(id)).find(Boolean) || '';
      this.#paths.set(url, path);
    }
    return path;
  }
}
