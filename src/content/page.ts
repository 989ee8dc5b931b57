/** From HTML to a page's text, links and metadata. The browser and plain HTTP both end here, so they agree. */
import { type AnyNode, type Document, type Element, isTag, isText } from 'domhandler';
import { type Extraction, NO_EXTRACTION, selectorsAt } from '../config/extraction.js';
import { documentOf, elementsOf } from '../extract/document.js';
import { selected } from '../extract/fields.js';
import { linksOf } from '../extract/links.js';
import { metadataOf } from '../extract/metadata.js';
import { UNSEEN } from '../extract/notes.js';
import { type Line, type Outline, outline, squeeze } from '../extract/outline.js';
import { type Region, type Regions, regionOf } from '../extract/regions.js';
import { LIMITS } from '../limits.js';
import type { Content, Link } from '../model.js';
import { labelPage } from './label.js';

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
  readonly regions: Regions;
  /** What its links are relative to. */
  readonly baseUrl: string;
}

/** A document whose text has not been read yet. */
export interface Parsed extends Omit<Reading, 'content' | 'regions' | 'baseUrl'> {
  readonly source: Source;
}

/** Throws a TooLargeError for a page past one of the limits. */
export function parseSource(source: Source): Parsed {
  const document = documentOf(source.html);
  return { source, document, elements: elementsOf(document) };
}

const joined = (lines: readonly Line[], part: 'text' | 'mainText'): string =>
  lines.flatMap((line) => line[part] || []).join('\n');

function timesIn({ elements }: Outline, regions: Regions): Content['times'] {
  return elements.flatMap((element) => {
    const { datetime } = element.attribs;
    if (!datetime || /^(ins|del)$/.test(element.name) || regionOf(element, regions) !== 'content') return [];
    return { text: joined(outline([element], regions).lines, 'mainText'), datetime };
  });
}

function asideTextIn(nodes: readonly AnyNode[], regions: Regions, outer: Region = 'content'): string {
  const textOf = (node: AnyNode): string => {
    const region = regions.get(node) ?? outer;
    if (isText(node)) return region === 'aside' ? ` ${node.data}` : '';
    const isRead = isTag(node) && node.name !== 'a' && !UNSEEN.has(node.name);
    return isRead ? asideTextIn(node.children, regions, region) : '';
  };
  return nodes.map(textOf).join('');
}

/** Throws a TooLargeError for a page past one of the limits. */
export function readHtml(source: Source, extraction: Extraction = NO_EXTRACTION): Reading {
  return readDocument(documentOf(source.html), source, extraction);
}

/** For a `documentOf` that has been changed since. */
export function readDocument(document: Document, source: Omit<Source, 'html'>, extraction: Extraction): Reading {
  const { regions, page, baseUrl, ...about } = labelPage(document, { ...source, drop: extraction.drop });
  const base = { url: baseUrl, encoding: source.encoding };
  const content: Content = {
    ...metadataOf(page.elements, base, regions),
    ...about,
    text: joined(page.lines, 'text'),
    mainText: joined(page.lines, 'mainText'),
    asideText: squeeze(asideTextIn(document.children, regions)),
    headings: page.lines.flatMap(({ level, mainText }) => (level && mainText) || []),
    times: timesIn(page, regions),
    links: linksOf(page, base, source.url),
    ...selected({ document, regions }, selectorsAt(extraction, source.url), base),
  };
  return { content, document, elements: page.elements, regions, baseUrl };
}

/** `content` with those of `links` that it lacks: the addresses that its scripts went to, which no HTML holds. */
export function withLinks(content: Content, links: readonly Link[]): Content {
  if (!links.length) return content;
  const known = new Set(content.links.map(({ url }) => url));
  const added = links.filter(({ url }) => !known.has(url) && known.add(url));
  return added.length ? { ...content, links: [...content.links, ...added].slice(0, LIMITS.linksPerPage) } : content;
}
