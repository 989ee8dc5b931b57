/** What the browser made of one page that its server's HTML lacks. Pure. */
import { isDeepStrictEqual } from 'node:util';
import { linksBeyond } from '../../../content/menu-links.js';
import type { Reading } from '../../../content/page.js';
import { outline } from '../../../extract/outline.js';
import type { Region } from '../../../extract/regions.js';
import { groupBy } from '../../../group-by.js';
import type { Content, Link } from '../../../model.js';
import { targetOf } from '../../../urls/places.js';

const MAX_QUOTED_CHARS = 60;

/** `url` is where the page was when it was read. */
export type ReadPage = Reading & { readonly url: string };

export interface Comparison {
  /** How the content differs, if it does. Nothing that is learned later can excuse that. */
  readonly difference?: string;
  /** What scripts added as the page loaded. The lines stand outside its content. */
  readonly drawn: {
    /** Those to pages that the server's HTML does not link to. */
    readonly links: readonly Link[];
    /** Also those that repeat a link of the server's HTML, which the next page's may lack. */
    readonly allLinks: readonly Link[];
    readonly menuLines: string[];
    readonly asideLines: string[];
  };
  /** What exploring added to that. */
  readonly revealed: { readonly links: readonly Link[]; readonly lines: string[]; readonly contentLines: string[] };
}

const withoutSpaces = (text: string): string => text.replace(/\s+/g, '');
/** The arrows of a tree turn as it opens. */
const withoutOrnaments = (line: string): string => line.replace(/^[^\p{L}\p{N}]+|[^\p{L}\p{N}]+$/gu, '');

export const quoted = (text: string): string =>
  JSON.stringify(text.length > MAX_QUOTED_CHARS ? `${text.slice(0, MAX_QUOTED_CHARS)}…` : text);

/** The lines that say something which `known` does not. A table of the page's headings has none. */
function newLines(lines: readonly string[], known: string): string[] {
  const [whole, unspaced] = [new Set(known.split('\n')), withoutSpaces(known)];
  return lines.filter((line) => !whole.has(line) && !unspaced.includes(withoutSpaces(line)));
}

const newOutsideContent = (lines: readonly string[], known: string): string[] =>
  newLines(newLines(lines, known).map(withoutOrnaments), known);

/** A link in a menu is judged by where it leads, whatever it says. */
const menuLabelsOf = ({ links }: Content): string[] => links.flatMap(({ text, inMenu }) => (inMenu ? text : []));

/** The links that are left when each of `known` has taken one to the same page away, from the end. */
function surplusOf(links: readonly Link[], known: readonly Link[]): Link[] {
  const left = groupBy(links, ({ url }) => targetOf(url));
  for (const { url } of known) left.get(targetOf(url))?.pop();
  return [...left.values()].flat();
}

/** A script often rewrites the page's own address with the slash that its server added. */
function metadataOf({ title, description, keywords, language, robots, jsonLd, fields, ...rest }: Content): object {
  const openGraph = { ...rest.openGraph, url: rest.openGraph.url?.replace(/\/$/, '') };
  return { title, description, keywords, language, robots, jsonLd, fields, openGraph, items: rest.items };
}

function differenceBetween(url: string, server: Content, rendered: Content): string | undefined {
  if (withoutSpaces(server.mainText) !== withoutSpaces(rendered.mainText)) {
    const [line] = newLines(rendered.mainText.split('\n'), server.mainText);
    return line ? `scripts add text: ${quoted(line)}` : 'scripts change the main text';
  }
  const outsideMenus = server.links.filter(({ inMenu }) => !inMenu);
  if (linksBeyond(outsideMenus, rendered.links, url).length) return 'scripts change links';
  return isDeepStrictEqual(metadataOf(server), metadataOf(rendered))
    ? undefined
    : 'scripts change its metadata, fields or items';
}

/** `first` is the rendered page before it was explored. */
export function compare(url: string, server: Content, first: ReadPage, explored: Content): Comparison {
  // A script may have given the page another address, to which its anchors then lead.
  const links = first.content.links.filter((link) => targetOf(link.url) !== targetOf(first.url));
  const drawnIn = (region: Region): string[] => {
    if (first.content.text === server.text) return [];
    const { lines } = outline(first.document.children, first.regions, (each) => each === region);
    const texts = lines.map(({ mainText }) => mainText);
    return newOutsideContent(texts, [server.text, server.title, ...menuLabelsOf(first.content)].join('\n'));
  };
  return {
    difference: differenceBetween(url, server, first.content),
    drawn: {
      links: linksBeyond(links, server.links, url),
      allLinks: linksBeyond(surplusOf(links, server.links), [], url),
      menuLines: drawnIn('navigation'),
      asideLines: drawnIn('aside'),
    },
    revealed: {
      links: linksBeyond(explored.links, first.content.links, url),
      lines: newOutsideContent(explored.text.split('\n'), [first.content.text, ...menuLabelsOf(explored)].join('\n')),
      contentLines: newLines(explored.mainText.split('\n'), first.content.mainText),
    },
  };
}
