/** The tools that load one page. */
import type { McpServer } from '@modelcontextprotocol/server';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import type { ReadPage } from '../config/read-page.js';
import type { PageReader } from '../query/page-reader.js';
import { answer, inertJson, PAGING, paged } from './answers.js';
import { fragmentOf, pageAnswer, READING } from './page-text.js';
import { checkUrl, type Permissions } from './permissions.js';

const url = z.string().describe('an http or https URL');
const annotations = { readOnlyHint: true, openWorldHint: true };
/** The later parts of a long answer come from the same load as the first. */
const RECENT = { max: 5, ttl: 30 * 60_000 };

export function addPageTools(server: McpServer, reader: PageReader, permissions: Permissions): void {
  const recentPages = new LRUCache<string, ReadPage>(RECENT);
  server.registerTool(
    'get_page',
    {
      description:
        'Read a web page, PDF or office file as Markdown. Scripts are run, and tabs, folds and "load more" buttons are opened. With a #fragment, the Markdown begins there. The format items gives its list or table as rows.',
      inputSchema: z.strictObject({ url, ...READING }),
      annotations,
    },
    ({ url, content, drop, ...wanted }, { mcpReq: { signal } }) =>
      answer(async () => {
        const key = JSON.stringify([url, content, drop]);
        const known = wanted.offset ? recentPages.get(key) : undefined;
        const page =
          known ??
          (await reader.get(await checkUrl(url, permissions), { content, drop, from: fragmentOf(url) }, signal));
        recentPages.set(key, page);
        return pageAnswer(page, wanted);
      }),
  );

  const recentReports = new LRUCache<string, string>(RECENT);
  server.registerTool(
    'debug_page',
    {
      description:
        'Load a page, and get a screenshot with its status, script errors, console messages and failed requests.',
      inputSchema: z.strictObject({ url, ...PAGING }),
      annotations,
    },
    ({ url, ...paging }, { mcpReq: { signal } }) =>
      answer(async () => {
        const known = paging.offset ? recentReports.get(url) : undefined;
        if (known) return { content: paged(known, paging) };
        const { screenshot, ...findings } = await reader.debug(await checkUrl(url, permissions), signal);
        const report = inertJson(findings, 1);
        recentReports.set(url, report);
        const data = screenshot && Buffer.from(screenshot).toString('base64');
        return {
          content: [
            ...paged(report, paging),
            ...(data ? [{ type: 'image', mimeType: 'image/png', data } as const] : []),
          ],
        };
      }),
  );
}
