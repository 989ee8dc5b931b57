/**
 * Learns which parameters only sort or filter a list, or carry the way back to it: their pages show what other pages at
 * the same path have shown. That is a guess, so it only postpones. It writes only to the tables that it is given.
 */
import type { Learned } from '../store/learned.js';
import { hashText } from '../text/hash.js';
import { placeOf } from '../urls/places.js';
import { patternOf } from '../urls/traps.js';

export interface ListView {
  readonly url: string;
  readonly parentUrl?: string;
  readonly mainText: string;
  readonly isDuplicate: boolean;
  /** The normalised URLs that it links to. */
  readonly links: readonly string[];
}

/** A parameter is idle once its pages with nothing new outnumber the others by this many. */
const LEAST_IN_VAIN = 2;
/** Text that is no more than a count of results, or the name of the filter, is nothing new. */
const MOST_NEW = { share: 0.15, chars: 200 };
/** Lines and links, for each path. More recognises the rows of a longer list, and costs each of its pages. */
const MOST_REMEMBERED = 2000;
const QUERY = /\?([^#]*)/;

const pairsOf = (url: string): string[] => QUERY.exec(url)?.[1]?.split('&').filter(Boolean) ?? [];
const nameOf = (pair: string): string => pair.split('=', 1)[0] ?? pair;
const keyOf = (url: string, pair: string): string => `${nameOf(pair)} ${patternOf(placeOf(url))}`;
const charsOf = (lines: readonly string[]): number => lines.reduce((sum, line) => sum + line.length, 0);

export class ListParameters {
  constructor(private readonly learned: Pick<Learned, 'listContents' | 'listParameters'>) {}

  learn({ url, parentUrl, mainText, isDuplicate, links }: ListView): void {
    const place = placeOf(url);
    if (url === place && !links.some((link) => link.startsWith(`${place}?`))) return;
    const known = this.learned.listContents.get(place)?.hashes;
    const seen = new Set(known);
    const lines = mainText.split('\n');
    const newLines = lines.filter((line) => !seen.has(hashText(line)));
    const newPlaces = [...new Set(links.map(placeOf))].filter((each) => !seen.has(hashText(each)));
    if (newLines.length || newPlaces.length) {
      const hashes = [...(known ?? []), ...[...newLines, ...newPlaces].map(hashText)];
      this.learned.listContents.set(place, { hashes: hashes.slice(-MOST_REMEMBERED) });
    }
    if (!known && !isDuplicate) return;
    const hasNewText = charsOf(newLines) > Math.min(MOST_NEW.share * charsOf(lines), MOST_NEW.chars);
    const isInVain = isDuplicate || (!hasNewText && !newPlaces.length);
    for (const key of this.#causes(url, parentUrl, isInVain)) {
      const { inVain = 0, fruitful = 0 } = this.learned.listParameters.get(key) ?? {};
      this.learned.listParameters.set(key, {
        inVain: inVain + Number(isInVain),
        fruitful: fruitful + Number(!isInVain),
      });
    }
  }

  /** The URL without the parameters that have been bringing nothing new. Nothing if it has none. */
  withoutIdle(url: string): string | undefined {
    const pairs = pairsOf(url);
    const kept = pairs.filter((pair) => this.#excess(keyOf(url, pair)) < LEAST_IN_VAIN);
    return kept.length < pairs.length ? url.replace(QUERY, () => (kept.length ? `?${kept.join('&')}` : '')) : undefined;
  }

  #excess(key: string): number {
    const { inVain = 0, fruitful = 0 } = this.learned.listParameters.get(key) ?? {};
    return inVain - fruitful;
  }

  /** The parameters that a page's result is put down to: those that its link changed. */
  #causes(url: string, parentUrl: string | undefined, isInVain: boolean): Set<string> {
    const pairs = pairsOf(url);
    const before = parentUrl && placeOf(parentUrl) === placeOf(url) ? pairsOf(parentUrl) : [];
    const changed = pairs.filter((pair) => !before.includes(pair));
    // The second page of a sorted list may repeat the first of the plain one, which says nothing against the pager.
    const suspected = pairs.filter((pair) => isInVain && this.#excess(keyOf(url, pair)) > 0);
    const both = suspected.filter((pair) => changed.includes(pair));
    const causes = [both, suspected].find((each) => each.length) ?? changed;
    return new Set(causes.map((pair) => keyOf(url, pair)));
  }
}
