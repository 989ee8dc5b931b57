/** Small steps on parse5's own tree, which can be written back as it was read. */
import type { DefaultTreeAdapterTypes as Tree } from 'parse5';

export type Element = Tree.Element;

export const attribute = ({ attrs }: Element, name: string): string | undefined =>
  attrs.find((each) => each.name === name)?.value;

/** With no value, removes it. `href` stands for `xlink:href` too. */
export function setAttribute(element: Element, name: string, value: string | undefined): void {
  element.attrs = element.attrs.filter((each) => each.name !== name);
  if (value !== undefined) element.attrs.push({ name, value });
}

export function rename(element: Element, tagName: string): void {
  Object.assign(element, { tagName, nodeName: tagName });
}

export const textOf = ({ childNodes }: Element): string =>
  childNodes.map((node) => ('value' in node ? node.value : '')).join('');

export function setText(element: Element, value: string): void {
  element.childNodes = [{ nodeName: '#text', value, parentNode: element }];
}

/** In the order of the document, with those in templates and so in shadow roots. */
export function elementsIn(parent: Tree.ParentNode, found: Element[] = []): Element[] {
  for (const node of parent.childNodes) {
    if (!('tagName' in node)) continue;
    found.push(node);
    elementsIn('content' in node ? node.content : node, found);
  }
  return found;
}

export const escapeHtml = (text: string): string => text.replace(/[&<>"]/g, (char) => `&#${char.charCodeAt(0)};`);
