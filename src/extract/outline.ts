/** One walk over a document, in the order a reader sees it, that gives its lines of text and its anchors. */
import { type AnyNode, type Document, type Element, isDocument, isTag, isText } from 'domhandler';
import { isMain, isMenu } from './regions.js';

export interface Line {
  readonly text: string;
  readonly inMenu: boolean;
  readonly inMain: boolean;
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
  /** Every element, those of shadow roots included. */
  readonly elements: readonly Element[];
}

const BLOCKS = new Set(
  `address article aside blockquote body br caption dd details dialog div dl dt fieldset figcaption figure footer form
  h1 h2 h3 h4 h5 h6 header hr legend li main menu nav ol option p pre section summary table text tr ul`.split(/\s+/),
);
/** Inline, yet set apart from their neighbours on the screen. */
const SPACED = new Set(['td', 'th', 'button', 'select', 'textarea', 'label']);
const UNSEEN = new Set(['script', 'style', 'noscript', 'template', 'title', 'iframe', 'noframes', 'noembed', 'desc']);
const CONTEXT_CHARS = 120;
const LABEL_CHARS = 200;

export const squeeze = (text: string): string => text.replace(/\s+/g, ' ').trim();

interface Place {
  readonly inMenu: boolean;
  readonly inMain: boolean;
  readonly inContent: boolean;
  readonly inPre: boolean;
  readonly isHeading: boolean;
  /** The enclosing shadow host's children by slot name, and the slots that were in force outside that host. */
  readonly slots?: { readonly waiting: Map<string, AnyNode[]>; readonly outer: Place['slots'] };
}

class Walker implements Outline {
  readonly lines: Line[] = [];
  readonly anchors: Anchor[] = [];
  readonly elements: Element[] = [];
  #line = '';
  #anchorsOnLine: { anchor: Anchor; at: number }[] = [];
  #openAnchor?: Anchor;
  #anchorEnd = -1;
  #heading = '';
  #term = '';
  /** The first line of each open list item. */
  readonly #items: string[] = [];

  nodes(nodes: readonly AnyNode[], place: Place): void {
    for (const node of nodes) {
      if (isText(node)) this.#write(node.data);
      else if (isTag(node)) this.#element(node, place);
    }
  }

  endLine({ inMenu, inMain, inPre, isHeading }: Place): void {
    const raw = this.#line;
    for (const { anchor, at } of this.#anchorsOnLine) {
      anchor.context = squeeze(raw.slice(Math.max(0, at - CONTEXT_CHARS), at + anchor.text.length + CONTEXT_CHARS));
    }
    this.#line = '';
    this.#anchorsOnLine = [];
    this.#anchorEnd = -1;
    if (this.#openAnchor) this.#openAnchor.text += ' ';
    const squeezed = squeeze(raw);
    if (!squeezed) return;
    for (const text of inPre ? raw.split('\n').map((line) => line.trimEnd()) : [squeezed]) {
      if (text) this.lines.push({ text, inMenu, inMain, isHeading });
    }
    if (isHeading) this.#heading = squeezed.slice(0, LABEL_CHARS);
    if (this.#items.at(-1) === '') this.#items[this.#items.length - 1] = squeezed.slice(0, LABEL_CHARS);
  }

  #write(text: string): void {
    this.#line += text;
    if (this.#openAnchor && this.#openAnchor.text.length < 10 * LABEL_CHARS) this.#openAnchor.text += text;
  }

  #element(element: Element, outer: Place): void {
    const { name, attribs } = element;
    this.elements.push(element);
    if (UNSEEN.has(name)) return;
    if (name === 'img' && this.#openAnchor) this.#openAnchor.text += ` ${attribs.alt ?? ''} `;
    if ((name === 'a' || name === 'area') && attribs.href !== undefined) this.#anchor(element, outer);
    else if (BLOCKS.has(name) || attribs.role === 'main' || isMenu(element, outer.inContent))
      this.#block(element, outer);
    else {
      if (SPACED.has(name)) this.#write(' ');
      this.#children(element, outer);
      if (SPACED.has(name)) this.#write(' ');
    }
  }

  #block(element: Element, outer: Place): void {
    const { name } = element;
    const main = isMain(element);
    const place: Place = {
      slots: outer.slots,
      inMenu: !main && (outer.inMenu || isMenu(element, outer.inContent)),
      inMain: main || outer.inMain,
      inContent: main || outer.inContent || name === 'article',
      inPre: outer.inPre || name === 'pre',
      isHeading: outer.isHeading || /^h[1-6]$/.test(name),
    };
    this.endLine(outer);
    const heading = this.#heading;
    // A menu stands apart from the text around it, under no heading but its own.
    if (place.inMenu && !outer.inMenu) this.#heading = '';
    const isItem = name === 'li' || name === 'dt' || name === 'dd';
    if (isItem) this.#items.push(name === 'dd' ? this.#term : '');
    this.#children(element, place);
    this.endLine(place);
    const label = isItem ? this.#items.pop() : undefined;
    if (name === 'dt') this.#term = label ?? '';
    if (place.inMenu && !outer.inMenu) this.#heading = heading;
  }

  #anchor(element: Element, place: Place): void {
    const trail = [this.#heading, ...this.#items.slice(-6)].filter(Boolean);
    const anchor: Anchor = { element, text: '', context: '', trail, inMenu: place.inMenu };
    if (this.#anchorEnd === this.#line.length && !place.inPre) this.#line += ' ';
    this.anchors.push(anchor);
    this.#anchorsOnLine.push({ anchor, at: this.#line.length });
    const enclosing = this.#openAnchor;
    this.#openAnchor = anchor;
    this.#children(element, place);
    this.#openAnchor = enclosing;
    this.#anchorEnd = this.#line.length;
    const { title, alt, 'aria-label': label } = element.attribs;
    anchor.text = (squeeze(anchor.text) || squeeze(label ?? title ?? alt ?? '')).slice(0, LABEL_CHARS);
  }

  #children(element: Element, place: Place): void {
    const slotName = element.attribs.name ?? '';
    const assigned = element.name === 'slot' ? place.slots?.waiting.get(slotName) : undefined;
    if (assigned) {
      place.slots?.waiting.delete(slotName);
      this.nodes(assigned, { ...place, slots: place.slots?.outer });
      return;
    }
    const shadow = element.children.find(
      (child) => isTag(child) && child.name === 'template' && child.attribs.shadowrootmode,
    );
    const root = shadow && isTag(shadow) ? shadow.children.find(isDocument) : undefined;
    if (!root) {
      this.nodes(element.children, place);
      return;
    }
    const waiting = new Map<string, AnyNode[]>();
    for (const child of element.children.filter((each) => each !== shadow)) {
      const slot = (isTag(child) && child.attribs.slot) || '';
      if (!waiting.get(slot)?.push(child)) waiting.set(slot, [child]);
    }
    this.#write(' ');
    this.nodes(root.children, { ...place, slots: { waiting, outer: place.slots } });
    // Children that no slot shows now may be shown later, as a closed tab's are.
    this.nodes([...waiting.values()].flat(), place);
    this.#write(' ');
  }
}

export function outline(document: Document): Outline {
  const walker = new Walker();
  const top: Place = { inMenu: false, inMain: false, inContent: false, inPre: false, isHeading: false };
  walker.nodes(document.children, top);
  walker.endLine(top);
  return walker;
}
