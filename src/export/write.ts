/** Sends an export to a stream, a file or a folder. */
import { statSync } from 'node:fs';
import { relative } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGzip, gzipSync } from 'node:zlib';
import { CrawlError, causeOf, UsageError } from '../errors.js';
import type { Store } from '../store/store.js';
import { EXPORT_FORMATS, type ExportFormat, FORMATS, type Output } from './formats.js';
import { itemColumns } from './items.js';
import { checkParts, type ExportOptions, FEWEST_CHUNK_TOKENS } from './options.js';
import { replaceByStream } from './replace-file.js';
import { Selection } from './selection.js';

/** One piece at a time: a piece may be a whole page. */
const streamOf = (output: Output): Readable => Readable.from(output, { highWaterMark: 1 });

/** Archive tools seek to a record, so each is a gzip member of its own. */
async function* eachCompressed(output: Output): AsyncGenerator<Uint8Array> {
  for await (const piece of output) yield gzipSync(piece);
}

async function writeFile(selection: Selection, format: ExportFormat, path: string): Promise<void> {
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory())
    throw new UsageError(`${path} is a folder; name a file for the ${format} export`);
  const inCrawl = relative(selection.store.db.dir, path);
  if (inCrawl.startsWith('crawl.sqlite'))
    throw new UsageError(`${path} is the crawl's own database; name another file`);
  const output = await FORMATS[format].output(selection);
  await replaceByStream(path, (file) => {
    if (!path.endsWith('.gz')) return pipeline(streamOf(output), file);
    return format === 'warc'
      ? pipeline(streamOf(eachCompressed(output)), file)
      : pipeline(streamOf(output), createGzip(), file);
  });
}

function checkOptions(format: ExportFormat, isFolder: boolean, options: ExportOptions): void {
  const { content, drop, chunkTokens, localLinks, items, unique, uniqueBy, responses, sinceRecrawl } = options;
  checkParts(options);
  const isJson = format === 'jsonl' || format === 'json';
  if (items && !isJson && format !== 'csv') throw new UsageError('--items needs --format jsonl, json or csv');
  if (responses && (items || !isJson)) throw new UsageError('--responses needs --format jsonl or json, and no --items');
  if (uniqueBy?.length && !items) throw new UsageError('--unique-by needs --items');
  if (sinceRecrawl !== undefined && (FORMATS[format].hasWholePages || format === 'llms-txt'))
    throw new UsageError(`--since-recrawl does not apply to ${format}, which is always written whole`);
  if (items && (content?.length || drop?.length)) throw new UsageError('--content and --drop do not apply to --items');
  if (unique && !items) throw new UsageError('--unique needs --items');
  if (FORMATS[format].hasWholePages && (content?.length || drop?.length))
    throw new UsageError(`--content and --drop do not apply to ${format}`);
  if (localLinks && (!isFolder || format === 'site'))
    throw new UsageError('--local-links needs markdown or llms-txt, and a folder as -o');
  if (chunkTokens === undefined) return;
  if (format !== 'chunks') throw new UsageError('--chunk-tokens needs --format chunks');
  if (!Number.isSafeInteger(chunkTokens) || chunkTokens < FEWEST_CHUNK_TOKENS)
    throw new UsageError(
      `--chunk-tokens: expected a whole number, ${FEWEST_CHUNK_TOKENS} or more, but got ${chunkTokens}`,
    );
}

function checkUniqueBy(names: readonly string[], columns: readonly string[]): void {
  const unknown = columns.length > 1 && names.find((name) => !columns.includes(name));
  if (unknown) throw new UsageError(`--unique-by: no item has a field "${unknown}"; they have ${columns.join(', ')}`);
}

/** Gives the number of records. A stream is ended afterwards, unless it is standard output or standard error. */
export async function writeExport(
  store: Store,
  format: ExportFormat,
  to: string | NodeJS.WritableStream,
  options: ExportOptions,
): Promise<number> {
  if (!EXPORT_FORMATS.includes(format))
    throw new UsageError(`there is no format "${format}"; choose from ${EXPORT_FORMATS.join(', ')}`);
  const { output, writeFolder } = FORMATS[format];
  const namesFile = format === 'site' ? /\.(gz|zip)$/i : /\.gz$/;
  const isFolder = typeof to === 'string' && !namesFile.test(to) && writeFolder !== undefined;
  checkOptions(format, isFolder, options);
  const selection = await Selection.of(store, options);
  if (options.uniqueBy?.length) checkUniqueBy(options.uniqueBy, itemColumns(selection));
  if (typeof to !== 'string') await pipeline(streamOf(await output(selection)), to);
  else {
    await (isFolder ? writeFolder(selection, to) : writeFile(selection, format, to)).catch((error: unknown) => {
      throw error instanceof Error && 'syscall' in error
        ? new CrawlError(`cannot write ${to}: ${causeOf(error)}`)
        : error;
    });
  }
  return selection.count;
}
