/** What an archive holds of each page: the responses that `--archive` kept, or else the saved page itself. */
import type { PageRecord } from '../../model.js';
import { bodyPath, type Exchange } from '../../store/exchanges.js';
import { ScratchSet } from '../../store/scratch.js';
import type { Store } from '../../store/store.js';
import { withoutFragment } from '../../urls/normalise.js';
import { VERSION } from '../../version.js';
import type { Selection } from '../selection.js';
import { digestOf, fieldLines, httpRequest, httpResponse, newRecordId, warcRecord } from './record.js';

export interface ArchiveEntry {
  /** One WARC record. */
  readonly bytes: Buffer;
  /** Present if a replay tool should be able to look the record up. */
  readonly answer?: Exchange;
}

function* exchangeEntries(exchange: Exchange): Generator<ArchiveEntry> {
  const { url, at, method, body } = exchange;
  const id = newRecordId();
  const http = (type: string, fields: Record<string, string>, block: Buffer): Buffer =>
    warcRecord(
      type,
      at,
      { 'WARC-Target-URI': url, ...fields, 'Content-Type': `application/http; msgtype=${type}` },
      block,
    );
  const fields = { 'WARC-Record-ID': id, 'WARC-Payload-Digest': digestOf(body) };
  yield { bytes: http('response', fields, httpResponse(exchange)), answer: exchange };
  // Replay tells POSTs to one address apart by what they sent.
  if (method !== 'GET') yield { bytes: http('request', { 'WARC-Concurrent-To': id }, httpRequest(exchange)) };
}

function resourceEntry(record: PageRecord, url: string, body: Uint8Array): ArchiveEntry {
  const at = Date.parse(record.fetchedAt ?? '');
  const type =
    record.html === undefined ? (record.contentType ?? 'application/octet-stream') : 'text/html; charset=utf-8';
  const fields = { 'WARC-Target-URI': url, 'WARC-Payload-Digest': digestOf(body), 'Content-Type': type };
  const answer = { url, at, method: 'GET', status: 200, headers: { 'content-type': type }, body };
  return { bytes: warcRecord('resource', at, fields, body), answer };
}

/** A crawl keeps only the status and the target of a redirect, which is all that replay needs. */
function redirectsOf({ attempts }: Store, finalUrl: string): Exchange[] {
  return attempts.leadingTo(finalUrl).flatMap(({ url, at, status = 0, message = '' }) => {
    const location = status >= 300 && status < 400 ? /^to (\S+)$/.exec(message)?.[1] : undefined;
    return location
      ? [{ url: withoutFragment(url), at, method: 'GET', status, headers: { location }, body: new Uint8Array() }]
      : [];
  });
}

function* pageEntries(store: Store, record: PageRecord, written: ScratchSet): Generator<ArchiveEntry> {
  const { files } = store;
  const url = record.finalUrl ?? record.url;
  const isNew = ({ method, url, sent, status }: Exchange<unknown>, content?: string): boolean =>
    written.add(digestOf(Buffer.from(JSON.stringify([method, url, sent, status, content]))));
  const kept = record.archive ? files.readExchanges(record.archive) : [];
  if (store.meta.get('options')?.archive) {
    for (const redirect of redirectsOf(store, url))
      if (isNew(redirect, redirect.headers.location)) yield* exchangeEntries(redirect);
  }
  for (const exchange of kept) {
    const body = isNew(exchange, exchange.body) ? files.read(bodyPath(exchange.body)) : undefined;
    if (body) yield* exchangeEntries({ ...exchange, body });
  }
  if (kept.length) return;
  const body = record.html === undefined ? files.read(record.file ?? '') : Buffer.from(record.html);
  if (body) yield resourceEntry(record, url, body);
}

/** A response that several pages loaded is written once. */
export function* archiveEntries(selection: Selection): Generator<ArchiveEntry> {
  const info = fieldLines({ software: `dowser/${VERSION}`, format: 'WARC File Format 1.1' });
  yield { bytes: warcRecord('warcinfo', Date.now(), { 'Content-Type': 'application/warc-fields' }, Buffer.from(info)) };
  const written = new ScratchSet();
  try {
    for (const record of selection.records()) {
      if (record.file) yield* pageEntries(selection.store, record, written);
    }
  } finally {
    written.close();
  }
}
