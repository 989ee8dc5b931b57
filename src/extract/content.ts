/** From HTML to a page's text, links and metadata. The browser and plain HTTP both end here, so they agree. */
import type { Document, Element } from 'domhandler';
import { type Extraction, NO_EXTRACTION, selectorsAt } from '../config/extraction.js';
import { LIMITS, TooLargeError } from '../limits.js';
import type { Content, Link } from '../model.js';
import { documentOf, elementsOf } from './document.js';
import { selected } from './fields.js';
import { linksOf } from './links.js';
import { metadataOf } from './metadata.js';
import { type Line, outline } from './outline.js';

export interface Source {
  readonly html: string;
  readonly url: string;
  readonly encoding: string;
  /** Needed where the HTML does not show it: a fragment of a page, or a frame with no address of its own. */
  readonly baseUrl?: string;
}

export interface Reading {
  readonly content: Content;
  /** For selectors: see `documentOf`. */
  readonly document: Document;
  readonly elements: readonly Element[];
}

/** A document whose text has not been read yet. */
export interface Parsed extends Omit<Reading, 'content'> {
  readonly source: Source;
}

/** Throws a TooLargeError for a page past one of the limits. */
export function parseSource(source: Source): Parsed {
  const document = documentOf(source.html);
  return { source, document, elements: elementsOf(document) };
}

const joined = (lines: readonly Line[]): string => lines.map(({ text }) => text).join('\n');

/** Throws a TooLargeError for a page past one of the limits. */
export function readHtml(source: Source, extraction: Extraction = NO_EXTRACTION): Reading {
  return readDocument(documentOf(source.html), source, extraction);
}

/** For a `documentOf` that has been changed since. */
export function readDocument(document: Document, source: Omit<Source, 'html'>, extraction: Extraction): Reading {
  const page = outline(document.children);
  const declared = page.elements.find(({ name, attribs }) => name === 'base' && 'href' in attribs)?.attribs.href;
  const base = {
    url: source.baseUrl ?? URL.parse(declared ?? '', source.url)?.href ?? source.url,
    encoding: source.encoding,
  };
  if (page.anchors.length > LIMITS.linksPerPage)
    throw new TooLargeError(`it has more than ${LIMITS.linksPerPage} links`);

  const outsideMenus = page.lines.filter(({ inMenu }) => !inMenu);
  const hasMain = outsideMenus.some((line) => line.inMain);
  const inMain = hasMain ? outsideMenus.filter((line) => line.inMain || line.inOverlay) : [];
  const main = [inMain, outsideMenus, page.lines].find((lines) => lines.length) ?? [];
  const content: Content = {
    ...metadataOf(page.elements, base),
    text: joined(page.lines),
    mainText: joined(main),
    headings: main.filter(({ isHeading }) => isHeading).map(({ text }) => text),
    links: linksOf(page, base, source.url),
    ...selected(document, selectorsAt(extraction, source.url), base),
  };
  return { content, document, elements: page.elements };
}

/** `content` with those of `links` that it lacks: the addresses that its scripts went to, which no HTML holds. */
export function withLinks(content: Content, links: readonly Link[]): Content {
  if (!links.length) return content;
  const known = new Set(content.links.map(({ url }) => url));
  const added = links.filter(({ url }) => !known.has(url) && known.add(url));
  return added.length ? { ...content, links: [...content.links, ...added].slice(0, LIMITS.linksPerPage) } : content;
}
