/** Reads what is known of the URLs that a page links to, all at once and in few columns. */
import type { Database } from './database.js';
import { SAVED_AT_FINAL_URL, type UrlRow } from './urls.js';

/** Enough of a URL to tell what one more link to it changes. */
export interface LinkTarget
  extends Pick<
    UrlRow,
    'id' | 'depth' | 'inlinks' | 'rank' | 'tunnel' | 'pagesWithNothingNew' | 'maySetAside' | 'reason' | 'linkFeatures'
  > {
  /** It has not been visited, and waits or may yet be let in. */
  readonly isOpen: 0 | 1;
  /** It came from a sitemap, and no page has been named as its parent. */
  readonly lacksParent: 0 | 1;
  /** It is filed under a URL that redirects to the linked one. */
  readonly isRedirected: 0 | 1;
}

const IS_OPEN = `visitOrder IS NULL AND via <> 'seed'
  AND (state = 'waiting' OR reason IN ('too-deep', 'off-topic', 'low-score', 'low-yield')
    OR (reason = 'trap' AND pagesWithNothingNew > 0) OR (reason = 'unsafe' AND via = 'action')
    OR (reason = 'duplicate' AND duplicateOf IS NULL))`;

/** One JSON text crosses from SQLite several times as fast as an object for each row. */
const TARGETS = `SELECT json_group_array(json_array(j.key, u.id, depth, inlinks, rank, tunnel, pagesWithNothingNew, reason,
    iif(visitOrder IS NULL, linkFeatures, NULL), ifnull(${IS_OPEN}, 0), via = 'sitemap' AND parentId IS NULL, u.url <> j.value,
    maySetAside))
  FROM json_each(?) j CROSS JOIN urls u ON u.id = ifnull(
    (SELECT id FROM urls WHERE finalUrl = j.value AND ${SAVED_AT_FINAL_URL}),
    (SELECT id FROM urls WHERE url = j.value))`;

/** For each URL, the page saved at it or else its own row, if either is known. */
export function linkTargetsIn(db: Database, urls: readonly string[]): (LinkTarget | undefined)[] {
  const rows = JSON.parse(db.sql<string>(TARGETS).pluck().get(JSON.stringify(urls)) ?? '[]');
  const targets = new Array<LinkTarget | undefined>(urls.length);
  for (const [at, id, depth, inlinks, rank, tunnel, pagesWithNothingNew, reason, linkFeatures, ...flags] of rows) {
    const [isOpen, lacksParent, isRedirected, maySetAside] = flags;
    targets[at] = {
      id,
      depth,
      inlinks,
      rank,
      tunnel,
      pagesWithNothingNew,
      maySetAside,
      reason,
      linkFeatures,
      isOpen,
      lacksParent,
      isRedirected,
    };
  }
  return targets;
}
