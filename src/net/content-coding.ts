/** Undoes a body's Content-Encoding. A stream that is cut short is an error, never a shorter body. */
import { pipeline, Readable, type Transform } from 'node:stream';
import { createBrotliDecompress, createInflateRaw, createUnzip } from 'node:zlib';
import type { HeaderMap } from '../model.js';
import { codeOf, TruncatedBodyError, UnknownCodingError } from './errors.js';

export const ACCEPT_ENCODING = 'gzip, br';

const GZIP_FIRST_BYTE = 0x1f;
const ZLIB_METHOD = 8;

/** In the order in which they were applied. Like browsers, this passes over values such as `none` and `utf-8`. */
export const codingsOf = (headers: HeaderMap): string[] =>
  headers['content-encoding']?.toLowerCase().match(/\b(gzip|deflate|br|zstd)\b/g) ?? [];

/** Servers send `deflate` both with zlib's header and without. */
function decoderFor(coding: string, firstByte: number): Transform {
  if (coding === 'br') return createBrotliDecompress();
  const isRaw = coding === 'deflate' && firstByte !== GZIP_FIRST_BYTE && (firstByte & 0x0f) !== ZLIB_METHOD;
  return isRaw ? createInflateRaw() : createUnzip();
}

async function* decode(body: Readable, coding: string): AsyncGenerator<Buffer> {
  const chunks: AsyncIterableIterator<Buffer> = body[Symbol.asyncIterator]();
  const first = await chunks.next();
  // An empty body is often labelled as compressed.
  if (first.done) return;
  const decoder = decoderFor(coding, first.value.readUInt8());
  decoder.write(first.value);
  try {
    yield* pipeline(chunks, decoder, () => {});
  } catch (error) {
    throw codeOf(error) === 'Z_BUF_ERROR' ? new TruncatedBodyError(`the ${coding} stream breaks off`) : error;
  }
}

function decodedOnce(body: Readable, coding: string): Readable {
  return Readable.from(decode(body, coding), { objectMode: false })
    .on('error', () => {})
    .once('close', () => body.destroy());
}

export function decoded(body: Readable, headers: HeaderMap): Readable {
  const codings = codingsOf(headers);
  if (!codings.includes('zstd')) return codings.reduceRight(decodedOnce, body);
  body.destroy();
  throw new UnknownCodingError('the server sent zstd, which was not asked for');
}

/** Throws if a body is shorter than its Content-Length. False if that header cannot tell. */
export function checkLength(headers: HeaderMap, { length }: Uint8Array): boolean {
  const promised = codingsOf(headers).length ? Number.NaN : Number.parseInt(headers['content-length'] ?? '', 10);
  if (length < promised) throw new TruncatedBodyError(`the download broke off after ${length} of ${promised} bytes`);
  return promised >= 0;
}
