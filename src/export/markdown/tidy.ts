/** A page's document as plain HTML for a converter: in the order shown, addresses absolute, menus gone. */
import { type AnyNode, type Document, Element, isTag, isText, Text } from 'domhandler';
import { appendChild, findOne } from 'domutils';
import { shownChildren } from '../../extract/document.js';
import { formulaOf } from '../../extract/formulas.js';
import { UNSEEN } from '../../extract/notes.js';
import { keepContent } from './content.js';
import { shownImage } from './images.js';

/** The name of the element that holds a formula's TeX. No page can have it, since it is no valid name. */
export const FORMULA = '#formula';

function attributesOf(element: Element, base: string): Record<string, string> {
  const copy = { ...element.attribs };
  const absolute = (href: string): string => URL.parse(href, base)?.href ?? href;
  if (copy.href !== undefined) copy.href = absolute(copy.href);
  const image = element.name === 'img' ? shownImage(element) : undefined;
  copy.src = image ? absolute(image) : '';
  return copy;
}

function copyInto(parent: Element, nodes: readonly AnyNode[], base: string): void {
  for (const node of nodes) {
    if (isText(node)) appendChild(parent, new Text(node.data));
    if (!isTag(node)) continue;
    const formula = formulaOf(node);
    if (formula?.tex)
      appendChild(parent, new Element(FORMULA, { class: formula.isBlock ? 'block' : '' }, [new Text(formula.tex)]));
    if (formula || UNSEEN.has(node.name)) continue;
    const copy = new Element(node.name, attributesOf(node, base));
    appendChild(parent, copy);
    copyInto(copy, shownChildren(node), base);
  }
}

/** Without `menus`, the lines of the site's unmarked ones, the page stays whole. So does one that is all menus. */
export function tidyBody(document: Document, url: string, menus: Iterable<string> | undefined): Element {
  const declared = findOne(({ name, attribs }) => name === 'base' && 'href' in attribs, document.children);
  const base = URL.parse(declared?.attribs.href ?? '', url)?.href ?? url;
  const source = findOne(({ name }) => name === 'body' || name === 'frameset', document.children);
  const copy = (): Element => {
    const body = new Element('body', {});
    copyInto(body, source ? shownChildren(source) : [], base);
    return body;
  };
  const body = copy();
  return !menus || keepContent(body, menus) ? body : copy();
}
