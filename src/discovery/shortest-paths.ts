/** A better path to a page is also a better path to all that it links to. Call within a transaction. */
import type { LinkEvidence, UrlStates } from '../frontier/url-states.js';
import { parseLinkFeatures } from '../scoring/link-features.js';
import type { LinkScorer } from '../scoring/link-scorer.js';
import type { Store } from '../store/store.js';
import type { UrlRow } from '../store/urls.js';
import { missedThreshold, type Thresholds } from './thresholds.js';

const hasMissedThreshold = ({ visitOrder, reason }: UrlRow): boolean =>
  visitOrder === null && (reason === 'too-deep' || reason === 'off-topic' || reason === 'low-score');

export class ShortestPaths {
  constructor(
    private readonly store: Pick<Store, 'urls' | 'links'>,
    private readonly states: Pick<UrlStates, 'addEvidence'>,
    private readonly scorer: LinkScorer,
    private readonly thresholds: Thresholds,
  ) {}

  /** The URL is fewer links from a seed by way of `startParent`. */
  lowerDepth(startId: number, startParent: UrlRow): void {
    const { urls, links } = this.store;
    const { strategy, scoreLink } = this.scorer.rules;
    const queue = [{ id: startId, parent: startParent }];
    for (const { id, parent } of queue) {
      const known = urls.get(id);
      const depth = parent.depth + 1;
      if (known.depth <= depth) continue;
      const isUnvisited = hasMissedThreshold(known) || (known.visitOrder === null && known.state === 'waiting');
      const isScored = isUnvisited && strategy !== 'dfs' && !scoreLink;
      const graph = { ...known, depth, inlinks: known.inlinks || 1 };
      const row = this.#improve(known, {
        depth,
        parentId: parent.id,
        ...(isScored && this.scorer.score(graph, parseLinkFeatures(known.linkFeatures))),
        ...(isUnvisited && strategy === 'bfs' && { priority: depth }),
      });
      for (const child of links.childrenBeyond(id, 'depth', depth + 1)) queue.push({ id: child, parent: row });
    }
  }

  /** The URL lies behind only `startTunnel` off-topic pages. */
  lowerTunnel(startId: number, startTunnel: number): void {
    const { urls, links } = this.store;
    const queue = [{ id: startId, tunnel: startTunnel }];
    for (const { id, tunnel } of queue) {
      const known = urls.get(id);
      if (known.tunnel <= tunnel) continue;
      this.#improve(known, { tunnel });
      for (const child of links.childrenBeyond(id, 'tunnel', tunnel + 1)) queue.push({ id: child, tunnel: tunnel + 1 });
    }
  }

  #improve(known: UrlRow, evidence: LinkEvidence): UrlRow {
    const skipped = missedThreshold({ ...known, ...evidence }, this.thresholds);
    return this.states.addEvidence(known, evidence, hasMissedThreshold(known) ? { skipped } : undefined);
  }
}
