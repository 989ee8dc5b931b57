/** The tools that read what a crawl has saved. */
import type { CallToolResult, McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { openCrawl, type StoredCrawl } from '../query/stored-crawl.js';
import type { Folders } from '../workspace/folders.js';
import { answer, asJson } from './answers.js';
import { crawlId } from './crawl-tools.js';
import { pageAnswer, READING } from './page-text.js';

const annotations = { readOnlyHint: true, openWorldHint: false };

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
    'read_page',
    {
      description: 'Read a page that a crawl has saved, without loading it again.',
      inputSchema: z.strictObject({ id: crawlId, url: z.string().describe('as search gives it'), ...READING }),
      annotations,
    },
    ({ id, url, content, drop, ...wanted }) =>
      answerFrom(id, async (crawl) => pageAnswer(await crawl.read(url, { content, drop }), wanted)),
  );
}
