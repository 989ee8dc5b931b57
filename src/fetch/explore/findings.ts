/** What exploring has added to one document: its views, and the addresses that its scripts tried to go to. Pure. */
import type { Source } from '../../content/page.js';
import { Labelling } from '../../content/regions.js';
import { documentOf, elementsOf } from '../../extract/document.js';
import { bareLink, linksOf } from '../../extract/links.js';
import { NOTES } from '../../extract/notes.js';
import { type Line, type Outline, outline } from '../../extract/outline.js';
import { Composition } from '../../extract/views/composition.js';
import { htmlOf } from '../../extract/views/part.js';
import type { ViewNode } from '../../extract/views/view.js';
import type { Content, Link } from '../../model.js';
import { routeOf } from '../../urls/normalise.js';
import type { View } from './view-reader.js';

/** What one action showed. It decides what is tried next; the text itself comes from the composed document. */
export interface Gain {
  /** The lines and links that the page had nowhere shown before. */
  readonly lines: readonly Line[];
  readonly links: readonly Link[];
  /** How many lines stand in a new place, whether or not they also stand elsewhere. */
  readonly placedLines: number;
  /** It is more than a number that has changed, as a clock's or a counter's does. */
  readonly isReal: boolean;
  /** Makes the view a part of the document. */
  readonly keep?: () => void;
  /** Keeps it out for good, and out of the views that items are counted in. */
  readonly reject?: () => void;
  /** The view says what the one before it did, in another language. */
  readonly isTranslation?: boolean;
}

export const NO_GAIN: Gain = { lines: [], links: [], placedLines: 0, isReal: false };

/** This many lines that differ from known ones only in their numbers are rows of a list. */
export const ROWS = 3;

const HIDDEN_NOTE = new RegExp(` ${NOTES.hidden}="(\\d+)"`, 'g');

const withoutNumbers = (text: string): string => text.replace(/\d+/g, '0');
export const charsOf = (lines: readonly Line[]): number => lines.reduce((sum, { text }) => sum + text.length, 0);

/** It has nothing but links to places in the page. */
function isTableOfContents({ lines, anchors }: Outline): boolean {
  const isPlace = (href = ''): boolean => /^#./.test(href) && !routeOf(href);
  const labels = new Set(anchors.map(({ text }) => text));
  const areAllPlaces = anchors.length > 0 && anchors.every(({ element }) => isPlace(element.attribs.href));
  return areAllPlaces && lines.every(({ text }) => labels.has(text));
}

function outlineOf(html: string): Outline {
  const document = documentOf(html);
  return outline(document.children, new Labelling(document, elementsOf(document)).regions);
}

function menuLinesOf(view: ViewNode): string[] {
  const { lines } = outlineOf(htmlOf(view));
  return lines.flatMap(({ text, inMenu }) => (inMenu ? withoutNumbers(text) : []));
}

/** The page declares another language, or its menus lead to the same places, line for line, mostly in other words. */
function isTranslated(before: ViewNode, after: ViewNode, { lines, links }: Gain): boolean {
  const [from, to] = [before, after].map(({ attribs }) => attribs.lang?.toLowerCase());
  if (from !== to) return true;
  if (links.length || lines.filter(({ inMenu }) => inMenu).length < 2) return false;
  const [was, is] = [menuLinesOf(before), menuLinesOf(after)];
  return was.length === is.length && is.filter((line) => !was.includes(line)).length > is.length / 2;
}

export class Findings {
  readonly links: Link[] = [];
  /** Addresses that name a panel of this page, not another page. */
  readonly places = new Set<string>();
  /** The notes of the hidden elements that have been on show. */
  readonly shown = new Set<string>();
  /** The length of the distinct lines that the page has shown. */
  chars: number;
  /** A press has put the page into another language, so that only the links of later views count. */
  isSpoiled = false;
  readonly #seen: Set<string>;
  readonly #shapes: Set<string>;
  readonly #urls: Set<string>;
  readonly #views: ViewNode[] = [];
  #composition?: Composition;

