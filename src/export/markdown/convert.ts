/** From a saved page to Markdown. */
import { serialize } from 'parse5';
import { adapter } from 'parse5-htmlparser2-tree-adapter';
import { readHtml } from '../../extract/content.js';
import { parseHtml } from '../../extract/parse.js';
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
}

/** Plain text as Markdown that shows the same text, a paragraph a line. */
export const escapeMarkdown = (text: string): string =>
  text
    .split('\n')
    .flatMap((line) => escapeText(line.trim()) || [])
    .join('\n\n');

/** The lines that the page's frames and exploring added, which its HTML does not hold. */
function addedLines({ html, url, mainText }: PageToConvert): string[] {
  const own = new Set(readHtml({ html, url, encoding: 'utf-8' }).content.text.split('\n'));
  return mainText.split('\n').filter((line) => !own.has(line));
}

export function markdownOf(page: PageToConvert): string {
  const content = simplified(tidyBody(parseHtml(page.html), page.url, page.menus ?? []), page.url);
  const markdown = toMarkdown(serialize(content, { treeAdapter: adapter }));
  const hasHeading = markdown.startsWith('#') || /^# /m.test(markdown.split('```')[0] ?? '');
  const heading = !hasHeading && page.title && `# ${escapeText(page.title)}`;
  return [heading, markdown, escapeMarkdown(addedLines(page).join('\n'))].filter(Boolean).join('\n\n');
}
