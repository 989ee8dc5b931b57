/** From a saved page to Markdown. */

import type { Element } from 'domhandler';
import { type LabelledPage, labelPage } from '../../content/label.js';
import { documentOf } from '../../extract/document.js';
import type { Counts } from '../../extract/outline.js';
import { simplified } from './simplify.js';
import { demoteHeadingsOfBoxes, noteStructure, startAt } from './structure.js';
import { escapeText, toMarkdown } from './syntax.js';
import { tidyBody } from './tidy.js';

type About = Pick<LabelledPage, 'headline' | 'author' | 'publishedAt'>;

export interface PageToConvert {
  readonly html: string;
  readonly url: string;
  /** What to call the page, given its own title. The site's other pages may show that to be the site's. */
  nameFor(headline: string): string;
  /** The lines of the site's unmarked menus. */
  readonly menus?: Iterable<string>;
  /** Selectors of the parts that are no content. */
  readonly drop?: readonly string[];
  /** Nothing is taken for a menu. */
  readonly keepAll?: boolean;
  /** The id of the element at which to begin. */
  readonly from?: string;
  /** The Markdown gets the notes of `structure.ts`, by which it is cut into chunks. */
  readonly withNotes?: boolean;
}

/** Plain text as Markdown that shows the same text, a paragraph a line. */
export const escapeMarkdown = (text: string): string =>
  text
    .split('\n')
    .flatMap((line) => escapeText(line.trim()) || [])
    .join('\n\n');

/** A function of its own, so that the page's tree can be freed while its content is converted. */
function read({ html, url, menus, drop, keepAll, from, withNotes }: PageToConvert): {
  content: Element;
  about: About;
} {
  const document = documentOf(html);
  const { regions, baseUrl, page, ...about } = labelPage(document, { url, menus, drop });
  const counts: Counts = (region) =>
    region === 'content' || (Boolean(keepAll) && region !== 'control' && region !== 'hidden');
  const body = tidyBody(document, baseUrl, regions, counts);
  if (from) startAt(body, from);
  demoteHeadingsOfBoxes(body);
  if (withNotes) noteStructure(body);
  return { content: simplified(body, url), about };
}

export function convertPage(page: PageToConvert): About & { readonly markdown: string } {
  const { content, about } = read(page);
  const markdown = toMarkdown(content);
  const headline = page.nameFor(about.headline);
  const hasHeading = markdown.startsWith('#') || /^# /m.test(markdown.split('```')[0] ?? '');
  const heading = !hasHeading && headline && `# ${escapeText(headline)}`;
  return {
    ...about,
    headline,
    markdown: [heading, markdown].filter(Boolean).join('\n\n'),
  };
}
