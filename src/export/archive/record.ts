/** The bytes of a WARC 1.1 record. */
import { createHash, randomUUID } from 'node:crypto';
import { STATUS_CODES } from 'node:http';
import type { HeaderMap } from '../../model.js';
import type { Exchange } from '../../store/exchanges.js';

type Fields = Readonly<Record<string, string | undefined>>;

/** They describe the bytes on the wire, and a body is kept decompressed and whole. */
const TRANSPORT = /^(content-encoding|transfer-encoding|content-length)$/;

export const digestOf = (bytes: Uint8Array): string => `sha256:${createHash('sha256').update(bytes).digest('hex')}`;

export const newRecordId = (): string => `<urn:uuid:${randomUUID()}>`;

/** A value with several lines is a repeated field. */
export function fieldLines(fields: Fields): string {
  return Object.entries(fields)
    .flatMap(([name, value]) => value?.split(/[\r\n]+/).map((each) => `${name}: ${each}\r\n`) ?? [])
    .join('');
}

export function warcRecord(type: string, at: number, fields: Fields, block: Uint8Array): Buffer {
  const head = fieldLines({
    'WARC-Type': type,
    'WARC-Record-ID': newRecordId(),
    'WARC-Date': new Date(at).toISOString(),
    ...fields,
    'WARC-Block-Digest': digestOf(block),
    'Content-Length': String(block.length),
  });
  return Buffer.concat([Buffer.from(`WARC/1.1\r\n${head}\r\n`), block, Buffer.from('\r\n\r\n')]);
}

const message = (startLine: string, headers: Fields, body: Uint8Array): Buffer =>
  Buffer.concat([
    Buffer.from(`${startLine}\r\n${fieldLines({ ...headers, 'content-length': String(body.length) })}\r\n`),
    body,
  ]);

export function httpResponse({ status, headers, body }: Exchange): Buffer {
  const kept: HeaderMap = Object.fromEntries(
    Object.entries(headers).map(([name, value]) => [TRANSPORT.test(name) ? `x-archive-orig-${name}` : name, value]),
  );
  return message(`HTTP/1.1 ${status} ${STATUS_CODES[status] ?? 'Unknown'}`, kept, body);
}

export function httpRequest({ url, method, sent }: Exchange): Buffer {
  const { host, pathname, search } = new URL(url);
  const headers = { host, 'content-type': sent?.contentType };
  return message(`${method} ${pathname}${search} HTTP/1.1`, headers, Buffer.from(sent?.text ?? ''));
}
