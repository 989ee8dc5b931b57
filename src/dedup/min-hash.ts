/** Whether two pages say the same, and the keys by which likely pairs are found without comparing all. Pure. */
import { hashText, mix } from '../text/hash.js';
import { isNumeric, type Passage, passagesOf, type Writing } from '../text/passages.js';
import { termsOf } from '../text/words.js';

/** MinHash in six bands of four finds 99 in 100 pairs that share 85% of their phrases. */
const BANDS = 6;
const BAND_SIZE = 4;
/** In a shorter text every word counts, so only an exact copy is a duplicate. */
export const LEAST_WORDS = 50;
const LEAST_OVERLAP = 0.8;
const LEAST_OVERLAP_IF_CANONICAL = 0.6;
/** A copy may add a stamp or a byline. More new words in a row are content, however large the template around them. */
const MOST_OWN_WORDS = 8;
const MOST_OWN_SHARE = 0.02;

export function wordsIn(passages: readonly Passage[]): string[] {
  const terms: string[] = [];
  for (const { words } of passages) for (const { term, isPart } of words) if (!isPart) terms.push(term);
  return terms;
}

/** A hash for each run of three words. Phrase `n` ends at word `n`, and the last two run past the end. */
function phrasesOf(words: readonly string[]): Uint32Array {
  const phrases = new Uint32Array(words.length + 2);
  let [first, second] = [0, 0];
  for (let at = 0; at < phrases.length; at++) {
    const third = hashText(words[at] ?? '');
    phrases[at] = mix(mix(first, second), third);
    first = second;
    second = third;
  }
  return phrases;
}

/** Near copies share a key. Pages under different headings share none, so one template does not crowd the index. */
export function likenessKeys(words: readonly string[], heading = ''): number[] {
  if (words.length < LEAST_WORDS) return [];
  const least = new Uint32Array(BANDS * BAND_SIZE).fill(0xffffffff);
  for (const phrase of phrasesOf(words)) {
    const bin = phrase % least.length;
    if (phrase < (least[bin] as number)) least[bin] = phrase;
  }
  return Array.from({ length: BANDS }, (_, band) =>
    least.subarray(band * BAND_SIZE, (band + 1) * BAND_SIZE).reduce(mix, hashText(heading) + band),
  );
}

/** The runs of words that stand in no phrase of the original. */
function changesIn(words: readonly string[], phrases: Uint32Array, known: ReadonlySet<number>): string[][] {
  const changes: string[][] = [];
  let start = 0;
  for (let at = 0; at <= phrases.length; at++) {
    if (at < phrases.length && !known.has(phrases[at] as number)) continue;
    if (at - 2 > start) changes.push(words.slice(start, at - 2));
    start = at + 1;
  }
  return changes;
}

/** A date or a time is several numbers, so each counts for half a word. */
const sizeOf = (words: readonly string[]): number => words.length - words.filter(isNumeric).length / 2;

/** Lines are counted, because a sidebar in the original may list this page under that very heading. */
function hasOwnHeading({ mainText, headings = [] }: Writing, original: Writing): boolean {
  const surplus = new Map(headings.map((text) => [text, 0]));
  for (const [text, step] of [
    [mainText, 1],
    [original.mainText, -1],
  ] as const) {
    for (const line of text.split('\n')) if (surplus.has(line)) surplus.set(line, (surplus.get(line) ?? 0) + step);
  }
  return [...surplus.values()].some((count) => count > 0);
}

/** Whether `page` adds nothing to `original`. `isCanonical`: the page itself names the original as such. */
export function isNearCopy(page: Writing, words: readonly string[], original: Writing, isCanonical: boolean): boolean {
  if (words.length < LEAST_WORDS || hasOwnHeading(page, original)) return false;
  const phrases = phrasesOf(words);
  const originalPassages = passagesOf(original);
  const known = new Set(phrasesOf(wordsIn(originalPassages)));
  const own = new Set(phrases);
  const shared = [...own].filter((phrase) => known.has(phrase)).length;
  if (shared / (own.size + known.size - shared) < (isCanonical ? LEAST_OVERLAP_IF_CANONICAL : LEAST_OVERLAP))
    return false;
  // Only the start of a huge page is split into words, so the rest must be the same to the letter.
  const read = originalPassages.reduce((sum, { text }) => sum + text.length + 1, 0);
  if (!page.mainText.includes(original.mainText.slice(read))) return false;
  if (page.mainText.length > original.mainText.length * 1.02 + 100) return false;

  const changes = changesIn(words, phrases, known);
  if (sizeOf(changes.filter((run) => run.length > 1).flat()) > MOST_OWN_WORDS) return false;
  if (sizeOf(changes.flat()) > MOST_OWN_SHARE * words.length) return false;
  // A word that changed in both the title and the text names what the page is about: "Blue mug", "Red mug".
  const changed = new Set(changes.flat());
  const oldTitle = new Set(termsOf(original.title));
  return isCanonical || !termsOf(page.title).some((term) => !oldTitle.has(term) && changed.has(term));
}
