/** WACZ 1.1.1: a ZIP file of a WARC, its index and a list of its pages, which replay tools open directly. */
import { createHash } from 'node:crypto';
import { basename } from 'node:path';
import { Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import { getSurt, postToGetUrl } from 'warcio/utils';
import { ZipFile } from 'yazl';
import { mediaType } from '../extract/parse.js';
import type { Exchange } from '../store/exchanges.js';
import { ScratchSet } from '../store/scratch.js';
import { VERSION } from '../version.js';
import { archiveEntries } from './archive/entries.js';
import { digestOf } from './archive/record.js';
import { jsonLine } from './jsonl.js';
import type { Selection } from './selection.js';

const WARC_NAME = 'data.warc.gz';
/** As much of a POST's body as replay tools put in the key that they look up. */
const KEY_BODY_CHARS = 4096;

interface Resource {
  readonly name: string;
  readonly path: string;
  readonly hash: string;
  readonly bytes: number;
}

function indexLine({ url, at, method, sent, status, headers, body }: Exchange, offset: number, length: number): string {
  const contentType = new Map([['content-type', sent?.contentType ?? '']]);
  const request = { url, method, headers: contentType, postData: sent?.text, requestBody: undefined };
  const posted = postToGetUrl(request, KEY_BODY_CHARS) && { method, requestBody: request.requestBody };
  const time = new Date(at).toISOString().replace(/\D/g, '').slice(0, 14);
  const mime = mediaType(headers['content-type'])?.essence;
  const place = { offset: String(offset), length: String(length), filename: WARC_NAME };
  const fields = { url, mime, status: String(status), digest: digestOf(body), ...place, ...posted };
  return `${getSurt(request.url).replaceAll(' ', '%20')} ${time} ${jsonLine(fields)}`;
}

function* compressedWarc(selection: Selection, index: ScratchSet): Generator<Uint8Array> {
  let offset = 0;
  for (const { bytes, answer } of archiveEntries(selection, true)) {
    const member = gzipSync(bytes);
    if (answer) index.add(indexLine(answer, offset, member.length));
    offset += member.length;
    yield member;
  }
}

function* pageList({ store, options }: Selection): Generator<string> {
  yield jsonLine({ format: 'json-pages-1.0', id: 'pages', title: 'All Pages', hasText: true });
  for (const id of store.records.ids(options)) {
    const { url, finalUrl, fetchedAt, title, mainText, file } = store.records.byId(id) ?? {};
    if (file) yield jsonLine({ id: String(id), url: finalUrl ?? url, ts: fetchedAt, title, text: mainText });
  }
}

export async function* wacz(selection: Selection): AsyncGenerator<Uint8Array> {
  if (!selection.store.meta.get('options')?.archive)
    selection.options.onNotice?.(
      'The pages replay as rendered, without scripts. Crawl with --archive to keep all that they load.',
    );
  const zip = new ZipFile();
  const output = zip.outputStream as Readable;
  const index = new ScratchSet();
  const resources: Resource[] = [];
  const streams: Readable[] = [];
  function* measured(path: string, chunks: Iterable<string | Uint8Array>): Generator<Buffer> {
    const hash = createHash('sha256');
    let bytes = 0;
    for (const chunk of chunks) {
      const buffer = Buffer.from(chunk);
      hash.update(buffer);
      bytes += buffer.length;
      yield buffer;
    }
    resources.push({ name: basename(path), path, hash: `sha256:${hash.digest('hex')}`, bytes });
  }
  // Each file is begun when the one before it has ended, so it can tell of that one.
  const add = (path: string, chunks: () => Iterable<string | Uint8Array>, compress = true): void =>
    zip.addReadStreamLazy(path, { compress }, (give) => {
      const stream = Readable.from(measured(path, chunks()), { objectMode: false });
      streams.push(stream.on('error', (error) => output.destroy(error)));
      give(null, stream);
    });
  const created = new Date().toISOString();
  const software = `dowser/${VERSION}`;
  // Replay tools read ranges of the WARC, so the ZIP file must hold it as it is.
  add(`archive/${WARC_NAME}`, () => compressedWarc(selection, index), false);
  add('indexes/index.cdx', () => index.sorted());
  add('pages/pages.jsonl', () => pageList(selection));
  add('datapackage.json', () => [
    jsonLine({ profile: 'data-package', wacz_version: '1.1.1', created, software, resources }),
  ]);
  add('datapackage-digest.json', () => [jsonLine({ path: 'datapackage.json', hash: resources.at(-1)?.hash })]);
  zip.end();
  try {
    yield* output;
  } finally {
    for (const stream of streams) stream.destroy();
    index.close();
  }
}
