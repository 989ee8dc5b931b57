/** Where a page is an article, finds its body, and labels what stands around it and what was pushed into it. */
import { type AnyNode, type Element, isTag, isText } from 'domhandler';
import { findAll, findOne, textContent } from 'domutils';
import { displayOf } from '../extract/display.js';
import { squeeze } from '../extract/outline.js';
import { type Region, regionOf } from '../extract/regions.js';
import { measurer, PARAGRAPH_BYTES, type Size } from './measure.js';
import { chooseArticle } from './readability.js';

export interface ArticlePage {
  readonly title: string;
  readonly heading?: Element;
  /** Its markup calls it an article. Otherwise it only looks like one, and no paragraph of it may be left out. */
  readonly isDeclared: boolean;
  /** The elements that its markup calls the body of a post. */
  readonly markedBodies: readonly Element[];
  /** Whether an address is another page of the same site. */
  leadsOn(href: string): boolean;
}

/** What an author writes. Among the body's own paragraphs it is kept, though Readability has passed it over. */
const WRITTEN = /^(p|h\d|[oud]l|pre|table|blockquote|figure|details)$/;
/** A box that holds one of these is no teaser. */
const SUBSTANCE = /^(pre|th|blockquote|math|video|audio)$/;
const AD_LABEL =
  /^\P{L}*(ad(vert(isement)?)?s?|sponsored|(story )?continue.{0,10} below.{0,20}|anzeige|publicité|publicidade?|广告|廣告)\P{L}*$/iu;
const DATE = /\b(19|20)\d\d\b|\d\d?:\d\d/;
/** A line before the first paragraph that is no longer than this may be a byline. */
const BYLINE_BYTES = 100;
/** A link with a label this long bears another article's headline. */
const HEADLINE_BYTES = 30;
/** A marked body with this share of the chosen text is all of the article, and the rest is its trimmings. */
const MARKED_SHARE = 0.7;

const isHeading = ({ name }: Element): boolean => /^h\d$/.test(name);
const kindOf = ({ name, attribs }: Element): string => `${name} ${attribs.class?.trim().split(/\s/, 1)[0] ?? ''}`;
const isDated = (box: Element): boolean => findOne(({ attribs }) => 'datetime' in attribs, box.children) !== null;

const showsDate = (box: Element): boolean => isDated(box) || DATE.test(textContent(box));

/** The text stands in one of several dated posts that are built alike, so that none of them is the page's body. */
function isInThread(root: Element, isPost: (box: Element) => boolean): boolean {
  for (let post = root; post.parent && isTag(post.parent); post = post.parent) {
    const isAlike = (each: AnyNode): boolean => isTag(each) && kindOf(each) === kindOf(post) && isPost(each);
    const count =
      /^(article|table)$/.test(post.name) || post.attribs.class ? post.parent.children.filter(isAlike).length : 0;
    if (count > 1 && isPost(post)) return count > 2 || !findOne(({ name }) => name === 'h1', post.children);
  }
  return false;
}

class Article {
  /** For each node, the bytes of its text that Readability has chosen. */
  readonly #chosen = new Map<AnyNode, number>();
  readonly #sizeOf: (node: AnyNode) => Size;
  #hasCode = false;
  #hasBegun = false;
  /** The latest text that was kept announces what follows, as a heading or a colon does. */
  #isAnnounced = false;
  readonly byline?: string;

  constructor(
    private readonly body: Element,
    private readonly page: ArticlePage,
    private readonly regions: Map<AnyNode, Region>,
  ) {
    const isLeftOut = (node: AnyNode): boolean => (regions.get(node) ?? 'content') !== 'content';
    const holdsContent = new Set<AnyNode>();
    for (const [node, region] of regions)
      for (let at = region === 'content' ? node.parent : null; at; at = at.parent) holdsContent.add(at);
    const { texts, byline } = chooseArticle(body, page.title, (node) => isLeftOut(node) && !holdsContent.has(node));
    for (const text of texts) {
      const bytes = Buffer.byteLength(text.data.trim());
      for (let at: AnyNode | null = text; at; at = at.parent) this.#chosen.set(at, this.#chosenIn(at) + bytes);
    }
    this.#sizeOf = measurer(isLeftOut);
    this.byline = byline;
  }

