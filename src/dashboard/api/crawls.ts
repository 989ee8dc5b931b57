/** The routes that start, steer and watch crawls. */

import { type Context, Hono } from 'hono';
import { minDelayMs } from '../../config/groups/pace.js';
import { duration, text } from '../../config/values.js';
import { type Status, statusOf } from '../../crawl/status.js';
import { Overview } from '../../store/overview.js';
import { Recrawls } from '../../store/recrawls.js';
import type { CrawlSummary, Workspace } from '../../workspace/workspace.js';
import { harvestOf } from '../harvest.js';
import { logTail } from '../log-tail.js';
import { atMost, bodyOf, checked, queryOf, reason } from './input.js';

export interface CrawlList {
  readonly crawls: readonly CrawlSummary[];
  readonly maxRunning: number;
}

export interface CrawlDetail
  extends CrawlSummary,
    Pick<Status, 'reasons' | 'omissions' | 'ways' | 'hosts' | 'workers' | 'unmatched' | 'setAside'> {
  /** How many recrawls have concluded. */
  readonly recrawls: number;
}

export function crawlRoutes(workspace: Workspace): Hono {
  const { folders } = workspace;
  const detailOf = (id: string): CrawlDetail => {
    const summary = workspace.summary(id);
    return folders.read(id, (store) => {
      const { reasons, omissions, ways, hosts, workers, unmatched, setAside } = statusOf(store, false);
      const { delay = 0 } = new Overview(store.db).options();
      const paced = hosts.map((host) => ({ ...host, delayMs: Math.max(minDelayMs(delay), host.delayMs ?? 0) }));
      const recrawls = new Recrawls(store.db).all().filter(({ endedAt }) => endedAt).length;
      return { ...summary, reasons, omissions, ways, hosts: paced, workers, unmatched, setAside, recrawls };
    });
  };
  const action =
    (act: (id: string, body: Record<string, unknown>) => void) =>
    async (c: Context): Promise<Response> => {
      const id = c.req.param('id') ?? '';
      act(id, await bodyOf(c));
      return c.json(workspace.summary(id), 202);
    };
  const plainAction = (name: 'pause' | 'stop' | 'recrawl'): ReturnType<typeof action> =>
    action((id, body) => {
      checked({}, body);
      workspace[name](id);
    });
  const failureChoice = { url: text().optional(), reason: reason().optional() };

  return new Hono()
    .get('/', (c) => c.json({ crawls: workspace.list(), maxRunning: workspace.maxRunning } satisfies CrawlList))
    .post('/', async (c) => {
      const id = workspace.start(await bodyOf(c));
      return c.json(workspace.summary(id), 201, { Location: `/api/crawls/${encodeURIComponent(id)}` });
    })
    .get('/:id', (c) => c.json(detailOf(c.req.param('id'))))
    .delete('/:id', async (c) => {
      await workspace.delete(c.req.param('id'));
      return c.json({});
    })
    .post('/:id/pause', plainAction('pause'))
    .post('/:id/stop', plainAction('stop'))
    .post('/:id/recrawl', plainAction('recrawl'))
    .post(
      '/:id/resume',
      action((id, changes) => workspace.resume(id, changes)),
    )
    .post(
      '/:id/retry',
      action((id, body) => workspace.retry(id, checked(failureChoice, body))),
    )
    .post(
      '/:id/repeat',
      action((id, body) => workspace.repeat(id, checked({ every: duration(1000).optional() }, body).every)),
    )
    .post(
      '/:id/sign-in',
      action((id, body) => workspace.correctSignIn(id, checked({ signIn: text(), credentials: text() }, body))),
    )
    .get('/:id/options', (c) => c.json(workspace.settings(c.req.param('id'))))
    .get('/:id/harvest', (c) => c.json({ points: folders.read(c.req.param('id'), harvestOf) }))
    .get('/:id/frontier', (c) => {
      const { limit } = queryOf(c, { limit: atMost(500, 10) });
      return c.json({ urls: folders.read(c.req.param('id'), ({ db }) => new Overview(db).frontier(limit)) });
    })
    .get('/:id/log', (c) => {
      const { limit } = queryOf(c, { limit: atMost(500, 100) });
      return c.json({ lines: logTail(folders.dirOf(c.req.param('id')), limit) });
    });
}
