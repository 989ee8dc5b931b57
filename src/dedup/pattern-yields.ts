/**
 * Judges each pattern of URLs by what its visits gave: content goes first, lists next, and what gave nothing goes last or
 * is set aside. It writes only to the table that it is given.
 */
import type { Learned, LearnedRows } from '../store/learned.js';
import type { UrlRow } from '../store/urls.js';
import { hashText, mix } from '../text/hash.js';
import { originOf } from '../urls/parameters.js';
import { type Pattern, patternOf } from '../urls/patterns.js';
import { type Figure, figuresIn } from './figures.js';

type PatternYield = LearnedRows['patternYields'];

/**
 * What a visit gave. `little` is a list, a page that mostly repeats others, or one that only led to content.
 * `{ mainText }` is a page with only the words of an earlier one, whose figures may still be data.
 */
export type VisitYield = 'content' | 'little' | 'nothing' | { readonly mainText: string };

/** `pattern` is the one whose visits speak against the URL. */
export interface Standing {
  readonly turn: 'after-content' | 'last' | 'never';
  readonly pattern: string;
  /** How many of the pattern's latest visits gave nothing. */
  readonly misses: number;
}

/**
 * How many more visits in a row must give nothing than a pattern has ever had good ones. A value that has not been tried,
 * such as the next month, needs the longest run: more carries a crawl over a gap in an archive, and into an empty calendar.
 */
const MISSES = { toPostpone: 2, toSetAside: 10, toSetAsideUntried: 40 };
const LITTLE_TO_POSTPONE = 2;
/** The page at this place in a run is loaded twice, to tell data from clocks and counters. */
const SAME_WORDS_TO_LOAD_TWICE = 5;
const PAGES_COMPARED = 3;
/** The figures of a huge page are read from its start. */
const MAX_CHARS = 20_000;
const FROM_VIEW = ' (linked from pages with nothing new)';
const UNTRIED: PatternYield = {
  yields: 0,
  withContent: 0,
  misses: 0,
  withoutNewText: 0,
  recentFigures: [],
  changingPlaces: [],
};

const figuresOf = (mainText: string): Figure[] => figuresIn(mainText.slice(0, MAX_CHARS));
const hashOf = ({ place, value }: Figure): number => mix(place, hashText(value));
const excessOf = ({ misses, yields }: PatternYield): number => misses - yields;
const isPostponed = ({ withoutNewText, yields }: PatternYield): boolean => withoutNewText - yields >= MISSES.toPostpone;

/** A URL that no page links to has none. */
export function patternOfRow(row: UrlRow, parent: UrlRow | undefined): Pattern | undefined {
  if (!parent || row.via === 'seed') return undefined;
  const isFromView = row.pagesWithNothingNew > 0;
  const { shape, variant } = patternOf(row.url, parent.finalUrl ?? parent.url, isFromView);
  return isFromView ? { shape: shape + FROM_VIEW, variant: variant + FROM_VIEW } : { shape, variant };
}

/** Whether a page has a figure that neither its address, nor the pages before it, nor the time of its load explains. */
function hasData(url: string, figures: readonly Figure[], { recentFigures, changingPlaces }: PatternYield): boolean {
  const numbers = url.slice(originOf(url).length).match(/\d+/g) ?? [];
  // The numbers of the pages before and after it are in its pager.
  const said = new Set(numbers.flatMap((digits) => [-1, 0, 1].map((step) => Number(digits) + step)));
  const seen = new Set(recentFigures.flat());
  return figures.some(
    (each) => !said.has(Number(each.value)) && !seen.has(hashOf(each)) && !changingPlaces.includes(each.place),
  );
}

/** The sample goes on, ever more thinly. The address decides, so that a resumed crawl chooses alike. */
const isSampled = (url: string, misses: number): boolean =>
  mix(1, hashText(url.slice(originOf(url).length))) % (2 * misses) === 0;

