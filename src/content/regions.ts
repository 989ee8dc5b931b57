/** The one place that decides what a page's content is. It labels nodes, and changes none. In doubt, text stays. */
import { selectAll } from 'css-select';
import { type AnyNode, type Document, type Element, isTag } from 'domhandler';
import { findAll, findOne } from 'domutils';
import { isFrame } from '../extract/frames.js';
import { UNSEEN } from '../extract/notes.js';
import { type Region, regionOf } from '../extract/regions.js';
import { isBlankForm, isControl } from './controls.js';
import { HiddenMarkup } from './hidden.js';
import { isContentOverlay, isMain, isMenu, namesOf } from './landmarks.js';
import { measurer, PARAGRAPH_BYTES } from './measure.js';

interface Around {
  readonly region: Region;
  /** Within `<main>` or `<article>`. */
  readonly inContent: boolean;
  /** A frame's main element is not the page's. */
  readonly inFrame: boolean;
}

const BANNER = /dialog|modal|cookie|consent/i;
const COMMENTS = /(^|[\s_-])(comments|disqus)/i;
/** A lead with this much prose is an article, and not the first post of a thread. */
const ARTICLE_BYTES = 4 * PARAGRAPH_BYTES;

export class Labelling {
  readonly regions = new Map<AnyNode, Region>();
  /** The main elements, and the dialogs that a control of the content opened. */
  readonly #mains: Element[] = [];
  readonly #hidden: HiddenMarkup;
  readonly #sizeOf = measurer((node) => (this.regions.get(node) ?? 'content') !== 'content');

  /** Labels each node by its own markup: as hidden, as a control, or as navigation. */
  constructor(
    private readonly document: Document,
    private readonly elements: readonly Element[],
  ) {
    this.#hidden = new HiddenMarkup(elements);
    this.#labelChildren(document.children, { region: 'content', inContent: false, inFrame: false });
  }

  /** What stands beside the main element is content only if it is prose or the page's heading. False if there is none. */
  labelBesideMain(): boolean {
    const hasText = (main: Element): boolean => this.#sizeOf(main).prose + this.#sizeOf(main).links > 0;
    if (!this.#mains.some((each) => isMain(each) && hasText(each))) return false;
    const isH1 = ({ name }: Element): boolean => name === 'h1';
    const hasHeading = findOne(isH1, this.#mains) !== null;
    for (const node of this.#beside(this.#mains)) {
      const isBanner = isTag(node) && BANNER.test(`${node.name} ${node.attribs.role} ${namesOf(node)}`);
      const heading = hasHeading ? null : findOne(isH1, [node]);
      const isTitle = heading && regionOf(heading, this.regions) === 'content' && this.#sizeOf(heading).prose > 0;
      if (isBanner || (!isTitle && this.#sizeOf(node).prose < PARAGRAPH_BYTES)) this.regions.set(node, 'aside');
    }
    return true;
  }

  /** Beside the `<article>` that holds the page's heading stand teasers for other pages, forms and comments. */
  labelBesideLead(): void {
    const holdsHeading = (each: Element): boolean => findOne(({ name }) => name === 'h1', each.children) !== null;
    const leads = this.elements.filter((each) => each.name === 'article' && holdsHeading(each));
    const [lead] = leads;
    if (!lead || leads.length > 1 || this.#sizeOf(lead).prose < ARTICLE_BYTES) return;
    for (const node of this.#beside([lead]))
      if (isTag(node) && (COMMENTS.test(namesOf(node)) || this.#isTeasers(node) || this.#isFormBox(node)))
        this.regions.set(node, 'aside');
  }

  /** What the user has said to be no content. It outranks every other label. */
  drop(selectors: readonly string[]): void {
    for (const element of selectors.flatMap((selector) => selectAll<AnyNode, Element>(selector, this.document))) {
      for (const inner of findAll((each) => this.regions.get(each) === 'content', element.children))
        this.regions.delete(inner);
      if (regionOf(element, this.regions) === 'content') this.regions.set(element, 'aside');
    }
  }

  #labelChildren(nodes: readonly AnyNode[], around: Around): void {
    for (const node of nodes) {
      if (!isTag(node) || UNSEEN.has(node.name) || node.name === 'head') continue;
      const own = this.#labelOf(node, around);
      if (own) this.regions.set(node, own);
      if (own === 'content') this.#mains.push(node);
      if (own === 'control') continue;
      const inner =
        own || node.name === 'article' || isFrame(node) || isMain(node)
          ? {
              region: own ?? around.region,
              inContent: around.inContent || own === 'content' || node.name === 'article' || isMain(node),
              inFrame: around.inFrame || isFrame(node),
            }
          : around;
      this.#labelChildren(node.children, inner);
      // A sidebar within the main element has a menu, and nothing but links around it.
      if (node.name === 'aside' && !own && !this.#sizeOf(node).prose && findOne(this.#isNavigation, node.children))
        this.regions.set(node, 'navigation');
    }
  }

  #labelOf(element: Element, { region, inContent, inFrame }: Around): Region | undefined {
    if (region !== 'navigation' && isMenu(element, inContent) && !isMain(element)) return 'navigation';
    if (region === 'hidden') return undefined;
    if (this.#hidden.has(element)) return 'hidden';
    if (!inFrame && (isMain(element) || isContentOverlay(element))) return 'content';
    return region === 'content' && isControl(element) ? 'control' : undefined;
  }

  readonly #isNavigation = (element: Element): boolean => this.regions.get(element) === 'navigation';

  /** The unlabelled nodes that stand beside these elements, or beside one that holds them. */
  #beside(elements: readonly Element[]): AnyNode[] {
    const holders = new Set<AnyNode>();
    for (const element of elements) for (let at = element.parent; at; at = at.parent) holders.add(at);
    const isInside = (node: AnyNode | null): boolean =>
      node !== null && (elements.includes(node as Element) || isInside(node.parent));
    return [...holders]
      .filter(
        (holder) =>
          isTag(holder) && holder.name !== 'html' && !isInside(holder) && regionOf(holder, this.regions) === 'content',
      )
      .flatMap((holder) => (holder as Element).children)
      .filter((node) => !holders.has(node) && !this.regions.has(node) && !elements.includes(node as Element));
  }

  /** Several headings that are links, each with less than a paragraph. */
  #isTeasers(box: Element): boolean {
    const headings = findAll(({ name }) => /^h[2-6]$/.test(name), box.children);
    const isLinked = (heading: Element): boolean =>
      !this.#sizeOf(heading).prose || (heading.parent as Element | null)?.name === 'a';
    const linked = headings.filter(isLinked).length;
    return linked > 1 && linked >= headings.length - 1 && this.#sizeOf(box).prose < 2 * PARAGRAPH_BYTES * linked;
  }

  #isFormBox(box: Element): boolean {
    return this.#sizeOf(box).prose < PARAGRAPH_BYTES && findOne(isBlankForm, box.children) !== null;
  }
}
