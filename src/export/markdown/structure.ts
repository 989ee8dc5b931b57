/** What a page's HTML says of its sections, and Markdown has no form for. Pure. */
import { type AnyNode, type Element, isTag, isText, type Text } from 'domhandler';
import { findAll, findOne, textContent } from 'domutils';

/** Noncharacters, which Unicode keeps for a program's own use. They carry a note through the conversion to Markdown. */
const [OPEN, CLOSE] = ['\ufdd0', '\ufdd1'];
/** The anchor of a heading, or nothing for a label of what follows, such as a term. */
export const STRUCTURE_NOTE = /\ufdd0([\da-f]*)\ufdd1/g;
export const anchorInNote = (note: string): string => Buffer.from(note, 'hex').toString();

const BOX_CLASS = /(^|\s)(tip|note|warning|caution|important|admonition|callout|alert|custom-block)(\s|$)/;
/** A part that is longer is a section of its own, whatever it is called. */
const MAX_BOX_CHARS = 2000;

const isHeading = ({ name }: Element): boolean => /^h[1-6]$/.test(name);
const hasText = (node: AnyNode): boolean => textContent(node).trim() !== '';
const idOf = ({ name, attribs }: Element): string | undefined =>
  attribs.id || (name === 'a' ? attribs.name : undefined);

const isBox = (element: Element): boolean =>
  (/^(aside|blockquote|dd)$/.test(element.name) ||
    element.attribs.role === 'note' ||
    BOX_CLASS.test(element.attribs.class ?? '')) &&
  textContent(element).length <= MAX_BOX_CHARS &&
  !findOne(({ name }) => name === 'h1', element.children);

/** The heading of a tip would stand over all that follows the tip, so it becomes a line in bold. */
export function demoteHeadingsOfBoxes(body: Element): void {
  for (const heading of findAll(isHeading, body.children)) {
    let above = heading.parent;
    while (above && isTag(above) && above !== body && !isBox(above)) above = above.parent;
    if (above === body || above?.parent === body) continue;
    const bold = Object.assign(heading.cloneNode(), {
      name: 'strong',
      attribs: {},
      children: heading.children,
      parent: heading,
    });
    for (const child of bold.children) child.parent = bold;
    Object.assign(heading, { name: 'dt', children: [bold] });
  }
}

/** Its own id, one within it, or that of an empty anchor before it or of a section that it begins. */
function anchorOf(heading: Element): string | undefined {
  const within = findOne((each) => idOf(each) !== undefined, [heading]);
  if (within) return idOf(within);
  for (let at: AnyNode | null = heading; at; ) {
    if (at.prev && hasText(at.prev)) return undefined;
    at = at.prev ?? at.parent;
    if (at && isTag(at) && idOf(at)) return idOf(at);
  }
  return undefined;
}

function lastText(node: AnyNode): Text | undefined {
  if (isText(node)) return hasText(node) ? node : undefined;
  const last = isTag(node) ? node.children.findLast(hasText) : undefined;
  return last && lastText(last);
}

export function noteStructure(body: Element): void {
  for (const element of findAll((each) => isHeading(each) || each.name === 'dt', body.children)) {
    const anchor = isHeading(element) ? anchorOf(element) : '';
    const text = anchor === undefined ? undefined : lastText(element);
    if (!text) continue;
    const words = text.data.trimEnd();
    text.data = words + OPEN + Buffer.from(anchor ?? '').toString('hex') + CLOSE + text.data.slice(words.length);
  }
}

/** Removes all that comes before the element with this id. A page that has none stays whole. */
export function startAt(body: Element, id: string): void {
  const start = findOne((each) => idOf(each) === id, body.children);
  for (let at: AnyNode | null = start; at?.parent; at = at.parent) {
    at.parent.children.splice(0, at.parent.children.indexOf(at));
    at.prev = null;
  }
}
