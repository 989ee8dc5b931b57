/** Finds the words that differ between the removed and the added lines of a unified diff. Pure. */
import { diffArrays } from 'diff';

export interface Block {
  /** The first character of each of its lines. */
  readonly sign: string;
  /** Its text, cut where a change begins or ends. */
  readonly parts: readonly { readonly text: string; readonly isChanged: boolean }[];
}

/** Past this the two have little in common, and marks would not help. */
const MOST_EDITS = 400;
const segmenter = new Intl.Segmenter(undefined, { granularity: 'word' });

const wordsOf = (text: string): string[] => Array.from(segmenter.segment(text), ({ segment }) => segment);
const unmarked = (text: string): Block => ({ sign: text.charAt(0), parts: [{ text, isChanged: false }] });

function marked(removed: string, added: string): Block[] {
  const [before, after] = [removed, added.replace(/^\+/gm, '-')].map(wordsOf) as [string[], string[]];
  const changes = diffArrays(before, after, { maxEditLength: MOST_EDITS });
  if (!changes) return [unmarked(removed), unmarked(added)];
  const side = (text: string, other: 'added' | 'removed'): Block => {
    let end = 0;
    const parts = changes
      .filter((change) => !change[other])
      .map((change) => {
        const start = end;
        end += change.value.join('').length;
        return { text: text.slice(start, end), isChanged: change.added || change.removed };
      });
    return { sign: text.charAt(0), parts };
  };
  return [side(removed, 'added'), side(added, 'removed')];
}

export const blocksOf = (diff: string): Block[] =>
  [...`${diff}\n`.matchAll(/((?:-[^\n]*\n)+)((?:\+[^\n]*\n)+)|[^\n]*\n/g)].flatMap(([line, removed, added]) =>
    removed && added ? marked(removed, added) : unmarked(line),
  );
