/** The tools that start, follow and stop crawls. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { CallToolResult, McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { THE_SEEDS } from '../config/groups/focus.js';
import { openCrawl } from '../query/stored-crawl.js';
import type { Phase, Workspace } from '../workspace/workspace.js';
import { answer, asJson } from './answers.js';
import { RESUME_OPTIONS, START_OPTIONS } from './crawl-options.js';
import type { Crawls } from './crawls.js';
import { checkMayResume, checkUrl, type Permissions, reachOptionsOf } from './permissions.js';

export const crawlId = z.string().describe('from start_crawl or list_crawls');

const POLL_MS = 200;
const ACTIVE: readonly Phase[] = ['queued', 'running', 'pausing', 'stopping'];

async function statusAfter(
  workspace: Workspace,
  id: string,
  seconds: number,
  signal: AbortSignal,
): Promise<CallToolResult> {
  const deadline = Date.now() + seconds * 1000;
  while (Date.now() < deadline && ACTIVE.includes(workspace.summary(id).phase))
    await sleep(POLL_MS, undefined, { signal });
  const { pid, ...summary } = workspace.summary(id);
  const stored = openCrawl(workspace.folders.dirOf(id));
  try {
    return asJson({ ...summary, hasEnded: !ACTIVE.includes(summary.phase), reasons: stored.status().reasons });
  } finally {
    stored.close();
  }
}

export function addCrawlTools(server: McpServer, crawls: Crawls, permissions: Permissions): void {
  server.registerTool(
    'start_crawl',
    {
      description:
        'Start to crawl a site in the background, and get the id of the crawl. With a topic, the pages about it come first.',
      inputSchema: START_OPTIONS,
      annotations: { destructiveHint: false, openWorldHint: true },
    },
    (options) =>
      answer(async () => {
        const { seeds, like = [] } = options as { seeds: string[]; like?: string[] };
        await Promise.all(
          [...seeds, ...like.filter((url) => url !== THE_SEEDS)].map((url) => checkUrl(url, permissions)),
        );
        return asJson({ id: crawls.workspace.start(options, reachOptionsOf(permissions)) });
      }),
  );
  server.registerTool(
    'crawl_status',
    {
      description:
        "Get a crawl's phase, its URLs by state, and why any failed or were discarded. A crawl can be searched while it runs.",
      inputSchema: z.strictObject({
        id: crawlId,
        waitSeconds: z.number().min(0).max(50).default(0).describe('first wait up to this long for the crawl to end'),
      }),
      annotations: { readOnlyHint: true, openWorldHint: false },
    },
    ({ id, waitSeconds }, { mcpReq: { signal } }) =>
      answer(() => statusAfter(crawls.workspace, id, waitSeconds, signal)),
  );
  server.registerTool(
    'stop_crawl',
    {
      description: 'Stop a crawl. What it has saved can still be searched and read.',
      inputSchema: z.strictObject({ id: crawlId }),
      annotations: { destructiveHint: false, openWorldHint: false },
    },
    ({ id }, { mcpReq: { signal } }) =>
      answer(() => {
        crawls.workspace.stop(id);
        return statusAfter(crawls.workspace, id, 20, signal);
      }),
  );
  server.registerTool(
    'resume_crawl',
    {
      description: 'Go on with a crawl that was stopped, or give a higher maxPages to one that has spent its budget.',
      inputSchema: z.strictObject({ id: crawlId, ...RESUME_OPTIONS }),
      annotations: { destructiveHint: false, openWorldHint: true },
    },
    ({ id, ...changes }, { mcpReq: { signal } }) =>
      answer(() => {
        checkMayResume(crawls.workspace.settings(id), permissions);
        crawls.workspace.resume(id, changes);
        return statusAfter(crawls.workspace, id, 0, signal);
      }),
  );

  server.registerTool(
    'list_crawls',
    {
      description: 'List the stored crawls, newest first.',
      inputSchema: z.strictObject({ limit: z.int().min(1).max(200).default(20), offset: z.int().min(0).default(0) }),
      annotations: { readOnlyHint: true, openWorldHint: false },
    },
    ({ limit, offset }) =>
      answer(() => {
        const all = crawls.workspace.list();
        const shown = all.slice(offset, offset + limit);
        return asJson({
          total: all.length,
          crawls: shown.map(({ id, seeds, topic, phase, createdAt, states }) => ({
            id,
            seeds,
            topic,
            phase,
            createdAt,
            pages: states.done,
          })),
        });
      }),
  );
}
