/** From HTML to a page's text, links and metadata. The browser and plain HTTP both end here, so they agree. */
import type { Element } from 'domhandler';
import { LIMITS, TooLargeError } from '../limits.js';
import type { Content, Link } from '../model.js';
import { linksOf } from './links.js';
import { fieldsOf, metadataOf } from './metadata.js';
import { type Line, outline } from './outline.js';
import { parseHtml } from './parse.js';

export interface Source {
  readonly html: string;
  readonly url: string;
  readonly encoding: string;
  /** Needed where the HTML does not show it: a fragment of a page, or a frame with no address of its own. */
  readonly baseUrl?: string;
}

export interface Reading {
  readonly content: Content;
  readonly elements: readonly Element[];
}

const joined = (lines: readonly Line[]): string => lines.map(({ text }) => text).join('\n');

/** Throws a TooLargeError for a page past one of the limits. */
export function readHtml(source: Source, fieldRules: Readonly<Record<string, string>> = {}): Reading {
  const document = parseHtml(source.html);
  const page = outline(document);
  const declared = page.elements.find(({ name, attribs }) => name === 'base' && 'href' in attribs)?.attribs.href;
  const base = {
    url: source.baseUrl ?? URL.parse(declared ?? '', source.url)?.href ?? source.url,
    encoding: source.encoding,
  };
  if (page.anchors.length > LIMITS.linksPerPage)
    throw new TooLargeError(`it has more than ${LIMITS.linksPerPage} links`);

  const outsideMenus = page.lines.filter(({ inMenu }) => !inMenu);
  const inMain = outsideMenus.filter((line) => line.inMain);
  const main = [inMain, outsideMenus, page.lines].find((lines) => lines.length) ?? [];
  const content: Content = {
    ...metadataOf(page.elements, base),
    text: joined(page.lines),
    mainText: joined(main),
    headings: main.filter(({ isHeading }) => isHeading).map(({ text }) => text),
    links: linksOf(page, base, source.url),
    fields: fieldsOf(document, fieldRules, base),
  };
  return { content, elements: page.elements };
}

function withNewLines(text: string, others: readonly string[], known = text): string {
  const seen = new Set(known.split('\n'));
  const added = others.flatMap((other) => other.split('\n')).filter((line) => !seen.has(line) && seen.add(line));
  return [text, ...added].filter(Boolean).join('\n');
}

/** `content` with the lines and links that its frames, or what exploring revealed, add to it. */
export function mergeContent(content: Content, parts: readonly Content[], extraLinks: readonly Link[] = []): Content {
  if (!parts.length && !extraLinks.length) return content;
  const known = new Set(content.links.map(({ url }) => url));
  const links = [...parts.flatMap((part) => part.links), ...extraLinks].filter(
    ({ url }) => !known.has(url) && known.add(url),
  );
  return {
    ...content,
    text: withNewLines(
      content.text,
      parts.map(({ text }) => text),
    ),
    mainText: withNewLines(
      content.mainText,
      parts.map(({ mainText }) => mainText),
      content.text,
    ),
    links: [...content.links, ...links].slice(0, LIMITS.linksPerPage),
    hasMedia: content.hasMedia || parts.some(({ hasMedia }) => hasMedia),
  };
}
