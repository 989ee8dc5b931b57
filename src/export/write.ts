/** Sends an export to a stream, a file or a folder. */
import { createWriteStream, lstatSync, mkdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { dirname, relative } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGzip, gzipSync } from 'node:zlib';
import { CrawlError, causeOf, UsageError } from '../errors.js';
import { type Chunks, EXPORT_FORMATS, type ExportFormat, FORMATS } from './formats.js';
import type { Selection } from './selection.js';

/** One chunk at a time: a chunk may be a whole page. */
const streamOf = (chunks: Chunks): Readable => Readable.from(chunks, { highWaterMark: 1 });

/** Archive tools seek to a record, so each is a gzip member of its own. */
async function* eachCompressed(chunks: Chunks): AsyncGenerator<Uint8Array> {
  for await (const chunk of chunks) yield gzipSync(chunk);
}

async function writeFile(selection: Selection, format: ExportFormat, path: string): Promise<void> {
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory())
    throw new UsageError(`${path} is a folder; name a file for the ${format} export`);
  const inCrawl = relative(selection.store.db.dir, path);
  if (inCrawl.startsWith('crawl.sqlite'))
    throw new UsageError(`${path} is the crawl's own database; name another file`);
  mkdirSync(dirname(path), { recursive: true });
  // An earlier export stays until this one is whole. A pipe, a device or a link cannot be replaced that way.
  const partial = (lstatSync(path, { throwIfNoEntry: false })?.isFile() ?? true) ? `${path}.partial` : path;
  const chunks = await FORMATS[format].chunks(selection);
  try {
    const file = createWriteStream(partial);
    if (!path.endsWith('.gz')) await pipeline(streamOf(chunks), file);
    else if (format === 'warc') await pipeline(streamOf(eachCompressed(chunks)), file);
    else await pipeline(streamOf(chunks), createGzip(), file);
    if (partial !== path) renameSync(partial, path);
  } finally {
    if (partial !== path) rmSync(partial, { force: true });
  }
}

/** A stream is ended afterwards, unless it is standard output or standard error. */
export async function writeExport(
  selection: Selection,
  format: ExportFormat,
  to: string | NodeJS.WritableStream,
): Promise<void> {
  if (!EXPORT_FORMATS.includes(format))
    throw new UsageError(`there is no format "${format}"; choose from ${EXPORT_FORMATS.join(', ')}`);
  if (typeof to !== 'string') return pipeline(streamOf(await FORMATS[format].chunks(selection)), to);
  try {
    if (format !== 'markdown' || to.endsWith('.gz')) await writeFile(selection, format, to);
    else await (await import('./markdown.js')).writeMarkdownFolder(selection, to);
  } catch (error) {
    throw error instanceof Error && 'syscall' in error
      ? new CrawlError(`cannot write ${to}: ${causeOf(error)}`)
      : error;
  }
}
