/**
 * Judges each pattern of URLs by what its pages add. One whose pages bring no new words goes to the back of the line.
 * Only one whose pages differ by nothing but what their addresses say is a trap. It writes only to the table it is given.
 */
import type { SkipReason } from '../model.js';
import type { Learned, LearnedRows } from '../store/learned.js';
import type { UrlRow } from '../store/urls.js';
import { hashText, mix } from '../text/hash.js';
import { patternOf } from '../urls/traps.js';
import { type Figure, figuresIn } from './figures.js';

type PatternYield = LearnedRows['patternYields'];

/** More carries a crawl over a longer gap in a real archive, and further into each empty calendar. */
const MOST_WITH_NOTHING_NEW = 40;
const SAME_WORDS_TO_POSTPONE = 10;
/** The page at this place in a run is loaded twice, to tell data from clocks and counters. */
const SAME_WORDS_TO_LOAD_TWICE = 5;
const PAGES_COMPARED = 3;
/** Relative links on a page that answers every path fan out, so these are given up much sooner. */
const MOST_COPIES_ABOVE = 2;
/** The figures of a huge page are read from its start. */
const MOST_CHARS = 20_000;
const NO_YIELD: PatternYield = { sameWords: 0, nothingNew: 0, recentFigures: [], changingPlaces: [] };

const figuresOf = (mainText: string): Figure[] => figuresIn(mainText.slice(0, MOST_CHARS));
const hashOf = ({ place, value }: Figure): number => mix(place, hashText(value));

/** The numbers of an address, and those of the pages before and after it. */
function numbersSaidBy(url: string): Set<number> {
  const numbers = url.slice(url.indexOf('/', 8)).match(/\d+/g) ?? [];
  return new Set(numbers.flatMap((digits) => [-1, 0, 1].map((step) => Number(digits) + step)));
}

export class TrapDetector {
  constructor(private readonly yields: Learned['patternYields']) {}

  /** A page at `url` has new words. True if its pattern was taken for a trap until now. */
  learnNew(url: string): boolean {
    const pattern = patternOf(url);
    const known = this.yields.get(pattern);
    if (!known?.sameWords) return false;
    this.yields.set(pattern, { ...NO_YIELD, changingPlaces: known.changingPlaces });
    return known.nothingNew >= MOST_WITH_NOTHING_NEW;
  }

  /** A page at `url` has only the words of an earlier one. Without `mainText`, it is a duplicate. Gives as `learnNew`. */
  learnSameWords(url: string, mainText = ''): boolean {
    const pattern = patternOf(url);
    const known = this.yields.get(pattern) ?? NO_YIELD;
    const figures = figuresOf(mainText);
    const [said, seen] = [numbersSaidBy(url), new Set(known.recentFigures.flat())];
    const hasData = figures.some(
      (each) => !said.has(Number(each.value)) && !seen.has(hashOf(each)) && !known.changingPlaces.includes(each.place),
    );
    this.yields.set(pattern, {
      ...known,
      sameWords: known.sameWords + 1,
      nothingNew: hasData ? 0 : known.nothingNew + 1,
      recentFigures: [...known.recentFigures, figures.map(hashOf)].slice(-PAGES_COMPARED),
    });
    return hasData && known.nothingNew >= MOST_WITH_NOTHING_NEW;
  }

  /** For a page with only the words of an earlier one: its pattern goes on by figures alone, which may be no data. */
  wantsSecondLoad({ url, pagesWithNothingNew }: UrlRow): boolean {
    const known = pagesWithNothingNew > 0 ? this.yields.get(patternOf(url)) : undefined;
    return known?.sameWords === SAME_WORDS_TO_LOAD_TWICE && known.nothingNew === 0;
  }

  learnFromSecondLoad(url: string, firstText: string, secondText: string): void {
    const first = new Set(figuresOf(firstText).map(hashOf));
    const changed = figuresOf(secondText).flatMap((figure) => (first.has(hashOf(figure)) ? [] : figure.place));
    const known = this.yields.get(patternOf(url)) ?? NO_YIELD;
    if (changed.length)
      this.yields.set(patternOf(url), {
        ...known,
        changingPlaces: [...new Set([...known.changingPlaces, ...changed])],
      });
  }

  /** Neither this nor `trapReason` touches a URL that a page with new words links to, so a long list is crawled whole. */
  yieldsLittle({ url, pagesWithNothingNew }: UrlRow): boolean {
    return pagesWithNothingNew > 0 && (this.yields.get(patternOf(url))?.sameWords ?? 0) >= SAME_WORDS_TO_POSTPONE;
  }

  /** `copiedParent` is given if the page that links to the URL is a duplicate. */
  trapReason(
    { url, pagesWithNothingNew }: UrlRow,
    copiedParent?: { readonly url: string; readonly originalUrl: string },
  ): SkipReason | undefined {
    if (pagesWithNothingNew === 0) return undefined;
    const pattern = patternOf(url);
    if ((this.yields.get(pattern)?.nothingNew ?? 0) >= MOST_WITH_NOTHING_NEW)
      return { reason: 'trap', message: `the last ${MOST_WITH_NOTHING_NEW} pages like ${pattern} had nothing new` };
    if (pagesWithNothingNew < MOST_COPIES_ABOVE || !copiedParent) return undefined;
    const folderOf = (each: string): string => each.slice(0, each.lastIndexOf('/') + 1);
    const folder = folderOf(copiedParent.url);
    // A mirror's pages repeat those of another folder. These repeat a page above themselves.
    const isLoop =
      url.startsWith(folder) &&
      url.includes('/', folder.length) &&
      folder.startsWith(folderOf(copiedParent.originalUrl));
    return isLoop
      ? { reason: 'trap', message: `its path grows while the content stays that of ${copiedParent.originalUrl}` }
      : undefined;
  }
}
