/** One walk over a document, in the order a reader sees it, that gives its lines of text and its anchors. */
import { type AnyNode, type Element, isTag, isText } from 'domhandler';
import { displayOf, isHiddenVariant, keepsLines, offBaseline } from './display.js';
import { isShadowHost, shownChildren } from './document.js';
import { formulaOf } from './formulas.js';
import { isFrame } from './frames.js';
import { UNSEEN } from './notes.js';
import { isContentOverlay, isMain, isMenu } from './regions.js';

export interface Line {
  readonly text: string;
  readonly inMenu: boolean;
  readonly inMain: boolean;
  /** It is in a dialog that a control of the content opened. */
  readonly inOverlay: boolean;
  readonly isHeading: boolean;
}

export interface Anchor {
  readonly element: Element;
  text: string;
  context: string;
  readonly trail: readonly string[];
  readonly inMenu: boolean;
}

export interface Outline {
  readonly lines: readonly Line[];
  readonly anchors: readonly Anchor[];
  /** Every element, those of shadow roots and frames included. */
  readonly elements: readonly Element[];
}

/** White space that is the walk's own, between elements that stand apart, and so can be told from the page's. */
const GAP = '\v';
const CONTEXT_CHARS = 120;
const LABEL_CHARS = 200;

export const squeeze = (text: string): string => text.replace(/\s{2,}|[^\S ]/g, ' ').trim();

/** An empty button before a line of code is no indent. */
const asCode = (line: string): string => line.replace(/^\v+/, '').replaceAll(GAP, ' ').trimEnd();

const isAnchor = ({ name, attribs }: Element): boolean => (name === 'a' || name === 'area') && 'href' in attribs;

/** Hidden words that touch shown ones would spoil them, so they are left out of the line. Others stay. */
function withoutTouching(line: string, [start, end]: readonly [number, number]): string {
  const touches = (at: number): boolean => at > 0 && /^[\S\v]{2}$/.test(line.slice(at - 1, at + 1));
  return touches(start) || touches(end) ? line.slice(0, start) + line.slice(end) : line;
}

interface Place extends Omit<Line, 'text'> {
  readonly inContent: boolean;
  readonly inPre: boolean;
  /** A frame's main element is not the page's. */
  readonly inFrame: boolean;
}

class Walker implements Outline {
  readonly lines: Line[] = [];
  readonly anchors: Anchor[] = [];
  readonly elements: Element[] = [];
  #line = '';
  #anchorsOnLine: { anchor: Anchor; at: number }[] = [];
  #openAnchor?: Anchor;
  #anchorEnd = -1;
  /** Where hidden variants stand in the line, as start and end. */
  #variants: [number, number][] = [];
  #heading = '';
  #term = '';
  /** The first line of each open list item. */
  readonly #items: string[] = [];

  nodes(nodes: readonly AnyNode[], place: Place, hasBreaks = false): void {
    for (const node of nodes) {
      if (isText(node) && hasBreaks) this.#writeLines(node.data, place);
      else if (isText(node)) this.#write(node.data);
      else if (isTag(node)) this.#element(node, place);
    }
  }

