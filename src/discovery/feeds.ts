/** The RSS and Atom feeds that a crawl's seeds announce. */
import { documentOf, elementsOf } from '../extract/document.js';
import type { Store } from '../store/store.js';
import { normalise } from '../urls/normalise.js';
import { originOf } from '../urls/parameters.js';

const FEED_TYPE = /^application\/(rss|atom)\+xml/i;
/** A site has one feed, or a few. */
const MAX_SEEDS_READ = 10;

/** Those on `origin`, as the saved pages of its seeds name them. */
export function feedsOfSeeds({ urls, records }: Pick<Store, 'urls' | 'records'>, origin: string): string[] {
  const seeds = urls.seeds().filter(({ finalUrl }) => finalUrl && originOf(finalUrl) === origin);
  return seeds.slice(0, MAX_SEEDS_READ).flatMap(({ id, finalUrl }) =>
    elementsOf(documentOf(records.byId(id)?.html ?? ''))
      .filter(({ name, attribs }) => name === 'link' && FEED_TYPE.test(attribs.type ?? ''))
      .flatMap(({ attribs }) => normalise(URL.parse(attribs.href ?? '', finalUrl ?? '')?.href ?? '') ?? [])
      .filter((url) => originOf(url) === origin),
  );
}
