/** A site's saved pages as a tree of URL folders, opened as far as there is room to show. Pure. */

export interface MapNode {
  /** A folder's prefix, which ends in a slash, or a page's URL. */
  readonly url: string;
  /** `rest` stands for the entries of a folder that are too many to show. */
  readonly kind: 'folder' | 'page' | 'rest';
  readonly pages: number;
  /** The mean over its pages. */
  readonly relevance?: number;
  readonly title?: string;
  readonly children?: readonly MapNode[];
}

type Page = readonly [url: string, relevance: number | null];

/** The tiles that a map has room for. A folder has its share of them, and is opened if that is enough to look at. */
const TILES = { inAll: 240, toOpen: 6 };
const DEEPEST = 4;

function meanRelevance(pages: readonly Page[]): number | undefined {
  const known = pages.flatMap(([, relevance]) => relevance ?? []);
  return known.length ? known.reduce((sum, each) => sum + each, 0) / known.length : undefined;
}

/** The next folder of `url` below `prefix`, or `url` itself. A slash within a query makes no folder. */
function entryOf(url: string, prefix: string): string {
  const from = Math.max(prefix.length, url.indexOf('//') + 2);
  const [step] = /^[^/?]*\//.exec(url.slice(from)) ?? [];
  return step ? url.slice(0, from + step.length) : url;
}

function entriesOf(prefix: string, pages: readonly Page[]): Map<string, Page[]> {
  const entries = new Map<string, Page[]>();
  for (const page of pages) {
    const key = entryOf(page[0], prefix);
    const known = entries.get(key);
    if (known) known.push(page);
    else entries.set(key, [page]);
  }
  return entries;
}

function folderOf(
  url: string,
  pages: readonly Page[],
  { level, room }: { level: number; room: number },
  titleOf: (url: string) => string | undefined,
): MapNode {
  const folder = { url, kind: 'folder', pages: pages.length, relevance: meanRelevance(pages) } as const;
  if (level === DEEPEST || room < TILES.toOpen) return folder;
  const entries = [...entriesOf(url, pages)].map(([key, held]) => ({ key, held, relevance: meanRelevance(held) }));
  const [only] = entries;
  if (only && entries.length === 1 && only.key !== url && pages.length > 1)
    return folderOf(only.key, pages, { level, room }, titleOf);
  entries.sort((a, b) => b.held.length - a.held.length || (b.relevance ?? 0) - (a.relevance ?? 0));
  const children = entries.slice(0, room).map(({ key, held, relevance }): MapNode => {
    const page = held.length === 1 ? held[0]?.[0] : undefined;
    return page
      ? { url: page, kind: 'page', pages: 1, relevance, title: titleOf(page) }
      : folderOf(key, held, { level: level + 1, room: Math.ceil((room * held.length) / pages.length) }, titleOf);
  });
  const rest = entries.slice(room).flatMap(({ held }) => held);
  if (rest.length) children.push({ url, kind: 'rest', pages: rest.length, relevance: meanRelevance(rest) });
  return { ...folder, children };
}

/** A folder that holds nothing but another folder is passed through. */
export const siteMapOf = (
  prefix: string,
  pages: readonly Page[],
  titleOf: (url: string) => string | undefined,
): MapNode => folderOf(prefix, pages, { level: 0, room: TILES.inAll }, titleOf);
