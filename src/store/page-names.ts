/** What to call a page: its title without the site's name, or its heading on a site that gives most pages one title. */
import { LRUCache } from 'lru-cache';
import { cutsOf } from '../content/headline.js';
import { originOf } from '../urls/parameters.js';
import type { Database } from './database.js';

interface Row {
  readonly title: string;
  /** A JSON list. A file may have none. */
  readonly headings: string | null;
}

/** What most of a site's pages have: as their title, as their first heading, and at one end of their title. */
type Common = Record<'titles' | 'headings' | 'starts' | 'ends', Set<string>>;

const ROW = "SELECT title, details -> 'headings' AS headings FROM urls JOIN pages USING (id)";
const SAMPLED_PAGES = 40;

const headingsOf = ({ headings }: Row): string[] => JSON.parse(headings ?? '[]');

/** The texts that more than half of the lists hold, if that is more than one list. */
function commonTo(lists: readonly (readonly string[])[]): Set<string> {
  const counts = new Map<string, number>();
  for (const list of lists) for (const text of new Set(list)) counts.set(text, (counts.get(text) ?? 0) + 1);
  return new Set([...counts].flatMap(([text, count]) => (count > Math.max(1, lists.length / 2) ? text : [])));
}

export class PageNames {
  readonly #common = new LRUCache<string, Common>({ max: 100 });

  constructor(private readonly db: Database) {}

  /** Undefined for a URL that is not saved. `headline` is the title as the page alone shows it to be its own. */
  of(url: string, headline?: string): string | undefined {
    const row = this.db.sql<Row>(`${ROW} WHERE url = ?`).get(url);
    if (!row) return undefined;
    const common = this.#commonAt(originOf(url));
    if (row.title && !common.titles.has(row.title)) {
      const title = headline || row.title;
      const cuts = cutsOf(title);
      return (
        cuts.find(([, end]) => common.ends.has(end))?.[0] ||
        cuts.findLast(([start]) => common.starts.has(start))?.[1] ||
        title
      );
    }
    // The first heading of every page may be the site's name.
    return headingsOf(row).find((heading) => !common.headings.has(heading)) ?? row.title;
  }

  #commonAt(origin: string): Common {
    let common = this.#common.get(origin);
    if (!common) {
      const rows = this.db
        .sql<Row>(`${ROW} WHERE url >= :origin || '/' AND url < :origin || '0' AND isHtml LIMIT ${SAMPLED_PAGES}`)
        .all({ origin });
      const cuts = [...new Set(rows.map(({ title }) => title))].map(cutsOf);
      common = {
        titles: commonTo(rows.map(({ title }) => [title])),
        starts: commonTo(cuts.map((each) => each.map(([start]) => start))),
        ends: commonTo(cuts.map((each) => each.map(([, end]) => end))),
        headings: commonTo(rows.map((row) => headingsOf(row).slice(0, 1))),
      };
      this.#common.set(origin, common);
    }
    return common;
  }
}
