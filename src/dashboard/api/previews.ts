/** The routes on which a table is put together: one page is loaded, and selectors are then tried on what it gave. */

import { randomUUID } from 'node:crypto';
import { Hono } from 'hono';
import { LRUCache } from 'lru-cache';
import pLimit from 'p-limit';
import type { Options } from '../../config/options.js';
import { parseOptions } from '../../config/options.js';
import { fieldRules, selector } from '../../config/selectors.js';
import type { Suggestion } from '../../content/lists/suggest.js';
import { UsageError } from '../../errors.js';
import { Files } from '../../store/files.js';
import { NotFoundError } from '../../workspace/errors.js';
import { checkNewOptions } from '../../workspace/remote-options.js';
import { SNAPSHOT_POLICY, snapshotOf } from '../snapshot.js';
import { bodyOf, checked } from './input.js';

export interface Preview {
  readonly id: string;
  readonly url: string;
  /** Of the window that it was loaded in. */
  readonly width: number;
  readonly lists: readonly Suggestion[];
}

interface Loaded {
  readonly url: string;
  readonly html: string;
  readonly snapshot: string;
}

/** The dashboard's page must look into this snapshot, so it keeps its origin. It still runs and loads nothing. */
const POLICY = SNAPSHOT_POLICY.replace('sandbox', 'sandbox allow-same-origin');

async function load(options: Options): Promise<Loaded> {
  const { withOnePage } = await import('../../query/get.js');
  return withOnePage(options, {}, (record, { dir }) => {
    const { url, finalUrl = url, html, contentType } = record;
    const snapshot = snapshotOf(record, new Files(dir));
    if (html && snapshot) return { url: finalUrl, html, snapshot };
    throw new UsageError(`${url} is no web page: its type is ${contentType}`);
  });
}

export function previewRoutes(): Hono {
  const loaded = new LRUCache<string, Loaded>({ max: 10 });
  const inTurn = pLimit(1);
  const pageOf = (id: string): Loaded => {
    const page = loaded.get(id);
    if (page) return page;
    throw new NotFoundError('the dashboard no longer has this page; load it again');
  };
  return new Hono()
    .post('/', async (c) => {
      const { item, extract, rowExtract, ...given } = await bodyOf(c);
      checkNewOptions(given);
      const options = parseOptions({
        trackers: 'block',
        ...given,
        archive: given.render !== 'never',
        retries: 0,
        signal: c.req.raw.signal,
      });
      const page = await inTurn(() => load(options));
      const id = randomUUID();
      loaded.set(id, page);
      const { suggestLists } = await import('../../content/lists/suggest.js');
      const lists = suggestLists(page.html, page.url);
      return c.json({ id, url: page.url, width: options.viewport.width, lists } satisfies Preview, 201);
    })
    .get('/:id/snapshot', (c) => c.html(pageOf(c.req.param('id')).snapshot, 200, { 'Content-Security-Policy': POLICY }))
    .post('/:id/rows', async (c) => {
      const { html, url } = pageOf(c.req.param('id'));
      const { item, extract } = checked({ item: selector().optional(), extract: fieldRules() }, await bodyOf(c));
      const { rowsIn } = await import('../../content/lists/suggest.js');
      return c.json({ rows: rowsIn(html, url, { item, fields: extract }) });
    });
}