export class PatternYields {
  constructor(private readonly table: Learned['patternYields']) {}

  /** Gives the patterns whose postponed and set-aside URLs are to be judged anew. */
  learn(url: string, { shape, variant }: Pattern, given: VisitYield): string[] {
    const figures = typeof given === 'string' ? undefined : figuresOf(given.mainText);
    const isData = figures !== undefined && hasData(url, figures, this.#of(shape));
    return [...new Set([shape, variant])].filter((pattern) => {
      const known = this.#of(pattern);
      if (given === 'content' || given === 'little') {
        // Most variants are one good page each, and need no row.
        if (pattern !== shape && known === UNTRIED) return false;
        const withContent = known.withContent + Number(given === 'content');
        this.table.set(pattern, {
          ...UNTRIED,
          yields: known.yields + 1,
          withContent,
          changingPlaces: known.changingPlaces,
        });
        return isPostponed(known) || (!known.withContent && withContent > 0);
      }
      const recent = figures && pattern === shape ? [figures.map(hashOf)] : [];
      this.table.set(pattern, {
        ...known,
        misses: isData ? 0 : known.misses + 1,
        withoutNewText: known.withoutNewText + 1,
        recentFigures: [...known.recentFigures, ...recent].slice(-PAGES_COMPARED),
      });
      return isData && excessOf(known) >= MISSES.toSetAside;
    });
  }

  /** A page of the pattern has led to content, so it was no miss. Gives as `learn`. */
  credit(url: string, pattern: Pattern): string[] {
    return this.#of(pattern.shape).withoutNewText ? this.learn(url, pattern, 'little') : [];
  }

  /** For a page with only the words of an earlier one: its pattern goes on by figures alone, which may be no data. */
  wantsSecondLoad({ shape }: Pattern): boolean {
    const { withoutNewText, misses } = this.#of(shape);
    return withoutNewText === SAME_WORDS_TO_LOAD_TWICE && misses === 0;
  }

  learnFromSecondLoad({ shape }: Pattern, firstText: string, secondText: string): void {
    const first = new Set(figuresOf(firstText).map(hashOf));
    const changed = figuresOf(secondText).flatMap((figure) => (first.has(hashOf(figure)) ? [] : figure.place));
    const known = this.#of(shape);
    if (changed.length)
      this.table.set(shape, { ...known, changingPlaces: [...new Set([...known.changingPlaces, ...changed])] });
  }

  /** Nothing if a waiting URL keeps its place. */
  standingOf(
    url: string,
    { shape, variant }: Pattern,
    isInContent: boolean,
    isExhaustive: boolean,
  ): Standing | undefined {
    const [all, own] = [this.#of(shape), this.#of(variant)];
    const by = (pattern: string, turn: Standing['turn']): Standing => ({
      turn,
      pattern,
      misses: this.#of(pattern).misses,
    });
    // A variant that has given something is not judged by the others of its shape.
    const isJudgedByShape = excessOf(own) >= 0;
    const shapeLimit = excessOf(own) > 0 ? MISSES.toSetAside : MISSES.toSetAsideUntried;
    const isShapeSpent = isJudgedByShape && excessOf(all) >= shapeLimit;
    if (!isInContent && !isExhaustive && (isShapeSpent || excessOf(own) >= MISSES.toSetAside)) {
      const standing = by(isShapeSpent ? shape : variant, 'never');
      if (!isSampled(url, standing.misses)) return standing;
    }
    if (isPostponed(own)) return by(variant, 'last');
    if (isJudgedByShape && isPostponed(all)) return by(shape, 'last');
    const mayBeContent = all.withContent > 0 || (isInContent && all.yields < LITTLE_TO_POSTPONE);
    return mayBeContent ? undefined : by(shape, 'after-content');
  }

  #of(pattern: string): PatternYield {
    return this.table.get(pattern) ?? UNTRIED;
  }
}
