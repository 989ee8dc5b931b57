/** The route that lists what is wrong across a site. */
import { Hono } from 'hono';
import { count, oneOf } from '../../config/values.js';
import { PROBLEM_KINDS, type Problem, type ProblemKind } from '../../query/problems/problem.js';
import type { ProblemReport } from '../../query/problems/report.js';
import { openCrawl } from '../../query/stored-crawl.js';
import type { Folders } from '../../workspace/folders.js';
import { atMost, queryOf } from './input.js';

export interface ProblemList extends Pick<ProblemReport, 'notLookedAt'> {
  /** Of the kind that was asked for. */
  readonly total: number;
  readonly kinds: Partial<Record<ProblemKind, number>>;
  /** Only the first pages of each are listed. */
  readonly problems: readonly (Problem & { readonly pageCount: number })[];
}

const MOST_PAGES = 100;
const QUERY = { kind: oneOf(PROBLEM_KINDS).optional(), offset: count(0).default(0), limit: atMost(500, 50) };

export function problemRoutes(folders: Folders): Hono {
  /** A report reads every page, so the latest is kept until its crawl runs on. */
  let latest: { readonly key: string; readonly report: Promise<ProblemReport> } | undefined;

  function reportOf(id: string): Promise<ProblemReport> {
    const key = folders.read(id, ({ meta }) => JSON.stringify([id, meta.get('createdAt'), meta.get('elapsedMs')]));
    if (latest?.key === key) return latest.report;
    const crawl = openCrawl(folders.dirOf(id));
    const report = crawl.problems().finally(() => crawl.close());
    report.catch(() => (latest = undefined));
    latest = { key, report };
    return report;
  }

  return new Hono().get('/:id/problems', async (c) => {
    const { kind, offset, limit } = queryOf(c, QUERY);
    const { problems: all, notLookedAt } = await reportOf(c.req.param('id'));
    const kinds: ProblemList['kinds'] = {};
    for (const each of all) kinds[each.kind] = (kinds[each.kind] ?? 0) + 1;
    const chosen = all.filter((each) => !kind || each.kind === kind);
    const problems = chosen
      .slice(offset, offset + limit)
      .map((each) => ({ ...each, pages: each.pages.slice(0, MOST_PAGES), pageCount: each.pages.length }));
    return c.json({ total: chosen.length, kinds, problems, notLookedAt } satisfies ProblemList);
  });
}
