/** A page's document as plain HTML for a converter: in the order shown, addresses absolute, menus gone. */
import { type AnyNode, type Document, Element, isTag, isText, Text } from 'domhandler';
import { appendChild, findOne } from 'domutils';
import { shownChildren } from '../../extract/document.js';
import { type Formula, formulaOf, splitAtFormulas } from '../../extract/formulas.js';
import { UNSEEN } from '../../extract/notes.js';
import { keepContent } from './content.js';
import { shownImage } from './images.js';

/** The name of the element that holds a formula's TeX. No page can have it, since it is no valid name. */
export const FORMULA = '#formula';

interface Context {
  readonly base: string;
  /** The page has a script that typesets the TeX in its text, which may not have run. */
  readonly isTypeset: boolean;
}

function attributesOf(element: Element, base: string): Record<string, string> {
  const copy = { ...element.attribs };
  const absolute = (href: string): string => URL.parse(href, base)?.href ?? href;
  if (copy.href !== undefined) copy.href = absolute(copy.href);
  const image = element.name === 'img' ? shownImage(element) : undefined;
  copy.src = image ? absolute(image) : '';
  return copy;
}

const formulaElement = ({ tex, isBlock }: Formula): Element =>
  new Element(FORMULA, { class: isBlock ? 'block' : '' }, [new Text(tex)]);

function copyInto(parent: Element, nodes: readonly AnyNode[], context: Context): void {
  for (const node of nodes) {
    if (isText(node))
      for (const part of context.isTypeset ? splitAtFormulas(node.data) : [node.data])
        appendChild(parent, typeof part === 'string' ? new Text(part) : formulaElement(part));
    if (!isTag(node)) continue;
    const formula = formulaOf(node);
    if (formula?.tex) appendChild(parent, formulaElement(formula));
    if (formula || UNSEEN.has(node.name)) continue;
    const copy = new Element(node.name, attributesOf(node, context.base));
    appendChild(parent, copy);
    copyInto(copy, shownChildren(node), /^(pre|code)$/.test(node.name) ? { ...context, isTypeset: false } : context);
  }
  // A list that has grown holds spare room.
  parent.children = parent.children.slice();
}

/** Without `menus`, the lines of the site's unmarked ones, the page stays whole. So does one that is all menus. */
export function tidyBody(document: Document, url: string, menus: Iterable<string> | undefined): Element {
  const declared = findOne(({ name, attribs }) => name === 'base' && 'href' in attribs, document.children);
  const base = URL.parse(declared?.attribs.href ?? '', url)?.href ?? url;
  const source = findOne(({ name }) => name === 'body' || name === 'frameset', document.children);
  const isTypeset =
    findOne(({ name, attribs }) => name === 'script' && /mathjax|katex/i.test(attribs.src ?? ''), document.children) !==
    null;
  const copy = (): Element => {
    const body = new Element('body', {});
    copyInto(body, source ? shownChildren(source) : [], { base, isTypeset });
    return body;
  };
  const body = copy();
  return !menus || keepContent(body, menus) ? body : copy();
}
