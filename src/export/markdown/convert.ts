/** From a saved page to Markdown. */

import type { Element } from 'domhandler';
import { documentOf } from '../../extract/document.js';
import { simplified } from './simplify.js';
import { escapeText, toMarkdown } from './syntax.js';
import { tidyBody } from './tidy.js';

export interface PageToConvert {
  readonly html: string;
  readonly url: string;
  readonly title: string;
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

/** A function of its own, so that the page's tree can be freed while its content is converted. */
function contentOf(page: PageToConvert): Element {
  const body = tidyBody(documentOf(page.html), page.url, page.keepAll ? undefined : (page.menus ?? []));
  return simplified(body, page.url);
}

export function markdownOf(page: PageToConvert): string {
  const markdown = toMarkdown(contentOf(page));
  const hasHeading = markdown.startsWith('#') || /^# /m.test(markdown.split('```')[0] ?? '');
  const heading = !hasHeading && page.title && `# ${escapeText(page.title)}`;
  return [heading, markdown].filter(Boolean).join('\n\n');
}
