/** A page's document as plain HTML for a converter: in the order shown, addresses absolute, and only its content. */
import { type AnyNode, type Document, Element, isTag, isText, Text } from 'domhandler';
import { appendChild, findOne } from 'domutils';
import { codeLinesOf } from '../../extract/code-lines.js';
import { displayOf } from '../../extract/display.js';
import { shownChildren } from '../../extract/document.js';
import { type Formula, formulaOf, splitAtFormulas } from '../../extract/formulas.js';
import { NOTES, UNSEEN } from '../../extract/notes.js';
import type { Counts } from '../../extract/outline.js';
import type { Regions } from '../../extract/regions.js';
import { embedOf } from './embeds.js';
import { shownImage } from './images.js';

/** The name of the element that holds a formula's TeX. No page can have it, since it is no valid name. */
export const FORMULA = '#formula';

interface Context {
  readonly base: string;
  /** The page has a script that typesets the TeX in its text, which may not have run. */
  readonly isTypeset: boolean;
  readonly regions: Regions;
  readonly counts: Counts;
  readonly inContent: boolean;
  readonly inCode: boolean;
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

function add(parent: Element, name: string, attribs: Record<string, string> = {}): Element {
  const element = new Element(name, attribs);
  appendChild(parent, element);
  return element;
}

function copyElement(parent: Element, element: Element, context: Context): void {
  const formula = formulaOf(element);
  if (formula?.tex) appendChild(parent, formulaElement(formula));
  if (formula || UNSEEN.has(element.name)) return;
  const embed = embedOf(element, context.base);
  if (embed) appendChild(add(add(parent, 'p'), 'a', { href: embed.url }), new Text(embed.label));
  if (embed?.isPlayer) return;
  const codeLines = codeLinesOf(element);
  const copy = add(parent, codeLines ? 'pre' : element.name, attributesOf(element, context.base));
  const inner = /^(pre|code)$/.test(copy.name) ? { ...context, inCode: true } : context;
  if (!codeLines) copyInto(NOTES.struck in element.attribs ? add(copy, 'del') : copy, shownChildren(element), inner);
  for (const line of codeLines ?? []) copyInto(add(copy, 'div'), line.children, inner);
}

function copyInto(parent: Element, nodes: readonly AnyNode[], around: Context): void {
  for (const node of nodes) {
    const region = around.regions.get(node);
    const context = region ? { ...around, inContent: around.counts(region) } : around;
    if (isText(node) && context.inContent)
      for (const part of context.isTypeset && !context.inCode ? splitAtFormulas(node.data) : [node.data])
        appendChild(parent, typeof part === 'string' ? new Text(part) : formulaElement(part));
    if (!isTag(node)) continue;
    if (context.inContent) copyElement(parent, node, context);
    else {
      // What is left out still keeps its neighbours apart, and may hold content.
      const display = region === 'hidden' ? 'none' : displayOf(node);
      if (display === 'spaced' && region && !context.inCode) appendChild(parent, new Text(' '));
      copyInto(
        display === 'block' && region && region !== 'control' ? add(parent, 'div') : parent,
        shownChildren(node),
        context,
      );
    }
  }
  // A list that has grown holds spare room.
  parent.children = parent.children.slice();
}

export function tidyBody(document: Document, base: string, regions: Regions, counts: Counts): Element {
  const source = findOne(({ name }) => name === 'body' || name === 'frameset', document.children);
  const isTypeset =
    findOne(({ name, attribs }) => name === 'script' && /mathjax|katex/i.test(attribs.src ?? ''), document.children) !==
    null;
  const body = new Element('body', {});
  copyInto(body, source ? [source] : [], { base, isTypeset, regions, counts, inContent: true, inCode: false });
  return body;
}
