/** Learns from a host's first pages which lines they share: the menus that no markup names as such. */
import type { Memory } from './memory.js';
import type { Passage } from './passages.js';

interface Sample {
  readonly pages: number;
  /** On how many of them each line stood, by its hash. */
  readonly lines: Readonly<Record<number, number>>;
}

const SAMPLED_PAGES = 12;
const LEAST_PAGES = 3;
/** Menus stand before and after the content. */
const LINES_AT_EACH_END = 150;

const isShared = (count: number, pages: number): boolean => count >= Math.max(LEAST_PAGES, 0.6 * pages);

export function repeatedLines(memory: Memory, host: string): Set<number> {
  return new Set(memory.get<number[]>(`repeated ${host}`));
}

export function sampleLines(memory: Memory, host: string, passages: readonly Passage[]): void {
  const sample = memory.get<Sample>(`lines ${host}`) ?? { pages: 0, lines: {} };
  if (sample.pages >= SAMPLED_PAGES) return;
  const pages = sample.pages + 1;
  const lines = { ...sample.lines };
  const ends = [...passages.slice(0, LINES_AT_EACH_END), ...passages.slice(-LINES_AT_EACH_END)];
  for (const hash of new Set(ends.map((passage) => passage.hash))) lines[hash] = (lines[hash] ?? 0) + 1;
  const repeated = Object.entries(lines).flatMap(([hash, count]) => (isShared(count, pages) ? Number(hash) : []));
  memory.set(`lines ${host}`, { pages, lines: pages < SAMPLED_PAGES ? lines : {} });
  memory.set(`repeated ${host}`, repeated);
}
