/** One saved page or file as Markdown, without front matter. */
import { isMarkdown } from '../extract/file-type.js';
import type { PageRecord } from '../model.js';
import type { PageToConvert } from './markdown/convert.js';
import { convertPage, escapeMarkdown } from './markdown/convert.js';
import type { Selection } from './selection.js';

export interface MarkdownPage {
  readonly record: PageRecord;
  /** Where its redirects ended. */
  readonly url: string;
  /** Its title without the site's name, or its heading where the title is the whole site's. */
  readonly name: string;
  readonly author?: string;
  readonly publishedAt?: string;
  readonly markdown: string;
}

/** Control characters but the newline and the tab, and what is not a character. */
export const UNPRINTABLE = /[^\P{Cc}\n\t]|[\p{Cs}\ufffe\uffff]/gu;

export const hasText = ({ html, mainText }: PageRecord): boolean => Boolean(html || mainText);

/** The text of an office file has a line for each row of a table, with tabs between the cells. */
function tableOf(rows: string): string {
  const grid = rows
    .split('\n')
    .map((row) => row.split('\t').map((cell) => escapeMarkdown(cell).replaceAll('|', '\\|')));
  const width = grid.reduce((most, { length }) => Math.max(most, length), 0);
  const lines = grid.map((cells) => `| ${Array.from({ length: width }, (_, x) => cells[x] ?? '').join(' | ')} |`);
  return [lines[0], `|${' --- |'.repeat(width)}`, ...lines.slice(1)].join('\n');
}

function fileMarkdown({ mainText = '', contentType = '', headings }: PageRecord, url: string): string {
  if (isMarkdown(url, contentType)) return mainText;
  if (/^text\/|json|xml$|yaml/.test(contentType)) return escapeMarkdown(mainText);
  const headingLines = new Set(headings);
  const lines = mainText.split('\n');
  const blocks: string[] = [];
  for (let start = 0, end = 1; start < lines.length; start = end++) {
    const line = lines[start] ?? '';
    while (line.includes('\t') && lines[end]?.includes('\t')) end++;
    if (end > start + 1) blocks.push(tableOf(lines.slice(start, end).join('\n')));
    else if (line.trim()) blocks.push(`${headingLines.has(line) ? '## ' : ''}${escapeMarkdown(line)}`);
  }
  return blocks.join('\n\n');
}

export function markdownPageOf(
  record: PageRecord,
  { store, names, options, drop }: Selection,
  how: Pick<PageToConvert, 'from' | 'withNotes'> = {},
): MarkdownPage {
  const { html } = record;
  const url = record.finalUrl ?? record.url;
  const nameFor = (headline: string): string => names.of(record.url, headline) ?? headline;
  const menus = store.pages.menus.of(new URL(url).host);
  const keepAll = Boolean(options.content?.length);
  const { headline, markdown, ...about } =
    html === undefined
      ? { headline: nameFor(record.title ?? ''), markdown: fileMarkdown(record, url) }
      : convertPage({ html, url, nameFor, menus, drop, keepAll, ...how });
  return { ...about, record, url, name: headline, markdown: markdown.replace(UNPRINTABLE, '').trim() };
}

export function* markdownPages(selection: Selection): Generator<MarkdownPage> {
  for (const record of selection.records()) if (hasText(record)) yield markdownPageOf(record, selection);
}
