/** The keys by which pages with nearly the same text are found, without comparing all. Pure. */
import { hashText, mix } from '../text/hash.js';

/** Six bands of four: two pages that share 95% of their phrases all but always share two keys, and half seldom do. */
const BANDS = 6;
const BAND_SIZE = 4;
export const KEYS_SHARED_IF_SIMILAR = 2;
/** In a shorter text every word counts. */
const LEAST_WORDS = 50;

/** Pages with different `salt`, such as their heading, share no key, so that one template does not crowd the index. */
export function minHashKeys(words: readonly string[], salt = ''): number[] {
  if (words.length < LEAST_WORDS) return [];
  const least = new Uint32Array(BANDS * BAND_SIZE).fill(0xffffffff);
  let [first, second] = [0, 0];
  // A phrase is a run of three words. The last two run past the end.
  for (let at = 0; at < words.length + 2; at++) {
    const third = hashText(words[at] ?? '');
    const phrase = mix(mix(first, second), third);
    const bin = phrase % least.length;
    if (phrase < (least[bin] as number)) least[bin] = phrase;
    first = second;
    second = third;
  }
  return Array.from({ length: BANDS }, (_, band) =>
    least.subarray(band * BAND_SIZE, (band + 1) * BAND_SIZE).reduce(mix, hashText(salt) + band),
  );
}
