/** The routes that read what a crawl has found. */
import { Hono } from 'hono';
import type { Options } from '../../config/options.js';
import { count, oneOf, share, text } from '../../config/values.js';
import { UsageError } from '../../errors.js';
import { PAGE_KINDS, type PageRecord, STATES } from '../../model.js';
import { type Change, historyOf } from '../../query/changes.js';
import { type Explanation, explanationOf } from '../../query/explanation.js';
import { itemTableOf } from '../../query/item-table.js';
import { rowOf } from '../../query/lookup.js';
import type { FoundWords } from '../../query/search/snippet.js';
import { wordsFoundIn } from '../../query/search/snippet.js';
import { type LinkRow, Listing, SORTS } from '../../store/listing.js';
import { PageNames } from '../../store/page-names.js';
import { Recrawls, type Unchecked } from '../../store/recrawls.js';
import type { Store } from '../../store/store.js';
import type { UrlRow } from '../../store/urls.js';
import { NotFoundError } from '../../workspace/errors.js';
import type { Folders } from '../../workspace/folders.js';
import { siteMapOf } from '../site-map.js';
import { tableOf } from '../table.js';
import { atMost, queryOf, reason, yesOrNo } from './input.js';

export interface PageDetail {
  readonly record: Omit<PageRecord, 'html'>;
  readonly hasSnapshot: boolean;
  /** What the page was shown on. */
  readonly screen: Pick<Options, 'viewport' | 'colorScheme'>;
  readonly explanation: Explanation;
  readonly links: readonly LinkRow[];
  /** Its title without the site's name, or its heading where all pages have one title. */
  readonly name?: string;
  /** Where the words of `q` stand in the record's `text`. */
  readonly found?: FoundWords;
}

export interface ChangeList {
  /** The recrawl that found them, and when each that has concluded did so. */
  readonly recrawl?: number;
  readonly recrawls: readonly { readonly recrawl: number; readonly endedAt: string }[];
  readonly total: number;
  readonly changes: readonly Change[];
  /** The saved pages that the latest recrawl could not check, or has not yet. Only the first are listed. */
  readonly unchecked: readonly Unchecked[];
  readonly uncheckedTotal: number;
}

const MOST_UNCHECKED = 100;
const WINDOW = { offset: count(0).default(0), limit: atMost(500, 50) };

const TABLE_QUERY = {
  ...WINDOW,
  q: text().optional(),
  state: oneOf(STATES).optional(),
  reason: reason().optional(),
  kind: oneOf(PAGE_KINDS).optional(),
  urlContains: text().optional(),
  folder: text().optional(),
  minRelevance: share().optional(),
  hasScreenshot: yesOrNo().optional(),
  isSaved: yesOrNo().optional(),
  isCutShort: yesOrNo().optional(),
  sort: oneOf(SORTS).default('visit'),
};

function knownRow(store: Store, url: string): UrlRow {
  try {
    return store.urls.find(url) ?? rowOf(store, url);
  } catch (error) {
    throw error instanceof UsageError ? new NotFoundError(error.message) : error;
  }
}

function detailOf(store: Store, url: string, q?: string): PageDetail {
  const row = knownRow(store, url);
  const { html, ...record } = store.records.byId(row.id) as PageRecord;
  const links = new Listing(store.db).linksFrom(row.id);
  const { viewport, colorScheme = 'light' } = store.meta.get('options') as Options;
  const screen = { viewport, colorScheme };
  const [name, found] = [new PageNames(store.db).of(row.url), q ? wordsFoundIn(record.text ?? '', q) : undefined];
  return {
    record,
    name,
    found,
    hasSnapshot: html !== undefined,
    screen,
    explanation: explanationOf(store, row),
    links,
  };
}

function uncheckedOf({ db }: Store): Pick<ChangeList, 'unchecked' | 'uncheckedTotal'> {
  const all = new Recrawls(db).unchecked();
  const { total, pages } = all ? { total: all.length, pages: all } : new Listing(db).notSavedAgain(MOST_UNCHECKED);
  return { unchecked: pages.slice(0, MOST_UNCHECKED), uncheckedTotal: total };
}

/** Of the latest recrawl that has concluded, unless one is named. Only the changes in the window are given a diff. */
function changeListOf(store: Store, offset: number, limit: number, wanted?: number): ChangeList {
  const stored = new Recrawls(store.db);
  const recrawls = stored
    .all()
    .flatMap(({ id, endedAt }) => (endedAt ? { recrawl: id, endedAt: new Date(endedAt).toISOString() } : []));
  const recrawl = wanted ?? recrawls.at(-1)?.recrawl;
  if (wanted && !recrawls.some((each) => each.recrawl === wanted))
    throw new NotFoundError(`there is no finished recrawl ${wanted}; this crawl has ${recrawls.length}`);
  const ids = recrawl ? stored.changedIn(recrawl) : [];
  const history = ids.slice(offset, offset + limit).flatMap((id) => historyOf(store, id, recrawl));
  const changes = history.filter((change) => change.recrawl === recrawl);
  return { recrawl, recrawls, total: ids.length, changes, ...uncheckedOf(store) };
}

export function pageRoutes(folders: Folders): Hono {
  return new Hono()
    .get('/:id/pages', (c) => c.json(folders.read(c.req.param('id'), ({ db }) => tableOf(db, queryOf(c, TABLE_QUERY)))))
    .get('/:id/page', (c) => {
      const { url, q } = queryOf(c, { url: text(), q: text().optional() });
      return c.json(folders.read(c.req.param('id'), (store) => detailOf(store, url, q)));
    })
    .get('/:id/items', (c) => {
      const { uniqueBy, ...window } = queryOf(c, { ...WINDOW, uniqueBy: text().optional() });
      return c.json(
        folders.read(c.req.param('id'), (store) =>
          itemTableOf(store, { ...window, uniqueBy: uniqueBy ? [uniqueBy] : [] }),
        ),
      );
    })
    .get('/:id/map', (c) => {
      const { prefix } = queryOf(c, { prefix: text().default('') });
      return folders.read(c.req.param('id'), ({ db, urls }) => {
        const names = new PageNames(db);
        return c.json(
          siteMapOf(prefix, new Listing(db).savedUnder(prefix), (url) => names.of(urls.savedAt(url)?.url ?? url)),
        );
      });
    })
    .get('/:id/changes', (c) => {
      const { offset, limit, recrawl } = queryOf(c, { ...WINDOW, recrawl: count(1).optional() });
      return c.json(folders.read(c.req.param('id'), (store) => changeListOf(store, offset, limit, recrawl)));
    });
}
