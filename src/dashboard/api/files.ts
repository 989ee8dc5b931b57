/** The routes that send a crawl's files. Whatever is in them came from a site, and is never shown with an origin. */
import { createReadStream, existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, join, relative, sep } from 'node:path';
import { Readable } from 'node:stream';
import { Hono } from 'hono';
import { text } from '../../config/values.js';
import { NotFoundError } from '../../workspace/errors.js';
import type { Folders } from '../../workspace/folders.js';
import { SNAPSHOT_POLICY, snapshotOf } from '../snapshot.js';
import { queryOf } from './input.js';

/** A file in one of the crawl's subfolders, after links are followed. The store and its lock are not among them. */
function fileIn(dir: string, path: string): string {
  const real = existsSync(join(dir, path)) ? realpathSync(join(dir, path)) : dir;
  const [first, ...rest] = relative(realpathSync(dir), real).split(sep);
  if (first !== '..' && !first?.includes(':') && rest.length && statSync(real).isFile()) return real;
  throw new NotFoundError(`this crawl has no file ${path}`);
}

export const attachment = (name: string): string =>
  `attachment; filename*=UTF-8''${encodeURIComponent(name).replace(/['()*]/g, '_')}`;

export function fileRoutes(folders: Folders): Hono {
  return new Hono()
    .get('/:id/files/:path{.+}', (c) => {
      const path = fileIn(folders.dirOf(c.req.param('id')), c.req.param('path'));
      const kind: Record<string, string> = path.endsWith('.png')
        ? { 'Content-Type': 'image/png' }
        : { 'Content-Type': 'application/octet-stream', 'Content-Disposition': attachment(basename(path)) };
      const headers = { ...kind, 'Content-Length': String(statSync(path).size) };
      if (c.req.method === 'HEAD') return c.body(null, 200, headers);
      return c.body(Readable.toWeb(createReadStream(path)) as ReadableStream, 200, headers);
    })
    .get('/:id/snapshot', (c) => {
      const id = c.req.param('id');
      const { url } = queryOf(c, { url: text() });
      const record = folders.read(id, ({ urls, records }) => records.withoutText(urls.find(url)?.id ?? 0));
      const dir = folders.dirOf(id);
      const read = (path: string): Buffer | undefined =>
        existsSync(join(dir, path)) ? readFileSync(fileIn(dir, path)) : undefined;
      const snapshot = record && snapshotOf(record, { read });
      if (!snapshot) throw new NotFoundError(`this crawl has no saved HTML for ${url}`);
      return c.html(snapshot, 200, { 'Content-Security-Policy': SNAPSHOT_POLICY });
    });
}