  /** `known` is what the page showed at first. `withFrames` writes into HTML the documents of its frames. */
  constructor(
    known: Pick<Content, 'text' | 'links'>,
    private readonly source: Omit<Source, 'html'>,
    private readonly withFrames: (html: string) => string,
  ) {
    const lines = known.text.split('\n');
    this.#seen = new Set(lines);
    this.chars = [...this.#seen].join('').length;
    this.#shapes = new Set(lines.map(withoutNumbers));
    this.#urls = new Set([source.url, ...known.links.map(({ url }) => url)]);
  }

  get url(): string {
    return this.source.url;
  }

  /** The composed document. `first` is the HTML from before the exploring, which stands if no view has added to it. */
  html(first: string): string {
    const html = this.#composition?.hasGrown ? this.#composition.html() : first;
    const asShown = (note: string, number: string): string => (this.shown.has(number) ? ` ${NOTES.shown}=""` : note);
    return this.shown.size ? html.replace(HIDDEN_NOTE, asShown) : html;
  }

  /** The HTML of each view, the latest first. */
  *views(): Generator<string> {
    for (const view of this.#views.toReversed()) yield this.withFrames(htmlOf(view));
  }

  /** What is new in a view of this page, and among the addresses that a control with this label tried to go to. */
  weigh(view: View | undefined, addresses: readonly string[], label: string, isScroll = false): Gain {
    if (!view) return this.#gainIn('', addresses, label);
    if (this.isSpoiled) return this.weighOtherPage(view, addresses, label);
    this.#composition ??= new Composition(view.first, view.doctype);
    if (!this.#views.length) this.#views.push(view.first);
    const previous = this.#views.at(-1) as ViewNode;
    if (previous.key !== view.root.key) this.#views.push(view.root);
    const addition = this.#composition.add(view.root, { ...view.cause, isScroll });
    const gain = this.#gainIn(addition.html, addresses, label);
    const reject = (): void => {
      addition.reject();
      if (previous.key !== view.root.key) this.#views.pop();
    };
    const isTranslation = isTranslated(previous, view.root, gain);
    return gain === NO_GAIN ? gain : { ...gain, keep: addition.keep, reject, isTranslation };
  }

  /** Of a view of another page, only the links count. */
  weighOtherPage(view: View | undefined, addresses: readonly string[], label: string): Gain {
    const html = view ? new Composition(this.#views.at(-1) ?? view.first).add(view.root).html : '';
    const { links } = this.#gainIn(html, addresses, label);
    return { ...NO_GAIN, links, isReal: links.length > 0 };
  }

  add({ lines, links, keep }: Gain): void {
    keep?.();
    for (const { text } of lines) {
      if (!this.#seen.has(text)) this.chars += text.length;
      this.#seen.add(text);
      this.#shapes.add(withoutNumbers(text));
    }
    for (const link of links) {
      // A gain may hold a part of a form, so a form's links are left to the composed document.
      if (link.via !== 'form') this.links.push(link);
      this.#urls.add(link.url);
    }
  }

  #gainIn(html: string, addresses: readonly string[], label: string): Gain {
    const { url, baseUrl = url, encoding } = this.source;
    const page = html ? outlineOf(this.withFrames(html)) : outline([]);
    const reached = addresses.filter((to) => /^https?:/.test(to)).map((to) => bareLink(to, 'action', label));
    const links = [...reached, ...linksOf(page, { url: baseUrl, encoding }, url)].filter(
      (link) => !this.#urls.has(link.url),
    );
    const lines = page.lines.filter(({ text }) => !this.#seen.has(text));
    if (!lines.length && !reached.length && isTableOfContents(page)) return NO_GAIN;
    const isReal =
      links.length > 0 || lines.length >= ROWS || lines.some(({ text }) => !this.#shapes.has(withoutNumbers(text)));
    return { lines, links, placedLines: page.lines.length, isReal };
  }
}
