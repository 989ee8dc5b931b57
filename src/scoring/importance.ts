/** How much a URL is likely to matter when no topic is given. */

export interface GraphFeatures {
  readonly url: string;
  readonly depth: number;
  readonly inlinks: number;
  /** The sum of what the pages that link here have passed on. A seed has 1. */
  readonly rank: number;
}

/** A score from 0 to 1 is the sum of its parts. */
export type ScoreParts = Readonly<Record<string, number>>;

/** The relevance from which a page counts towards the harvest rate, unless `--min-relevance` names another. */
export const onTopicFrom = (minRelevance?: number): number => minRelevance || 0.15;

const DAMPING = 0.85;
/** Keeps a page far from the seeds from passing on nothing at all. */
const LEAST_RANK = 0.02;
const NOT_A_PAGE =
  /\.(zip|gz|tgz|bz2|xz|7z|rar|exe|dmg|iso|apk|mp[34]|mov|avi|webm|png|jpe?g|gif|webp|svg|ico|css|js)$/i;

/** What a page passes to each of its links. */
export const rankShare = (rank: number, links: number): number =>
  (DAMPING * Math.max(Math.min(rank, 1), LEAST_RANK)) / links;

/** Short, plain addresses tend to be a site's main pages. */
function shapeOf(href: string): number {
  const { pathname, search, hash } = new URL(href);
  const segments = (pathname + hash).split('/').filter(Boolean).length;
  const parameters = search ? search.split('&').length : 0;
  return (NOT_A_PAGE.test(pathname) ? 0.1 : 1) / (1 + 0.15 * segments + 0.5 * parameters);
}

export function importanceOf({ url, depth, inlinks, rank }: GraphFeatures): ScoreParts {
  return {
    inlinks: (0.3 * inlinks) / (inlinks + 3),
    rank: (0.2 * rank) / (rank + 0.1),
    shape: 0.2 * shapeOf(url),
    depth: 0.3 / (1 + depth / 2),
  };
}

export const sumOf = (parts: ScoreParts): number => Object.values(parts).reduce((sum, part) => sum + part, 0);
