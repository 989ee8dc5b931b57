/** One walk over a document, in the order a reader sees it, that gives its lines of text and its anchors. */
import { type AnyNode, type Element, isTag, isText } from 'domhandler';
import { codeLinesOf } from './code-lines.js';
import { displayOf, isHiddenVariant, keepsLines, offBaseline } from './display.js';
import { isShadowHost, shownChildren } from './document.js';
import { formulaOf } from './formulas.js';
import { UNSEEN } from './notes.js';
import type { Region, Regions } from './regions.js';

export interface Line {
  readonly text: string;
  /** The part of it that is content. */
  readonly mainText: string;
  readonly inMenu: boolean;
  /** From 1 to 6, or 0 if it is no heading. */
  readonly level: number;
}

export interface Anchor {
  readonly element: Element;
  text: string;
  context: string;
  readonly trail: readonly string[];
  readonly inMenu: boolean;
  readonly inContent: boolean;
  /** The index of the line on which it begins. */
  readonly line: number;
}

export interface Outline {
  readonly lines: readonly Line[];
  readonly anchors: readonly Anchor[];
  /** Every element, those of shadow roots and frames included. */
  readonly elements: readonly Element[];
}

/** Which regions count as content. */
export type Counts = (region: Region) => boolean;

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

interface Place extends Pick<Line, 'inMenu' | 'level'> {
  readonly inContent: boolean;
  readonly inPre: boolean;
}

class Walker implements Outline {
  readonly lines: Line[] = [];
  readonly anchors: Anchor[] = [];
  readonly elements: Element[] = [];
  #line = '';
  /** The line without what is no content. */
  #main = '';
  #anchorsOnLine: { anchor: Anchor; at: number }[] = [];
  #openAnchor?: Anchor;
  #anchorEnd = -1;
  /** Where hidden variants stand in the line, as start and end. */
  #variants: [number, number][] = [];
  #heading = '';
  #term = '';
  /** The first line of each open list item. */
  readonly #items: string[] = [];

  constructor(
    private readonly regions: Regions,
    private readonly counts: Counts,
  ) {}

  nodes(nodes: readonly AnyNode[], outer: Place, hasBreaks = false): void {
    for (const node of nodes) {
      const place = this.#placeOf(node, outer);
      if (isText(node) && hasBreaks) this.#writeLines(node.data, place);
      else if (isText(node)) this.#write(node.data, place);
      else if (isTag(node)) this.#element(node, outer, place);
    }
  }

