/** Whether a changed element is the same thing with a changed part, or another thing in its place. Pure. */
import { kindOf, textIn, type ViewNode } from './view.js';

/** A card or a row has no more unchanged text than this. An element with more is a part of the page's layout. */
const RECORD_CHARS = 200;
/** A run of text this long tells its row from others. A shorter one may be a field of a record, such as "Sold out". */
export const FIELD_CHARS = 60;
/** An element that gains this many times the text that it loses, such as its "Show more", has been unfolded. */
const UNFOLDED = 5;
const ROW_TAGS = /^(li|tr|article|option|a|img)$/;
/** A second one of these would break the page or its table. */
const NEVER_COPIED = /^(html|body|frameset|main|template|thead|tbody|tfoot|td|th)$/;

export const withContent = (nodes: readonly ViewNode[]): ViewNode[] => nodes.filter(({ key }) => key);

/** Those of `nodes` that `others` have no equal for. */
function without(nodes: readonly ViewNode[], others: readonly ViewNode[]): ViewNode[] {
  const counts = new Map<string, number>();
  for (const { key } of others) counts.set(key, (counts.get(key) ?? 0) + 1);
  return withContent(nodes).filter(({ key }) => {
    const count = counts.get(key) ?? 0;
    counts.set(key, count - 1);
    return count <= 0;
  });
}

/** How much text went and came. Only the subtrees that differ are looked into. */
function difference(before: ViewNode, after: ViewNode): { gone: number; came: number } {
  const opened = (nodes: readonly ViewNode[]): ViewNode[] =>
    nodes.flatMap((node) => (node.name === '#text' ? node : node.children));
  const charsOf = (nodes: readonly ViewNode[]): number => nodes.reduce((sum, { chars }) => sum + chars, 0);
  let [gone, came] = [[before], [after]];
  while ([...gone, ...came].some(({ name }) => name !== '#text')) {
    const [old, fresh] = [opened(gone), opened(came)];
    [gone, came] = [without(old, fresh), without(fresh, old)];
  }
  return { gone: charsOf(gone), came: charsOf(came) };
}

export const differInNumbersAlone = (a: ViewNode, b: ViewNode): boolean =>
  a.chars < RECORD_CHARS && b.chars < RECORD_CHARS && textIn(a).replace(/\d+/g, '') === textIn(b).replace(/\d+/g, '');

/** Its children are mostly of one kind, and each stands on its own, as any that scroll past do. */
export function isList({ name, children }: ViewNode, isScroll: boolean): boolean {
  if (/^(ul|ol|tbody)$/.test(name)) return true;
  const all = withContent(children);
  const middle = all[all.length >> 1];
  if (!middle || /^(#text|td|th)$/.test(middle.name)) return false;
  const rows = all.filter((child) => kindOf(child) === kindOf(middle));
  if (rows.length < 2 || rows.length < 0.6 * all.length) return false;
  const areDistinct = 'class' in middle.attribs && new Set(rows.map(({ key }) => key)).size === rows.length;
  const standsAlone = (row: ViewNode): boolean =>
    ROW_TAGS.test(row.name) || row.runs > 1 || row.chars > FIELD_CHARS || row.children.some(({ mark }) => mark);
  return isScroll || areDistinct || rows.every(standsAlone);
}

export function firstText({ children, key }: ViewNode): string {
  const first = children.find(({ chars }) => chars);
  return first ? firstText(first) : key;
}

/** All that changed, but for numbers such as those of a pager, are the rows of one list. */
function changesOnlyInList(before: ViewNode, after: ViewNode, isScroll: boolean): boolean {
  if (isList(before, isScroll) || isList(after, isScroll)) return true;
  const [gone, came] = [without(before.children, after.children), without(after.children, before.children)];
  const inWords = (nodes: ViewNode[], others: ViewNode[]): ViewNode[] =>
    nodes.length > 1 ? nodes.filter((node) => !others.some((other) => differInNumbersAlone(node, other))) : nodes;
  if (gone.length > 5 || came.length > 5) return false;
  const [[old, ...moreOld], [fresh, ...moreFresh]] = [inWords(gone, came), inWords(came, gone)];
  return Boolean(old && fresh && !moreOld.length && !moreFresh.length && changesOnlyInList(old, fresh, isScroll));
}

/** `isRow` says that other rows of its list changed with it. In doubt it is another thing: that repeats, but loses nothing. */
export function isSameThing(before: ViewNode, after: ViewNode, isRow: boolean, isScroll: boolean): boolean {
  if (NEVER_COPIED.test(after.name)) return true;
  if (after.name === 'pre') return false;
  const { gone, came } = difference(before, after);
  if (!gone || !came) return !isRow || (gone + came > 0 && firstText(before) === firstText(after));
  const isLarge = after.chars - came > RECORD_CHARS;
  const hasUnfolded = came > UNFOLDED * gone && firstText(before) === firstText(after);
  if (isRow) return hasUnfolded || (isLarge && firstText(before) === firstText(after));
  return hasUnfolded || isLarge || changesOnlyInList(before, after, isScroll);
}
