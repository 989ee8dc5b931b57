/** Carries what a script drew on one page over to another page's tree. Pure. */
import { type AnyNode, type ChildNode, cloneNode, type Element, isTag, type ParentNode } from 'domhandler';
import { append, appendChild, findAll, prepend, prependChild, removeElement } from 'domutils';
import { parseFragment, serialize, serializeOuter } from 'parse5';
import { adapter } from 'parse5-htmlparser2-tree-adapter';
import { targetOf } from '../../../urls/places.js';
import { type Edit, type Position, substanceOf } from './edits.js';
import { digestOf } from './marks.js';

export interface Fragment {
  readonly position: Position;
  readonly html: string;
  readonly hrefs: readonly string[];
  /** Alike for fragments with the same position, text and links, whatever their classes. */
  readonly digest: string;
}

/** A document holds each shadow root as an element, which HTML writes as a template. */
const treeAdapter: typeof adapter = {
  ...adapter,
  getTagName: ({ name }) => (name === 'shadow-root' ? 'template' : name),
  getTemplateContent: (element) =>
    element.name === 'shadow-root' ? (element as never) : adapter.getTemplateContent(element),
};

export const htmlOf = (document: ParentNode): string => serialize(document, { treeAdapter });

/** A link to a place in the page becomes a link to the page, since the next page has other places. */
function standalone(node: AnyNode, base: string): AnyNode {
  const copy = cloneNode(node, true);
  for (const element of findAll(() => true, [copy])) {
    const { href } = element.attribs;
    if (element.name === 'script') removeElement(element);
    else if (href !== undefined)
      element.attribs.href = /^#(?![/!])/.test(href) ? '#' : (URL.parse(href, base)?.href ?? href);
  }
  return copy;
}

export const hrefsIn = (nodes: readonly AnyNode[]): string[] =>
  findAll(({ name }) => name === 'a' || name === 'area', [...nodes]).flatMap(({ attribs }) => attribs.href ?? []);

export const pagesLinkedBy = (fragments: readonly Fragment[]): string[] =>
  fragments.flatMap(({ hrefs }) => hrefs.filter((href) => /^https?:/.test(href)).map(targetOf));

export function fragmentOf({ position, nodes }: Edit, base: string): Fragment {
  const copies = nodes.filter((node) => !isTag(node) || node.name !== 'script').map((node) => standalone(node, base));
  const html = copies.map((node) => serializeOuter(node, { treeAdapter })).join('');
  const text = copies.map(substanceOf).join('').replaceAll('\0', '');
  const hrefs = hrefsIn(copies);
  return { position, html, hrefs, digest: digestOf([position, text, ...hrefs].join('\n')) };
}

export function place({ position, html }: Fragment, anchor: Element): void {
  const isInside = position === 'first' || position === 'last' || position === 'children';
  const context = isInside ? anchor : anchor.parent;
  const nodes: ChildNode[] = [...parseFragment(context, html, { treeAdapter: adapter }).children];
  if (position === 'children') for (const child of [...anchor.children]) removeElement(child);
  for (const node of position === 'first' || position === 'after' ? nodes.reverse() : nodes) {
    if (position === 'first') prependChild(anchor, node);
    else if (isInside) appendChild(anchor, node);
    else if (position === 'after') append(anchor, node);
    else prepend(anchor, node);
  }
  if (position === 'self') removeElement(anchor);
}