  label(): void {
    const { body, regions } = this;
    const { heading, isDeclared } = this.page;
    const root = this.#root();
    if (this.#sizeOf(root).prose < PARAGRAPH_BYTES || isInThread(root, isDeclared ? isDated : showsDate)) return;
    if (!isDeclared && this.#leavesOutParagraph(body)) return;
    this.#hasCode = findOne(({ name }) => name === 'pre' || name === 'code', root.children) !== null;
    this.#labelWithin(root);
    if (root !== body) {
      for (const [node, region] of regions) if (region === 'content') regions.set(node, 'aside');
      regions.set(body, 'aside').set(root, 'content');
    }
    if (heading && regionOf(heading, regions) !== 'hidden') regions.set(heading, 'content');
  }

  #chosenIn(node: AnyNode): number {
    return this.#chosen.get(node) ?? 0;
  }

  #leavesOutParagraph(box: Element): boolean {
    const { children } = box;
    const passedOver = children.filter(
      (child) => !this.#chosen.has(child) && (!isTag(child) || displayOf(child) !== 'block'),
    );
    if (passedOver.reduce((sum, child) => sum + this.#sizeOf(child).prose, 0) >= PARAGRAPH_BYTES) return true;
    return children.some(
      (child) => isTag(child) && this.#sizeOf(child).prose >= PARAGRAPH_BYTES && this.#leavesOutParagraph(child),
    );
  }

  #root(): Element {
    const all = this.#chosenIn(this.body);
    const marked = this.page.markedBodies.find((each) => this.#chosenIn(each) > MARKED_SHARE * all);
    const holdsAll = (node: AnyNode): node is Element =>
      isTag(node) && this.#chosenIn(node) === all && !WRITTEN.test(node.name) && node.name !== 'a';
    let root = this.body;
    for (let inner = root.children.find(holdsAll); inner; inner = inner.children.find(holdsAll))
      if (displayOf(inner) === 'block') root = inner;
    return marked ?? root;
  }

  #labelWithin(box: Element): void {
    const isParagraph = (node: AnyNode): boolean => this.#chosen.has(node) && (!isTag(node) || WRITTEN.test(node.name));
    const hasParagraphs = box.children.some(isParagraph);
    const headings: Element[] = [];
    for (const child of box.children) {
      if (this.regions.has(child) && this.regions.get(child) !== 'content') continue;
      const isBlock =
        isTag(child) && (displayOf(child) === 'block' || findOne((each) => WRITTEN.test(each.name), child.children));
      const { prose, links } = this.#sizeOf(child);
      if (!prose && !links) {
        if (isTag(child) && findOne(({ name }) => /^(img|iframe|video)$/.test(name), [child])) headings.length = 0;
        continue;
      }
      if (isBlock && this.#isForeign(child, hasParagraphs)) this.regions.set(child, 'aside');
      else if (isBlock && isHeading(child)) {
        this.#isAnnounced = true;
        if (!this.#chosen.has(child)) headings.push(child);
      } else {
        headings.length = 0;
        if (isBlock && !WRITTEN.test(child.name) && this.#chosen.has(child)) this.#labelWithin(child);
        else this.#noteKept(child, prose);
      }
    }
    // Nothing is left under these.
    for (const heading of headings) this.regions.set(heading, 'aside');
  }

  #noteKept(node: AnyNode, prose: number): void {
    this.#hasBegun ||= prose > BYLINE_BYTES && !(isTag(node) && node.name === 'figure');
    this.#isAnnounced = /[:：]\s*$/.test(isText(node) ? node.data : textContent(node));
  }

  /** The site has put it there, and not the author. */
  #isForeign(block: Element, hasParagraphs: boolean): boolean {
    if (findOne(({ name }) => SUBSTANCE.test(name), [block])) return false;
    if (!this.#chosen.has(block) && !(hasParagraphs && WRITTEN.test(block.name))) return true;
    const { prose, links } = this.#sizeOf(block);
    if (prose + links <= BYLINE_BYTES && !findOne(({ name }) => name === 'h1' || name === 'img', [block])) {
      const text = squeeze(textContent(block));
      const isByline = !this.#hasBegun && !WRITTEN.test(block.name) && (DATE.test(text) || isDated(block));
      if (isByline || AD_LABEL.test(text)) return true;
    }
    return !this.#hasCode && this.#isTeaser(block, prose, links);
  }

  /** Nothing announces it, and it has little but the headlines of the site's other pages. */
  #isTeaser(block: Element, prose: number, links: number): boolean {
    if (this.#isAnnounced || 2 * prose > links || prose > BYLINE_BYTES || block.name === 'table') return false;
    const anchors = findAll(({ name }) => name === 'a', block.children).filter((each) => this.#sizeOf(each).links);
    const leadsOn = anchors.length > 0 && anchors.every(({ attribs }) => this.page.leadsOn(attribs.href ?? ''));
    return leadsOn && (!this.#chosen.has(block) || links >= HEADLINE_BYTES * anchors.length);
  }
}

/** Gives the byline that it has found. It labels nothing if the page proves to have no one body. */
export function labelArticle(body: Element, page: ArticlePage, regions: Map<AnyNode, Region>): string | undefined {
  const article = new Article(body, page, regions);
  article.label();
  return article.byline;
}
