/** How nearly a page is the same as a saved one, and what two loads of it show of the difference. Pure. */
import { createRequire } from 'node:module';
import type { ArrayChange } from 'diff';
import type { Learned } from '../store/learned.js';
import type { PageText } from '../text/passages.js';

type Range = readonly [start: number, end: number];

/** A time or a token is one piece, and so is each character of a script that has no spaces. */
const PIECE = /[\w.,:/+=-]+|\S/gu;
/** Comparing costs a text's length times its differences. Texts that differ more are no duplicates. */
const MAX_EDITS = 400;
/** A site's records may all be alike, and would then each be asked for twice to no purpose. */
const MAX_LOADS_IN_VAIN = 3;
/** An alias adds a notice, such as where its reader was redirected from. A page that differs more has words of its own. */
const NEAR_COPY = { maxEdits: 40, maxShare: 0.25 };

const piecesOf = ({ title, mainText }: PageText): string[] => `${title} ¶ ${mainText}`.match(PIECE) ?? [];

function diff(from: string[], to: string[], maxEditLength: number): ArrayChange<string>[] | undefined {
  const { diffArrays }: typeof import('diff') = createRequire(import.meta.url)('diff');
  return diffArrays(from, to, { maxEditLength });
}

export function isNearCopy(a: PageText, b: PageText): boolean {
  const [from, to] = [piecesOf(a), piecesOf(b)];
  const maxEdits = Math.min(NEAR_COPY.maxEdits, Math.floor(NEAR_COPY.maxShare * Math.max(from.length, to.length)));
  return diff(from, to, maxEdits) !== undefined;
}

/** Where `pieces` differs from `other`. A range is empty where only `other` has something. */
function differences(other: string[], pieces: string[]): Range[] | undefined {
  const changes = diff(other, pieces, MAX_EDITS);
  if (!changes) return undefined;
  const ranges: Range[] = [];
  let at = 0;
  for (const { added, removed, count } of changes) {
    const end = removed ? at : at + count;
    if (added || removed) ranges.push([ranges.at(-1)?.[1] === at ? (ranges.pop() as Range)[0] : at, end]);
    at = end;
  }
  return ranges;
}

/** True if `second` differs from `original` only where it also differs from `first`, an earlier load of its own URL. */
export function differsOnlyByLoad(original: PageText, first: PageText, second: PageText): boolean {
  const pieces = piecesOf(second);
  const changing = differences(piecesOf(first), pieces) ?? [];
  const own =
    changing.length || first.asideText !== second.asideText ? differences(piecesOf(original), pieces) : undefined;
  return own?.every(([start, end]) => changing.some(([from, to]) => from <= start && end <= to)) ?? false;
}

const folderOf = (url: string): string => /^[^/]*\/\/[^/]*\/([^/?#]*\/)?/.exec(url)?.[0] ?? url;

export const isWorthSecondLoad = (secondLoads: Learned['secondLoads'], url: string): boolean =>
  (secondLoads.get(folderOf(url))?.inVain ?? 0) < MAX_LOADS_IN_VAIN;

export function learnFromSecondLoad(secondLoads: Learned['secondLoads'], url: string, isDuplicate: boolean): void {
  const { inVain = 0 } = secondLoads.get(folderOf(url)) ?? {};
  secondLoads.set(folderOf(url), { inVain: isDuplicate ? 0 : inVain + 1 });
}
