/** Learns from a host's first pages which lines they share: the menus that no markup names as such. Pure. */

export interface LineSample {
  readonly pages: number;
  /** On how many of them each line stood, by its hash. Emptied once the sample is full. */
  readonly counts: Readonly<Record<number, number>>;
  /** The hashes of the lines that most of them have. */
  readonly boilerplate: readonly number[];
}

const SAMPLED_PAGES = 12;
const LEAST_PAGES = 3;
/** Menus stand before and after the content. */
const LINES_AT_EACH_END = 150;

const isShared = (count: number, pages: number): boolean => count >= Math.max(LEAST_PAGES, 0.6 * pages);

/** Of the hashes of a page's lines, those that a sample looks at. */
export const linesToSample = (hashes: readonly number[]): number[] => [
  ...new Set([...hashes.slice(0, LINES_AT_EACH_END), ...hashes.slice(-LINES_AT_EACH_END)]),
];

/** The sample with one more page, or undefined if it is full. */
export function sampleWith(sample: LineSample | undefined, lines: readonly number[]): LineSample | undefined {
  const pages = (sample?.pages ?? 0) + 1;
  if (pages > SAMPLED_PAGES) return undefined;
  const counts = { ...sample?.counts };
  for (const hash of lines) counts[hash] = (counts[hash] ?? 0) + 1;
  const boilerplate = Object.entries(counts).flatMap(([hash, count]) => (isShared(count, pages) ? Number(hash) : []));
  return { pages, counts: pages < SAMPLED_PAGES ? counts : {}, boilerplate };
}
