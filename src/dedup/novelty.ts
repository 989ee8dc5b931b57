/** Whether a page adds anything to what its host's pages have shown. Pure. */
import { hashText, mix } from '../text/hash.js';
import type { Fingerprint } from './fingerprint.js';

/** New text that is under both of these is no more than a count of results, or the name of a filter. */
const MIN_NEW = { share: 0.15, chars: 200 };

export interface Novelty {
  readonly isNovel: boolean;
  /** Most of its text has stood on other pages, as that of another version or a list of excerpts has. */
  readonly isRepetitive: boolean;
  /** The hashes of its parts that no page had before. */
  readonly newParts: readonly number[];
}

export function noveltyOf(
  host: string,
  { lines, marks }: Pick<Fingerprint, 'lines' | 'marks'>,
  seen: { has(hash: number): boolean },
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
  return {
    isRepetitive: 2 * newChars < chars,
    isNovel: hasNewMark || newChars > Math.min(MIN_NEW.share * chars, MIN_NEW.chars),
    newParts: [...newParts],
  };
}
