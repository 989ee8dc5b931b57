/** Judges each pattern of URLs by whether it still yields new content. */

import { WAITING } from '../discovery/thresholds.js';
import type { Frontier } from '../frontier/frontier.js';
import type { SkipReason } from '../model.js';
import type { Store } from '../store/store.js';
import type { UrlRow } from '../store/urls.js';
import { hashText, mix } from '../text/hash.js';
import { patternOf, stemOf } from '../urls/traps.js';

/** More carries a crawl over a longer gap in a real archive, and further into each empty calendar. */
const MOST_BARREN = 40;
/** Relative links on a page that answers every path fan out, so these are given up much sooner. */
const MOST_BARREN_ANCESTORS = 2;

const keyOf = (pattern: string): string => `barren ${pattern}`;

/** Call within a transaction. */
export class TrapDetector {
  constructor(
    private readonly store: Pick<Store, 'urls' | 'leads' | 'lessons' | 'fingerprints'>,
    private readonly frontier: Pick<Frontier, 'noteChanged'>,
  ) {}

  /** Learns from a page that was read, and tells whether it had nothing new. */
  isBarren(row: UrlRow, gist: number, isCopy: boolean): boolean {
    const { urls, lessons, fingerprints } = this.store;
    const key = mix(hashText(row.host), gist);
    if (isCopy || fingerprints.sharing(row.id, [key]).length) {
      const count = keyOf(patternOf(row.url));
      if (row.digest === null) lessons.set(count, (lessons.get<number>(count) ?? 0) + 1);
      return true;
    }
    fingerprints.add(row.id, [key]);
    this.#reopen(patternOf(row.url));
    // A list of bare numbers says nothing new itself, yet what it lists does.
    if (row.barren > 0 && row.parentId) this.#reopen(patternOf(urls.get(row.parentId).url));
    return false;
  }

  /** A URL to which a page with new content links is never refused, so a long list is crawled whole. */
  refuse({ url, barren, parentId }: UrlRow): SkipReason | undefined {
    if (barren === 0) return undefined;
    const pattern = patternOf(url);
    if ((this.store.lessons.get<number>(keyOf(pattern)) ?? 0) >= MOST_BARREN) {
      return { reason: 'trap', message: `the last ${MOST_BARREN} pages like ${pattern} had nothing new` };
    }
    const parent = barren >= MOST_BARREN_ANCESTORS && parentId ? this.store.urls.get(parentId) : undefined;
    if (!parent?.duplicateOf) return undefined;
    const folder = parent.url.slice(0, parent.url.lastIndexOf('/') + 1);
    const isBelow = url.startsWith(folder) && url.includes('/', folder.length);
    const original = isBelow ? this.store.urls.get(parent.duplicateOf).url : '';
    // A mirror's pages repeat those of another folder. These repeat a page above themselves.
    const isLoop = isBelow && folder.startsWith(original.slice(0, original.lastIndexOf('/') + 1));
    return isLoop
      ? { reason: 'trap', message: `its path grows while the content stays that of ${original}` }
      : undefined;
  }

  #reopen(pattern: string): void {
    const { urls, leads, lessons } = this.store;
    const count = lessons.get<number>(keyOf(pattern));
    if (!count) return;
    lessons.set(keyOf(pattern), 0);
    if (count < MOST_BARREN) return;
    for (const row of leads.trappedUnder(stemOf(pattern))) {
      if (patternOf(row.url) === pattern) this.frontier.noteChanged(urls.change(row, WAITING));
    }
  }
}
