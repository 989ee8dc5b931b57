/** Finds the listings that `--include` has left out, although they are likely to lead to more of what it wants. */
import type { Options } from '../config/options.js';
import { turnsListing } from '../extract/pagers.js';
import type { Notice } from '../model.js';
import type { Store } from '../store/store.js';

const MAX_NAMED = 100;
const EXCLUDED = `SELECT target.url, links.text, ifnull(page.finalUrl, page.url) AS pageUrl, page.id
  FROM urls target JOIN urls page ON page.id = target.parentId JOIN links ON fromId = page.id AND toId = target.id
  WHERE target.reason = 'excluded' AND target.message LIKE 'it matches no --include%' ORDER BY target.inlinks DESC, target.id`;
const LEADS_TO_PAGES = `SELECT count(*) > 1 FROM links JOIN urls ON id = toId WHERE fromId = ? AND state = 'done' AND via <> 'seed'`;

/** They are the further pages of a listing that has led to saved pages. */
export function excludedListingsIn({ db }: Store, { include }: Options): Notice[] {
  if (!include.length) return [];
  const excluded = db.sql<{ url: string; text: string; pageUrl: string; id: number }>(EXCLUDED).all();
  return excluded
    .filter((link) => turnsListing(link, link.pageUrl) && db.sql<number>(LEADS_TO_PAGES).pluck().get(link.id))
    .slice(0, MAX_NAMED)
    .map(({ url, pageUrl }) => ({ url, message: `it is a further page of ${pageUrl}` }));
}
