/** Downloads. Each is written by `dowser export` in a process of its own, so that a long one holds nothing else up. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text as textOf } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { Hono } from 'hono';
import { oneOf, text } from '../../config/values.js';
import { CrawlError, UsageError } from '../../errors.js';
import { EXPORT_FORMATS, FORMATS } from '../../export/formats.js';
import { PAGE_KINDS } from '../../model.js';
import type { Folders } from '../../workspace/folders.js';
import { attachment } from './files.js';
import { queryOf, yesOrNo } from './input.js';

const COMMAND = fileURLToPath(new URL('../../cli/main.js', import.meta.url));

/** Rejects if the command fails before its first byte. A later failure breaks the stream, so it cannot pass for whole. */
async function outputOf(args: readonly string[], signal: AbortSignal): Promise<ReadableStream<Uint8Array>> {
  const child = spawn(process.execPath, [COMMAND, ...args], { stdio: ['ignore', 'pipe', 'pipe'], signal });
  const ended = Promise.all([once(child, 'exit'), textOf(child.stderr)]);
  ended.catch(() => {});
  const chunks: AsyncIterator<Uint8Array> = child.stdout[Symbol.asyncIterator]();
  const next = async (): Promise<Uint8Array | undefined> => {
    const { done, value } = await chunks.next();
    if (!done) return value;
    const [[code], said] = await ended;
    if (code !== 0)
      throw new CrawlError(`the export failed: ${said.trim().replace(/^dowser: /, '') || 'it was killed'}`);
    return undefined;
  };
  const first = await next();
  const give = (stream: ReadableStreamDefaultController<Uint8Array>, chunk?: Uint8Array): void =>
    chunk ? stream.enqueue(chunk) : stream.close();
  return new ReadableStream({
    start: (stream) => give(stream, first),
    pull: async (stream) => give(stream, await next()),
    cancel: () => void child.kill(),
  });
}

export function exportRoutes(folders: Folders): Hono {
  return new Hono().get('/:id/export', async (c) => {
    const id = c.req.param('id');
    const flag = yesOrNo().default(false);
    const kinds = oneOf(PAGE_KINDS).optional();
    const { format, kind, uniqueBy, ...flags } = queryOf(c, {
      format: oneOf(EXPORT_FORMATS),
      kind: kinds,
      uniqueBy: text().optional(),
      all: flag,
      items: flag,
    });
    if (flags.items && !['jsonl', 'json', 'csv'].includes(format))
      throw new UsageError('items: they come as jsonl, json or csv', { items: 'they come as jsonl, json or csv' });
    const { extension, mediaType } = FORMATS[format];
    const args = [
      'export',
      folders.dirOf(id),
      '--format',
      format,
      ...(kind ? ['--kind', kind] : []),
      ...(uniqueBy ? [`--unique-by=${uniqueBy}`] : []),
      ...Object.entries(flags).flatMap(([name, isSet]) => (isSet ? `--${name}` : [])),
    ];
    const file = `${id}${flags.items ? '-items' : ''}.${extension}`;
    const headers = { 'Content-Type': mediaType, 'Content-Disposition': attachment(file) };
    if (c.req.method === 'HEAD') return c.body(null, 200, headers);
    return c.body(await outputOf(args, c.req.raw.signal), 200, { ...headers, 'Transfer-Encoding': 'chunked' });
  });
}
