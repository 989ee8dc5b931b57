/** The headings and links of a Markdown file. */
import MarkdownIt from 'markdown-it';
import { TooLargeError } from '../../limits.js';
import { documentOf } from '../document.js';
import { linksOf } from '../links.js';
import { outline } from '../outline.js';
import type { DocumentLimits, DocumentPart } from './job.js';

const parser = new MarkdownIt({ html: true, linkify: true });
// "setup.py" is no address.
parser.linkify.set({ fuzzyLink: false });

const FRONT_MATTER = /^---\r?\n.*?\n---\r?\n/s;

export function readMarkdown(text: string, url: string, { characters }: DocumentLimits): DocumentPart {
  try {
    const html = parser.render(text.slice(0, characters).replace(FRONT_MATTER, ''));
    const page = outline(documentOf(html).children);
    const headings = page.lines.flatMap((line) => (line.level ? line.text : []));
    const links = linksOf(page, { url, encoding: 'utf-8' }, url);
    const cutShort =
      text.length > characters ? `only the links in the first ${characters} characters were read` : undefined;
    return { headings, links: links.map(({ url: href, text }) => ({ href, text })), cutShort };
  } catch (error) {
    if (error instanceof TooLargeError) return { cutShort: `its links were not read: ${error.message}` };
    throw error;
  }
}
