/** A page as an agent is given it, whether it comes from the web or from a crawl. */
import { unescape as unescapeUrl } from 'node:querystring';
import type { CallToolResult } from '@modelcontextprotocol/server';
import { z } from 'zod';
import type { CrawlOptions } from '../config/options.js';
import { parseOptions } from '../config/options.js';
import type { ReadPage } from '../config/read-page.js';
import { AUTO } from '../config/selectors.js';
import { rowsIn, suggestLists } from '../content/lists/suggest.js';
import type { Item } from '../model.js';
import { withoutNulls } from '../store/attempts.js';
import { inertJson, PAGING, type Paging, paged } from './answers.js';

const FORMATS = ['markdown', 'text', 'html', 'links', 'items'] as const;

export const READING = {
  format: z
    .enum(FORMATS)
    .default('markdown')
    .describe(
      'markdown is the main content; items are the rows of its list or table, a JSON line each; the others cover the whole page',
    ),
  content: z.array(z.string()).optional().describe('CSS selectors of the parts to keep'),
  drop: z.array(z.string()).optional().describe('CSS selectors of the parts to leave out'),
  item: z.string().optional().describe('for items: the CSS selector of a row; without it, the main list is found'),
  extract: z
    .record(z.string(), z.string())
    .optional()
    .describe('with item: the selector of each field, by name; end one with @attr for an attribute'),
  ...PAGING,
};

interface Wanted extends Paging, Pick<CrawlOptions, 'item' | 'extract'> {
  readonly format: (typeof FORMATS)[number];
}

/** The id that an address names after its `#`. A route names none. */
export const fragmentOf = (url: string): string | undefined =>
  unescapeUrl(/#(?![/!])(.+)/.exec(url)?.[1] ?? '') || undefined;

function itemsOf(
  { html = '', url, finalUrl = url, items }: ReadPage,
  given: Pick<Wanted, 'item' | 'extract'>,
): readonly Item[] {
  const { item = AUTO, extract } = parseOptions({ item: AUTO, ...withoutNulls<object>(given) });
  if (item !== AUTO) return rowsIn(html, finalUrl, { item, fields: extract });
  if (items?.length && !given.item && !given.extract) return items;
  const [best] = suggestLists(html, finalUrl);
  return best ? rowsIn(html, finalUrl, { item: best.item, fields: { ...best.extract, ...extract } }) : [];
}

export function pageAnswer(page: ReadPage, { format, item, extract, ...paging }: Wanted): CallToolResult {
  const { url, finalUrl = url, title, author, publishedAt, contentType, cutShort } = page;
  const lines = format === 'items' ? itemsOf(page, { item, extract }).map((row) => inertJson(row)) : page.links;
  const text =
    (format === 'links' || format === 'items' ? lines?.join('\n') : page[format]) ||
    `[It has no ${format}. Its type is ${contentType}.]`;
  const facts = [
    `URL: ${finalUrl}`,
    title && `Title: ${title.slice(0, 200)}`,
    author && `Author: ${author.slice(0, 200)}`,
    publishedAt && `Published: ${publishedAt}`,
    cutShort && `Cut short: ${cutShort}`,
  ];
  return { content: [...paged(text, paging), { type: 'text', text: facts.filter(Boolean).join('\n') }] };
}