  endLine({ inMenu, inPre, level }: Place): void {
    const line = this.#line;
    if (!line && !this.#openAnchor && !this.#anchorsOnLine.length && !this.#variants.length) return;
    for (const { anchor, at } of this.#anchorsOnLine) {
      anchor.context = squeeze(line.slice(Math.max(0, at - CONTEXT_CHARS), at + anchor.text.length + CONTEXT_CHARS));
    }
    const raw = this.#variants.reduceRight(withoutTouching, line);
    const main = this.#main;
    this.#line = '';
    this.#main = '';
    this.#variants = [];
    this.#anchorsOnLine = [];
    this.#anchorEnd = -1;
    if (this.#openAnchor) this.#openAnchor.text += ' ';
    const squeezed = squeeze(raw);
    if (!squeezed) return;
    const mainLines = inPre ? main.split('\n').map(asCode) : [main === raw ? squeezed : squeeze(main)];
    const lines = inPre ? raw.split('\n').map(asCode) : [squeezed];
    // A control that has lines of its own, such as a column of numbers, puts the two out of step.
    if (mainLines.length !== lines.length) mainLines.splice(0, Infinity, mainLines.filter(Boolean).join('\n'));
    for (const [index, text] of lines.entries()) {
      const mainText = mainLines[index] ?? '';
      if (text || mainText) this.lines.push({ text, mainText, inMenu, level });
    }
    if (level) this.#heading = squeezed.slice(0, LABEL_CHARS);
    if (this.#items.at(-1) === '') this.#items[this.#items.length - 1] = squeezed.slice(0, LABEL_CHARS);
  }

  #placeOf(node: AnyNode, outer: Place): Place {
    const region = this.regions.get(node);
    if (!region) return outer;
    const inMenu = region === 'navigation' || (outer.inMenu && region !== 'content');
    return { ...outer, inMenu, inContent: this.counts(region) };
  }

  #write(text: string, { inContent }: Place): void {
    this.#line += text;
    if (inContent) this.#main += text;
    if (this.#openAnchor && this.#openAnchor.text.length < 10 * LABEL_CHARS) this.#openAnchor.text += text;
  }

  #writeLines(text: string, place: Place): void {
    for (const [index, line] of text.split('\n').entries()) {
      if (index) this.endLine(place);
      this.#write(line, place);
    }
  }

  #element(element: Element, outer: Place, place: Place): void {
    const { name, attribs } = element;
    this.elements.push(element);
    const formula = formulaOf(element);
    if (formula?.tex) this.#write(formula.isBlock ? ` $$${formula.tex}$$ ` : `$${formula.tex}$`, place);
    if (formula || UNSEEN.has(name)) return;
    if (name === 'img' && this.#openAnchor) this.#openAnchor.text += ` ${attribs.alt ?? ''} `;
    const display = displayOf(element);
    if (display === 'block' || (place.inMenu !== outer.inMenu && !isAnchor(element))) {
      this.#block(element, outer, place);
      return;
    }
    const isVariant = display === 'none' && isHiddenVariant(element);
    const isSpaced = display === 'spaced' || (display === 'none' && !isVariant) || isShadowHost(element);
    // A button that is left out still keeps its neighbours apart, but what is not displayed does not.
    const gapPlace = display === 'none' ? place : outer;
    if (isSpaced) this.#write(GAP, gapPlace);
    const [start, mainStart] = [this.#line.length, this.#main.length];
    const [lines, variants] = [this.lines.length, this.#variants.length];
    this.#content(element, place);
    if (isSpaced) this.#write(GAP, gapPlace);
    if (this.lines.length > lines) return;
    if (isVariant) this.#variants.splice(variants, Infinity, [start, this.#line.length]);
    if (display !== 'super' && display !== 'sub') return;
    const raised = (line: string, from: number): string => line.slice(0, from) + offBaseline(line.slice(from), display);
    if (this.#variants.length === variants) this.#line = raised(this.#line, start);
    this.#main = raised(this.#main, mainStart);
  }

  #content(element: Element, place: Place): void {
    if (isAnchor(element)) this.#anchor(element, place);
    else this.nodes(shownChildren(element), place, !place.inPre && keepsLines(element));
  }

  #block(element: Element, outer: Place, labelled: Place): void {
    const { name } = element;
    const codeLines = outer.inPre ? undefined : codeLinesOf(element);
    const place: Place = {
      ...labelled,
      inPre: outer.inPre || name === 'pre' || codeLines !== undefined,
      level: outer.level || (/^h[1-6]$/.test(name) ? Number(name[1]) : 0),
    };
    this.endLine(outer);
    const heading = this.#heading;
    // A menu stands apart from the text around it, under no heading but its own.
    if (place.inMenu && !outer.inMenu) this.#heading = '';
    const isItem = name === 'li' || name === 'dt' || name === 'dd';
    if (isItem) this.#items.push(name === 'dd' ? this.#term : '');
    if (!codeLines) this.#content(element, place);
    for (const line of codeLines ?? []) {
      this.#content(line, place);
      this.endLine(place);
    }
    this.endLine(place);
    const label = isItem ? this.#items.pop() : undefined;
    if (name === 'dt') this.#term = label ?? '';
    if (place.inMenu && !outer.inMenu) this.#heading = heading;
  }

  #anchor(element: Element, place: Place): void {
    const trail = [this.#heading, ...this.#items.slice(-6)].filter(Boolean);
    const { inMenu, inContent } = place;
    const anchor: Anchor = { element, text: '', context: '', trail, inMenu, inContent, line: this.lines.length };
    if (this.#anchorEnd === this.#line.length && !place.inPre) {
      this.#line += GAP;
      this.#main += GAP;
    }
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

const OUTSIDE: Place = { inMenu: false, inContent: true, inPre: false, level: 0 };

/** `nodes` are those of a `documentOf`: all its children, or any part of it. */
export function outline(
  nodes: readonly AnyNode[],
  regions: Regions = new Map(),
  counts: Counts = (region) => region === 'content',
): Outline {
  const walker = new Walker(regions, counts);
  walker.nodes(nodes, OUTSIDE);
  walker.endLine(OUTSIDE);
  return walker;
}
