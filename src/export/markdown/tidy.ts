/** A saved page as plain HTML for a converter: shadow roots flattened, addresses absolute, marked menus gone. */
import { type AnyNode, type ChildNode, type Document, Element, isDocument, isTag, isText, Text } from 'domhandler';
import { appendChild, findAll, findOne, textContent } from 'domutils';
import { isMain, isMenu } from '../../extract/regions.js';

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
const LINE_HOLDERS = /^(body|div|p|li|ul|ol|dl|dt|dd|tr|table|section|form|h\d)$/;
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

function dropMenus(parent: Element, inContent: boolean): void {
  const holdsMain = (element: Element): boolean => findOne(isMain, [element]) !== null;
  parent.children = parent.children.filter((node) => !isTag(node) || !isMenu(node, inContent) || holdsMain(node));
  for (const child of parent.children.filter(isTag))
    dropMenus(child, inContent || isMain(child) || child.name === 'article');
}

/** Drops the first block of links that spells each of the lines. */
function dropLines(body: Element, lines: Iterable<string>): void {
  const unspaced = (text: string): string => text.replace(/\s+/g, '');
  const left = new Set([...lines].map(unspaced));
  const seen = new Set<AnyNode>();
  for (const link of left.size ? findAll(({ name }) => name === 'a', body.children) : []) {
    let block = link.parent;
    while (block && isTag(block) && !LINE_HOLDERS.test(block.name)) block = block.parent;
    if (!block || seen.has(block)) continue;
    seen.add(block);
    const line = block.children.filter((node) => !isTag(node) || !LINE_HOLDERS.test(node.name));
    if (left.delete(unspaced(textContent(line))))
      block.children = block.children.filter((node) => !line.includes(node));
  }
}

/** The body's main content, by the rule that gives `mainText`, and without the site's unmarked `menus`. */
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
  dropMenus(body, false);
  const mains = findAll(isMain, body.children).filter((main) => textContent(main).trim());
  const outermost = mains.filter((main) => !mains.some((other) => findOne((each) => each === main, other.children)));
  if (outermost.length) body.children = outermost;
  else dropLines(body, menus);
  return textContent(body).trim() ? body : copy();
}
