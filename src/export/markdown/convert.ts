/** From a saved page to Markdown. */

import type { Document, Element } from 'domhandler';
import { textContent } from 'domutils';
import { documentOf } from '../../extract/document.js';
import { outline } from '../../extract/outline.js';
import { simplified } from './simplify.js';
import { escapeText, toMarkdown } from './syntax.js';
import { tidyBody } from './tidy.js';

export interface PageToConvert {
  readonly html: string;
  readonly url: string;
  readonly title: string;
  readonly mainText: string;
  /** The lines of the site's unmarked menus. */
  readonly menus?: Iterable<string>;
  /** Nothing is taken for a menu. */
  readonly keepAll?: boolean;
}

/** Plain text as Markdown that shows the same text, a paragraph a line. */
export const escapeMarkdown = (text: string): string =>
  text
    .split('\n')
    .flatMap((line) => escapeText(line.trim()) || [])
    .join('\n\n');

const unspaced = (text: string): string => text.replace(/\s+/g, '');

/** A page stored in format 1 has what its frames and exploring showed in its text alone, not in its HTML. */
export function linesNotIn(document: Document, mainText: string): string[] {
  const own = new Set(mainText ? outline(document.children).lines.map(({ text }) => text) : []);
  const others = mainText.split('\n').filter((line) => line && !own.has(line));
  const written = others.length ? unspaced(textContent(document)) : '';
  return others.filter((line) => !written.includes(unspaced(line)));
}

/** A function of its own, so that the page's tree can be freed while its content is converted. */
function read(page: PageToConvert): { content: Element; otherLines: string[] } {
  const document = documentOf(page.html);
  const otherLines = linesNotIn(document, page.mainText);
  const body = tidyBody(document, page.url, page.keepAll ? undefined : (page.menus ?? []));
  return { content: simplified(body, page.url), otherLines };
}

export function markdownOf(page: PageToConvert): string {
  const { content, otherLines } = read(page);
  const markdown = toMarkdown(content);
  const hasHeading = markdown.startsWith('#') || /^# /m.test(markdown.split('```')[0] ?? '');
  const heading = !hasHeading && page.title && `# ${escapeText(page.title)}`;
  return [heading, markdown, escapeMarkdown(otherLines.join('\n'))].filter(Boolean).join('\n\n');
}
