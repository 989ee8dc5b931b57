/** Brings into the frontier the URLs that a page's handler has enqueued. */
import type { UrlStates } from '../frontier/url-states.js';
import type { Enqueued } from '../model.js';
import { NO_DATA, type UrlRow, type Urls } from '../store/urls.js';
import type { PlanningParts } from './link-planner.js';
import { type Thresholds, tooDeep } from './thresholds.js';

export interface EnqueueParts extends PlanningParts {
  readonly store: { readonly urls: Urls };
  readonly states: UrlStates;
}

/**
 * The user has asked for these by name, so no score and no `filterLink` can refuse them. A URL keeps the first data that
 * it is given, and one that was visited without it is visited again. The URLs must be normalised.
 */
export function addEnqueued(
  parent: UrlRow,
  enqueued: readonly Enqueued[],
  { store: { urls }, states, admission, scorer }: EnqueueParts,
  { depth: deepest = Number.POSITIVE_INFINITY }: Pick<Thresholds, 'depth'>,
): void {
  for (const [index, { url, data }] of enqueued.entries()) {
    const known = urls.savedAt(url) ?? urls.find(url);
    if (known?.id === parent.id || (known?.data && (known.data !== NO_DATA || data === NO_DATA))) continue;
    const depth = Math.min(parent.depth + 1, known?.depth ?? Number.POSITIVE_INFINITY);
    const skipped = admission.refuse(url) ?? (depth > deepest ? tooDeep(deepest) : undefined);
    if (!known) {
      const graph = { url, depth, inlinks: 1, rank: 0 };
      const foundOn = { visitOrder: parent.visitOrder ?? 0, position: index / enqueued.length };
      const score = scorer.score(graph, undefined, { foundOn, parent: parent.url });
      states.setData(states.enqueue({ via: 'action', parentId: parent.id, ...graph, ...score, skipped }), data);
      continue;
    }
    const row = states.setData(known, data);
    const hasEnded = row.state === 'done' || row.state === 'discarded';
    if (!skipped && hasEnded && (row.visitOrder === null || data !== NO_DATA)) states.requeue(row, { fullLoad: 1 });
  }
}
