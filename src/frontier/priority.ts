/** The built-in orders, each as a number that the store can index. The lowest goes first. */
import type { Strategy } from '../config/groups/order.js';

export interface Ranking {
  readonly depth: number;
  readonly score: number;
  /** The visit order of the latest page that links here, and how far down its links this one is, from 0 to under 1. */
  readonly foundOn?: { readonly visitOrder: number; readonly position: number };
}

const SEEDS_FIRST = -1e12;
const AFTER_LINKED = 1e6;
/** A postponed URL's priority is one of these, less its score. Lists still go before what only a sitemap names. */
const POSTPONED = { 'after-content': AFTER_LINKED / 2, last: 1e9 };
export type LaterTurn = keyof typeof POSTPONED;

export const postponedPriority = (turn: LaterTurn, score: number): number => POSTPONED[turn] - score;

export function priorityOf(
  strategy: Strategy,
  { depth, score, foundOn }: Ranking,
  via: 'seed' | 'linked' | 'listed',
): number {
  // A URL known only from a sitemap must not push a linked page out of a small budget.
  if (via === 'listed') return AFTER_LINKED - score;
  if (strategy === 'bfs') return depth;
  if (strategy === 'dfs') return foundOn ? foundOn.position - foundOn.visitOrder : 0;
  return via === 'seed' ? SEEDS_FIRST : -score;
}
