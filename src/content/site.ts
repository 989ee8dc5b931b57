/** Learns from a host's first pages which lines they share, and which of those are menus that no markup names. Pure. */
import { hashText } from '../text/hash.js';
import { piecesOf } from '../text/search-tokens.js';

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
/** The rest of a menu's words are a label, or the entry of the page itself. */
const LEAST_LINK_SHARE = 0.6;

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

const wordsOf = (text: string): string[] => [...piecesOf(text)].map((piece) => piece.text);

/** A site's menus are its shared lines that are made of links: of those `known` so far, and of one more page's. */
export function menusWith(
  known: readonly string[],
  page: { readonly mainText: string; readonly linkTexts: readonly string[] },
  boilerplate: readonly number[],
): string[] {
  const [hashes, linked] = [new Set(boilerplate), new Set(page.linkTexts.flatMap(wordsOf))];
  const isBoilerplate = (line: string): boolean => hashes.has(hashText(line));
  const isLinks = (line: string): boolean => {
    const words = wordsOf(line);
    return words.filter((word) => linked.has(word)).length > LEAST_LINK_SHARE * words.length;
  };
  return [
    ...new Set([...known.filter(isBoilerplate), ...page.mainText.split('\n').filter(isBoilerplate).filter(isLinks)]),
  ];
}

/**
 * The tokens of a main text's lines, without those of its menus. A menu stands once in a page, so the same words again
 * are its content. A page that is only a menu stays whole.
 */
export function withoutMenus(mainText: string, lineTokens: readonly string[], menus: ReadonlySet<string>): string {
  const left = new Set(menus);
  const kept = menus.size ? mainText.split('\n').flatMap((line, at) => (left.delete(line) ? [] : lineTokens[at])) : [];
  return (kept.length ? kept : lineTokens).join(' ');
}
