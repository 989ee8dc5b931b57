/** Options that say what goes first. */
import type { Candidate, Link, Order } from '../../model.js';
import { hook, oneOf, option, parsed } from '../values.js';

const STRATEGIES = ['best-first', 'bfs', 'dfs'] as const;
export type Strategy = (typeof STRATEGIES)[number];

/** A link as the hooks see it. `score` is the built-in prediction, from 0 to 1. */
export interface FoundLink extends Candidate, Pick<Link, 'text' | 'context'> {
  readonly parent?: string;
}

export const orderOptions = {
  strategy: option(oneOf(STRATEGIES).default('best-first'), {
    flag: '--strategy <order>',
    help: 'the order of visits',
    choices: STRATEGIES,
    shown: 'best-first',
  }),
  compare: option(
    parsed<string | Order, string | Order>('a function, or the path of a module', (input) =>
      typeof input === 'string' || typeof input === 'function' ? (input as string | Order) : undefined,
    ).optional(),
    {
      flag: '--compare <file>',
      help: 'a module whose default export (a, b) => number orders URLs',
      local: true,
      resumable: true,
    },
  ),
  scoreLink: hook<(link: FoundLink) => number>('gives the score of a link; the higher goes first'),
  filterLink: hook<(link: FoundLink) => boolean>('returns false to discard a link'),
};
