/** A page as an agent is given it, whether it comes from the web or from a crawl. */
import type { CallToolResult } from '@modelcontextprotocol/server';
import { z } from 'zod';
import type { ReadPage } from '../config/read-page.js';
import { inertJson, PAGING, type Paging, paged } from './answers.js';

const FORMATS = ['markdown', 'text', 'html', 'links', 'items'] as const;

export const READING = {
  format: z
    .enum(FORMATS)
    .default('markdown')
    .describe(
      'markdown is the main content; items are the rows that a crawl with item found, a JSON line each; the others cover the whole page',
    ),
  content: z.array(z.string()).optional().describe('CSS selectors of the parts to keep'),
  drop: z.array(z.string()).optional().describe('CSS selectors of the parts to leave out'),
  ...PAGING,
};

export function pageAnswer(
  page: ReadPage,
  { format, ...paging }: Paging & { format: (typeof FORMATS)[number] },
): CallToolResult {
  const { url, finalUrl = url, title, author, publishedAt, contentType, cutShort } = page;
  const lists = { links: page.links, items: page.items?.map((item) => inertJson(item)) };
  const text =
    (format === 'links' || format === 'items' ? lists[format]?.join('\n') : page[format]) ||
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
