/** A saved page as plain HTML for a converter: shadow roots flattened, addresses absolute, menus gone. */
import { type AnyNode, type ChildNode, type Document, Element, isDocument, isTag, isText, Text } from 'domhandler';
import { appendChild, findOne } from 'domutils';
import { keepContent } from './content.js';

const NOT_CONTENT = new Set([
  'script',
  'style',
  'noscript',
  'template',
  'link',
  'meta',
  'title',
  'noframes',
  'noembed',
  'iframe',
  'desc',
]);
const ADDRESSES = ['href', 'src'];
/** An image that is written into the page would bury the text around it. */
const LONGEST_DATA_URL = 500;

interface Slots {
  readonly assigned: readonly ChildNode[];
  readonly outer?: Slots;
}

const shadowOf = ({ children }: Element): Element | undefined =>
  children.filter(isTag).find(({ name, attribs }) => name === 'template' && attribs.shadowrootmode);

function shownChildren(element: Element, slots?: Slots): { nodes: readonly AnyNode[]; slots?: Slots } {
  const root = shadowOf(element)?.children.find(isDocument);
  if (root) return { nodes: root.children, slots: { assigned: element.children, outer: slots } };
  const name = element.attribs.name ?? '';
  const nodes =
    element.name === 'slot'
      ? slots?.assigned.filter((node) => ((isTag(node) && node.attribs.slot) || '') === name)
      : [];
  return nodes?.length ? { nodes, slots: slots?.outer } : { nodes: element.children, slots };
}

function attributesOf({ attribs }: Element, base: string): Record<string, string> {
  const absolute = (href: string): string => URL.parse(href, base)?.href ?? href;
  const copy = { ...attribs };
  // An image that was never scrolled to may still show its placeholder.
  if (copy['data-src']) copy.src = copy['data-src'];
  for (const name of ADDRESSES) {
    const href = copy[name];
    if (href?.startsWith('data:') && href.length > LONGEST_DATA_URL) delete copy[name];
    else if (href !== undefined) copy[name] = absolute(href);
  }
  return copy;
}

function copyInto(parent: Element, nodes: readonly AnyNode[], base: string, slots?: Slots): void {
  for (const node of nodes) {
    if (isText(node)) appendChild(parent, new Text(node.data));
    if (!isTag(node) || (NOT_CONTENT.has(node.name) && !node.attribs.type?.startsWith('math/'))) continue;
    const shown = shownChildren(node, slots);
    const copy = new Element(node.name, attributesOf(node, base));
    appendChild(parent, copy);
    copyInto(copy, shown.nodes, base, shown.slots);
  }
}

/** A page that is nothing but menus stays whole. */
export function tidyBody(document: Document, url: string, menus: Iterable<string>): Element {
  const declared = findOne(({ name, attribs }) => name === 'base' && 'href' in attribs, document.children);
  const base = URL.parse(declared?.attribs.href ?? '', url)?.href ?? url;
  const source = findOne(({ name }) => name === 'body', document.children);
  const copy = (): Element => {
    const body = new Element('body', {});
    const shown = source && shownChildren(source);
    copyInto(body, shown?.nodes ?? [], base, shown?.slots);
    return body;
  };
  const body = copy();
  return keepContent(body, menus) ? body : copy();
}