  endLine({ inMenu, inMain, inOverlay, inPre, isHeading }: Place): void {
    const line = this.#line;
    if (!line && !this.#openAnchor && !this.#anchorsOnLine.length && !this.#variants.length) return;
    for (const { anchor, at } of this.#anchorsOnLine) {
      anchor.context = squeeze(line.slice(Math.max(0, at - CONTEXT_CHARS), at + anchor.text.length + CONTEXT_CHARS));
    }
    const raw = this.#variants.reduceRight(withoutTouching, line);
    this.#line = '';
    this.#variants = [];
    this.#anchorsOnLine = [];
    this.#anchorEnd = -1;
    if (this.#openAnchor) this.#openAnchor.text += ' ';
    const squeezed = squeeze(raw);
    if (!squeezed) return;
    for (const text of inPre ? raw.split('\n').map(asCode) : [squeezed]) {
      if (text) this.lines.push({ text, inMenu, inMain, inOverlay, isHeading });
    }
    if (isHeading) this.#heading = squeezed.slice(0, LABEL_CHARS);
    if (this.#items.at(-1) === '') this.#items[this.#items.length - 1] = squeezed.slice(0, LABEL_CHARS);
  }

  #write(text: string): void {
    this.#line += text;
    if (this.#openAnchor && this.#openAnchor.text.length < 10 * LABEL_CHARS) this.#openAnchor.text += text;
  }

  #writeLines(text: string, place: Place): void {
    for (const [index, line] of text.split('\n').entries()) {
      if (index) this.endLine(place);
      this.#write(line);
    }
  }

  #element(element: Element, outer: Place): void {
    const { name, attribs } = element;
    this.elements.push(element);
    const formula = formulaOf(element);
    if (formula?.tex) this.#write(formula.isBlock ? ` $$${formula.tex}$$ ` : `$${formula.tex}$`);
    if (formula || UNSEEN.has(name)) return;
    if (name === 'img' && this.#openAnchor) this.#openAnchor.text += ` ${attribs.alt ?? ''} `;
    const display = displayOf(element);
    const isRegion = attribs.role === 'main' || isContentOverlay(element) || isMenu(element, outer.inContent);
    if (display === 'block' || (isRegion && !isAnchor(element))) {
      this.#block(element, outer);
      return;
    }
    const isVariant = display === 'none' && isHiddenVariant(element);
    const isSpaced = display === 'spaced' || (display === 'none' && !isVariant) || isShadowHost(element);
    if (isSpaced) this.#write(GAP);
    const [start, lines, variants] = [this.#line.length, this.lines.length, this.#variants.length];
    this.#content(element, outer);
    if (isSpaced) this.#write(GAP);
    if (this.lines.length > lines) return;
    if (isVariant) this.#variants.splice(variants, Infinity, [start, this.#line.length]);
    else if ((display === 'super' || display === 'sub') && this.#variants.length === variants)
      this.#line = this.#line.slice(0, start) + offBaseline(this.#line.slice(start), display);
  }

  #content(element: Element, place: Place): void {
    if (isAnchor(element)) this.#anchor(element, place);
    else this.nodes(shownChildren(element), place, !place.inPre && keepsLines(element));
  }

  #block(element: Element, outer: Place): void {
    const { name } = element;
    const main = isMain(element);
    const inOverlay = outer.inOverlay || isContentOverlay(element);
    const place: Place = {
      inMenu: !main && (outer.inMenu || isMenu(element, outer.inContent)),
      inMain: (main && !outer.inFrame) || outer.inMain,
      inOverlay,
      inContent: main || inOverlay || outer.inContent || name === 'article',
      inPre: outer.inPre || name === 'pre',
      inFrame: outer.inFrame || isFrame(element),
      isHeading: outer.isHeading || /^h[1-6]$/.test(name),
    };
    this.endLine(outer);
    const heading = this.#heading;
    // A menu stands apart from the text around it, under no heading but its own.
    if (place.inMenu && !outer.inMenu) this.#heading = '';
    const isItem = name === 'li' || name === 'dt' || name === 'dd';
    if (isItem) this.#items.push(name === 'dd' ? this.#term : '');
    this.#content(element, place);
    this.endLine(place);
    const label = isItem ? this.#items.pop() : undefined;
    if (name === 'dt') this.#term = label ?? '';
    if (place.inMenu && !outer.inMenu) this.#heading = heading;
  }

  #anchor(element: Element, place: Place): void {
    const trail = [this.#heading, ...this.#items.slice(-6)].filter(Boolean);
    const anchor: Anchor = { element, text: '', context: '', trail, inMenu: place.inMenu };
    if (this.#anchorEnd === this.#line.length && !place.inPre) this.#line += GAP;
    this.anchors.push(anchor);
    this.#anchorsOnLine.push({ anchor, at: this.#line.length });
    const enclosing = this.#openAnchor;
    this.#openAnchor = anchor;
    this.nodes(shownChildren(element), place);
    this.#openAnchor = enclosing;
    this.#anchorEnd = this.#line.length;
    const { title, alt, 'aria-label': label } = element.attribs;
    anchor.text = (squeeze(anchor.text) || squeeze(label ?? title ?? alt ?? '')).slice(0, LABEL_CHARS);
  }
}

const OUTSIDE: Place = {
  inMenu: false,
  inMain: false,
  inOverlay: false,
  inContent: false,
  inPre: false,
  inFrame: false,
  isHeading: false,
};

/** `nodes` are those of a `documentOf`: all its children, or any part of it. */
export function outline(nodes: readonly AnyNode[]): Outline {
  const walker = new Walker();
  walker.nodes(nodes, OUTSIDE);
  walker.endLine(OUTSIDE);
  return walker;
}
