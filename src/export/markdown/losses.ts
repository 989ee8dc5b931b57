/** Tells whether finding a page's main content has cost it any real text. Pure. */
import { type AnyNode, isTag, isText } from 'domhandler';

/** Loose text up to about a sentence may go: that is a byline, a date or "Was this helpful?". */
const LOOSE_LETTERS = 40;
/** Links may go as an unmarked menu, unless they are most of the page, as in an index. */
const LINK_SHARE = 0.5;
const STRUCTURE = /^(h[2-6]|pre|th|td|dt|dd|li)$/;
const REWRITTEN = /^(math|svg|script|button|select|textarea|h1)$/;

/** Letters and digits alone, since a converter changes spacing and punctuation. */
export const lettersOf = (text: string): string => text.replace(/[^\p{L}\p{N}]+/gu, '');

/** A Chinese character says about as much as three letters, and takes three bytes. */
const weightOf = (letters: string): number => Buffer.byteLength(letters);

export function losesText(body: AnyNode, keptText: string): boolean {
  const kept = lettersOf(keptText);
  const lost = { loose: 0, link: 0, structure: 0 };
  let total = 0;
  let position = 0;
  const walk = (node: AnyNode, kind: keyof typeof lost): void => {
    if (isTag(node) && !REWRITTEN.test(node.name)) {
      const isLink = node.name === 'a' && !node.attribs.href?.startsWith('#') && 'href' in node.attribs;
      const inner = isLink || kind === 'link' ? 'link' : STRUCTURE.test(node.name) ? 'structure' : kind;
      for (const child of node.children) walk(child, inner);
    }
    const letters = isText(node) ? lettersOf(node.data) : '';
    if (!letters) return;
    total += weightOf(letters);
    const at = kept.indexOf(letters, position);
    if (at === position) position += letters.length;
    else if (at < 0 && !kept.includes(letters)) lost[kind] += weightOf(letters);
  };
  walk(body, 'loose');
  return lost.structure > 0 || lost.loose > Math.min(LOOSE_LETTERS, total / 10) || lost.link > total * LINK_SHARE;
}
