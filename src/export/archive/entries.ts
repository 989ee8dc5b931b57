/** What an archive holds of each page: the responses that `--archive` kept, or else the saved page itself. */
import type { PageRecord } from '../../model.js';
import { bodyPath, type Exchange } from '../../store/exchanges.js';
import { ScratchSet } from '../../store/scratch.js';
import type { Store } from '../../store/store.js';
import { normalise, withoutFragment } from '../../urls/normalise.js';
import { VERSION } from '../../version.js';
import type { Selection } from '../selection.js';
import { lookOf } from '../static/resources.js';
import { digestOf, fieldLines, httpRequest, httpResponse, newRecordId, warcRecord } from './record.js';
import { refreshPage, StandIns } from './stand-ins.js';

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

const HTML = 'text/html; charset=utf-8';

function resourceEntry(url: string, at: number, type: string, body: Uint8Array): ArchiveEntry {
  const fields = { 'WARC-Target-URI': url, 'WARC-Payload-Digest': digestOf(body), 'Content-Type': type };
  const answer = { url, at, method: 'GET', status: 200, headers: { 'content-type': type }, body };
  return { bytes: warcRecord('resource', at, fields, body), answer };
}

const timeOf = ({ fetchedAt = '' }: PageRecord): number => Date.parse(fetchedAt);

/** A crawl keeps only the status and the target of a redirect, which is all that replay needs. */
function redirectsOf({ attempts }: Store, finalUrl: string): Exchange[] {
  return attempts.leadingTo(finalUrl).flatMap(({ url, at, status = 0, message = '' }) => {
    const location = status >= 300 && status < 400 ? /^to (\S+)$/.exec(message)?.[1] : undefined;
    return location
      ? [{ url: withoutFragment(url), at, method: 'GET', status, headers: { location }, body: new Uint8Array() }]
      : [];
  });
}

function* pageEntries(
  store: Store,
  record: PageRecord,
  written: ScratchSet,
  standIns?: StandIns,
): Generator<ArchiveEntry> {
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
  // A script may have given the page an address that was never loaded.
  if (kept.some((exchange) => normalise(exchange.url) === normalise(withoutFragment(url)))) return;
  const standIn = standIns?.rendered(record);
  // The snapshot has been cleared of the session's secrets, and the saved HTML has not.
  const html = standIn?.html ?? (record.archive ? lookOf(files, record) : record.html);
  const body = record.html === undefined ? files.read(record.file ?? '') : Buffer.from(html ?? record.html);
  const type = record.html === undefined ? (record.contentType ?? 'application/octet-stream') : HTML;
  if (body) yield resourceEntry(standIn?.url ?? url, timeOf(record), type, body);
}

/** The other addresses of each page: those that led to it in any way, and for a player those of its duplicates. */
function* movesOf({ store, options }: Selection, isForPlayer: boolean): Generator<ArchiveEntry> {
  for (const id of store.records.ids(options)) {
    const record = store.records.withoutText(id);
    if (!record?.file) continue;
    const to = record.finalUrl ?? record.url;
    const sources = [...store.attempts.leadingTo(to), ...(isForPlayer ? store.fingerprints.duplicatesOf(id) : [])];
    for (const { url } of sources) {
      if (url === withoutFragment(url) && url !== withoutFragment(to))
        yield resourceEntry(url, timeOf(record), HTML, Buffer.from(refreshPage(to)));
    }
  }
}

/** A response that several pages loaded is written once. `isForPlayer` puts replay before keeping pages as saved. */
export function* archiveEntries(selection: Selection, isForPlayer = false): Generator<ArchiveEntry> {
  const { store } = selection;
  const info = fieldLines({ software: `dowser/${VERSION}`, format: 'WARC File Format 1.1' });
  yield { bytes: warcRecord('warcinfo', Date.now(), { 'Content-Type': 'application/warc-fields' }, Buffer.from(info)) };
  const standIns = isForPlayer ? new StandIns(selection) : undefined;
  const [written, answered] = [new ScratchSet(), new ScratchSet()];
  const isFirstAnswer = ({ answer }: ArchiveEntry): boolean => answer?.method === 'GET' && answered.add(answer.url);
  try {
    let latest = 0;
    for (const record of selection.records()) {
      for (const entry of record.file ? pageEntries(store, record, written, standIns) : []) {
        isFirstAnswer(entry);
        latest = entry.answer?.at ?? latest;
        yield entry;
      }
    }
    for (const { url, html } of standIns?.routers() ?? [])
      if (answered.add(url)) yield resourceEntry(url, latest, HTML, Buffer.from(html));
    if (!isForPlayer && !store.meta.get('options')?.archive) return;
    for (const move of movesOf(selection, isForPlayer)) if (isFirstAnswer(move)) yield move;
  } finally {
    written.close();
    answered.close();
  }
}
