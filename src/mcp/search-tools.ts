/** The tools that read what a crawl has saved. */
import type { CallToolResult, McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { STATES } from '../model.js';
import { itemTableOf } from '../query/item-table.js';
import { openCrawl, type StoredCrawl } from '../query/stored-crawl.js';
import { Listing } from '../store/listing.js';
import type { Folders } from '../workspace/folders.js';
import { answer, asJson } from './answers.js';
import { crawlId } from './crawl-tools.js';
import { fragmentOf, pageAnswer, READING } from './page-text.js';

const annotations = { readOnlyHint: true, openWorldHint: false };

const WINDOW = { limit: z.int().min(1).max(500).default(100), offset: z.int().min(0).default(0) };

export function addSearchTools(server: McpServer, folders: Folders): void {
  const answerFrom = (id: string, work: (crawl: StoredCrawl) => Promise<CallToolResult>): Promise<CallToolResult> =>
    answer(async () => {
      const crawl = openCrawl(folders.dirOf(id));
      return work(crawl).finally(() => crawl.close());
    });

  server.registerTool(
    'search',
    {
      description:
        "Search a crawl's pages by their words, best first. A hit holds every word, so use few. Read one with read_page.",
      inputSchema: z.strictObject({
        id: crawlId,
        query: z.string().describe('words, "a phrase" or a prefix*, in any language'),
        limit: z.int().min(1).max(100).default(10),
        offset: z.int().min(0).default(0).describe('how many of the best hits to pass over'),
      }),
      annotations,
    },
    ({ id, query, limit, offset }) =>
      answerFrom(id, async (crawl) => {
        const found = crawl.search(query, { limit: limit + 1, offset });
        const hits = found
          .slice(0, limit)
          .map(({ url, title, score, snippet }) => ({ url, title: title.slice(0, 200), score, snippet }));
        return asJson({ hits, nextOffset: found.length > limit ? offset + limit : undefined });
      }),
  );
  server.registerTool(
    'list_pages',
    {
      description:
        "List a crawl's saved pages in the order of their visits, or its URLs in another state, with the reason.",
      inputSchema: z.strictObject({
        id: crawlId,
        state: z.enum(STATES).optional().describe('default: the saved pages'),
        urlContains: z.string().optional(),
        ...WINDOW,
      }),
      annotations,
    },
    ({ id, state, urlContains, limit, offset }) =>
      answer(() =>
        folders.read(id, ({ db }) => {
          const [listing, filter] = [new Listing(db), { state, urlContains, isSaved: state ? undefined : true }];
          const total = listing.count(filter);
          const pages = listing
            .rows(filter, 'visit', offset, limit)
            .map(({ url, title, kind, relevance, reason, message }) => ({
              url,
              title: title?.slice(0, 200),
              kind,
              relevance,
              reason,
              message,
            }));
          return asJson({ total, pages, nextOffset: offset + limit < total ? offset + limit : undefined });
        }),
      ),
  );

  server.registerTool(
    'read_items',
    {
      description: 'Get the table of a crawl that was started with item, such as item "auto" with scope "listing".',
      inputSchema: z.strictObject({
        id: crawlId,
        uniqueBy: z.array(z.string()).optional().describe('keep only the first row for each value of these fields'),
        ...WINDOW,
      }),
      annotations,
    },
    ({ id, uniqueBy, limit, offset }) =>
      answer(() => {
        const { total, rows } = folders.read(id, (store) => itemTableOf(store, { offset, limit, uniqueBy }));
        return asJson({ total, items: rows, nextOffset: offset + limit < total ? offset + limit : undefined });
      }),
  );

  server.registerTool(
    'read_page',
    {
      description: 'Read a page that a crawl has saved, without loading it again.',
      inputSchema: z.strictObject({ id: crawlId, url: z.string().describe('as search gives it'), ...READING }),
      annotations,
    },
    ({ id, url, content, drop, ...wanted }) =>
      answerFrom(id, async (crawl) =>
        pageAnswer(await crawl.read(url, { content, drop, from: fragmentOf(url) }), wanted),
      ),
  );
}
