/** Takes a page through each step of labelling, and says what kind of page it has proved to be. */
import type { AnyNode, Document, Element } from 'domhandler';
import { textContent } from 'domutils';
import { elementsOf } from '../extract/document.js';
import { titleOf } from '../extract/metadata.js';
import { type Outline, outline } from '../extract/outline.js';
import { type Region, regionOf } from '../extract/regions.js';
import type { Content } from '../model.js';
import { labelArticle } from './article.js';
import { datelineIn, shownFacts } from './dateline.js';
import { authorName, declaredBy } from './declared.js';
import { confirmedName, isNamedBy, ownTitle } from './headline.js';
import { isMain } from './landmarks.js';
import { isListing, linkTest } from './listing.js';
import { Labelling } from './regions.js';
import { labelSiteMenus } from './site-menus.js';

export interface LabelOptions {
  readonly url: string;
  /** Given where the HTML does not show it. */
  readonly baseUrl?: string;
  /** The lines of the site's unmarked menus. */
  readonly menus?: Iterable<string>;
  readonly drop?: readonly string[];
}

export interface LabelledPage extends Pick<Content, 'kind' | 'headline' | 'author' | 'publishedAt' | 'modifiedAt'> {
  readonly regions: Map<AnyNode, Region>;
  readonly page: Outline;
  readonly baseUrl: string;
}

/** The microformats by which blogs mark the body of a post. */
const POST_BODY = /(^|\s)(entry-content|e-content)(\s|$)/;
/** Readability takes seconds on a page with more elements than this, which is a reference and no article. */
const MAX_ARTICLE_ELEMENTS = 30_000;

export function labelPage(document: Document, options: LabelOptions): LabelledPage {
  const elements = elementsOf(document);
  const base = elements.find(({ name, attribs }) => name === 'base' && 'href' in attribs)?.attribs.href;
  const baseUrl = options.baseUrl ?? URL.parse(base ?? '', options.url)?.href ?? options.url;
  const labelling = new Labelling(document, elements);
  const { regions } = labelling;
  const declared = declaredBy(elements);
  const leadsOn = linkTest(elements, { url: options.url, baseUrl, declaredUrl: declared.url });
  const isContent = (element: Element): boolean => regionOf(element, regions) === 'content';
  const title = titleOf(elements);
  const body = elements.find(({ name }) => name === 'body');
  const headings = elements.filter(({ name }) => name === 'h1');
  const heading =
    headings.find((each) => isContent(each) && isNamedBy(textContent(each), title)) ?? headings.find(isContent);

  const markedBodies = elements.filter(
    (each) => POST_BODY.test(each.attribs.class ?? '') || each.attribs.itemprop === 'articleBody',
  );
  const isDeclared = declared.type === 'article' || markedBodies.length === 1;
  const dateline = declared.publishedAt ? undefined : datelineIn(elements, title);
  // A page with a main element has said what its content is, and one with code is a manual.
  const looksLikeOne =
    Boolean(declared.publishedAt ?? dateline) && !elements.some((each) => isMain(each) || each.name === 'pre');
  const isArticle =
    (isDeclared || looksLikeOne) &&
    declared.type !== 'thread' &&
    elements.length <= MAX_ARTICLE_ELEMENTS &&
    ((isDeclared && declared.publishedAt !== undefined) || !isListing(outline(document.children, regions), leadsOn));
  const shown = isArticle ? shownFacts(elements.filter(isContent)) : {};
  const byline =
    isArticle && body ? labelArticle(body, { title, heading, isDeclared, markedBodies, leadsOn }, regions) : undefined;
  if (!body || regions.get(body) !== 'aside') {
    if (!labelling.labelBesideMain()) labelSiteMenus(elements, options.menus ?? [], regions);
    if (declared.type !== 'thread') labelling.labelBesideLead();
  }
  labelling.drop(options.drop ?? []);

  let page = outline(document.children, regions);
  // A page that is nothing but menus is still about something.
  for (const kept of [
    ['navigation', 'aside'],
    ['control', 'hidden'],
  ]) {
    if (page.lines.some(({ mainText }) => mainText) || options.drop?.length) break;
    for (const [node, region] of regions) if (kept.includes(region)) regions.delete(node);
    page = outline(document.children, regions);
  }
  const firstHeading = page.lines.find(({ level, mainText }) => level && mainText)?.mainText;
  return {
    regions,
    page,
    baseUrl,
    kind: isListing(page, leadsOn) ? 'listing' : 'content',
    headline: ownTitle(
      isArticle ? confirmedName(declared.names, title, firstHeading) : title,
      declared.siteName,
      firstHeading,
    ),
    author: declared.author ?? shown.author ?? authorName(byline),
    publishedAt: declared.publishedAt ?? shown.publishedAt ?? (isArticle ? dateline : undefined),
    modifiedAt: declared.modifiedAt ?? shown.modifiedAt,
  };
}
