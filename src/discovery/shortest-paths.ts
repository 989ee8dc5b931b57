/** A better path to a page is also a better path to all that it links to. */

import { cluesIn } from '../scoring/scorer.js';
import type { UrlChange, UrlRow } from '../store/urls.js';
import type { DiscoveryParts, DiscoveryRules } from './discovery.js';
import { shortfallOf, stateFor } from './thresholds.js';

const isHeldBack = ({ visitOrder, reason }: UrlRow): boolean =>
  visitOrder === null && (reason === 'too-deep' || reason === 'off-topic' || reason === 'low-score');

/** Call within a transaction. */
export class Paths {
  constructor(
    private readonly parts: Pick<DiscoveryParts, 'store' | 'frontier' | 'scorer'>,
    private readonly rules: DiscoveryRules,
  ) {}

  /** The URL is fewer links from a seed by way of `startParent`. */
  shorten(startId: number, startParent: UrlRow): void {
    const { store, scorer } = this.parts;
    const { strategy, scoreLink } = this.rules;
    const queue = [{ id: startId, parent: startParent }];
    for (const { id, parent } of queue) {
      const known = store.urls.get(id);
      const depth = parent.depth + 1;
      if (known.depth <= depth) continue;
      const isUnvisited = isHeldBack(known) || (known.visitOrder === null && known.state === 'waiting');
      const isScored = isUnvisited && strategy !== 'dfs' && !scoreLink;
      const row = this.#change(known, {
        depth,
        parentId: parent.id,
        ...(isScored && scorer.place({ ...known, depth, inlinks: known.inlinks || 1 }, cluesIn(known.clues), {})),
        ...(isUnvisited && strategy === 'bfs' && { priority: depth }),
      });
      for (const child of store.urls.childrenDeeperThan(id, depth + 1)) queue.push({ id: child.id, parent: row });
    }
  }

  /** The URL lies behind only `startTunnel` off-topic pages. */
  surface(startId: number, startTunnel: number): void {
    const { urls, leads } = this.parts.store;
    const queue = [{ id: startId, tunnel: startTunnel }];
    for (const { id, tunnel } of queue) {
      const known = urls.get(id);
      if (known.tunnel <= tunnel) continue;
      this.#change(known, { tunnel });
      for (const child of leads.childrenBeyond(id, tunnel + 1)) queue.push({ id: child, tunnel: tunnel + 1 });
    }
  }

  #change(known: UrlRow, change: UrlChange): UrlRow {
    const state = isHeldBack(known) && stateFor(shortfallOf({ ...known, ...change }, this.rules));
    const row = this.parts.store.urls.change(known, { ...change, ...state });
    this.parts.frontier.noteChanged(row);
    return row;
  }
}
