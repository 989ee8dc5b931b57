/** Whether a page adds anything to what its host's pages have shown. Pure. */
import { hashText, mix } from '../text/hash.js';
import type { Fingerprint } from './fingerprint.js';

/** New text that is under both of these is no more than a count of results, or the name of a filter. */
const MIN_NEW = { share: 0.15, chars: 200 };
/** Fewer new words and numbers than this may be a count of results and the time that they took. */
const MIN_NEW_TERMS = 5;

export interface Novelty {
  readonly isNovel: boolean;
  /** Most of its text has stood on other pages, as that of another version or a list of excerpts has. */
  readonly isRepetitive: boolean;
  /** The hashes of its parts that no page had before. */
  readonly newParts: readonly number[];
}

/** How a page was reached. Either makes it likely to be another view of what the crawl has. */
export interface Approach {
  /** Its link combines parameters, as sorts and filters do. */
  readonly isCombination: boolean;
  /** The page that links to it had nothing new. */
  readonly isFromView: boolean;
}

/**
 * A table with a column hidden, or exported in another format, has new lines and nothing new to say. So a likely view
 * must have new words or numbers. The name of a combination only spells out its filters.
 */
export function noveltyOf(
  host: string,
  { lines, terms, name, marks }: Pick<Fingerprint, 'lines' | 'terms' | 'name' | 'marks'>,
  seen: { has(hash: number): boolean },
  { isCombination, isFromView }: Approach,
): Novelty {
  const hostHash = hashText(host);
  const newParts = new Set<number>();
  const isNew = (hash: number): boolean => {
    const part = mix(hostHash, hash) | 0;
    return !seen.has(part) && Boolean(newParts.add(part));
  };
  let [chars, newChars] = [0, 0];
  for (const [hash, length] of lines) {
    chars += length;
    if (isNew(hash)) newChars += length;
  }
  const hasNewMark = marks.filter(isNew).length > 0;
  const newTerms = terms?.filter((term) => isNew(~term)).length ?? 0;
  const isRearranged =
    (isCombination || isFromView) && terms && newTerms < Math.min(MIN_NEW.share * terms.length, MIN_NEW_TERMS);
  const hasNewName = name !== undefined && isNew(name) && !(isCombination && isRearranged);
  return {
    isRepetitive: 2 * newChars < chars,
    isNovel: hasNewMark || hasNewName || (!isRearranged && newChars > Math.min(MIN_NEW.share * chars, MIN_NEW.chars)),
    newParts: [...newParts],
  };
}
