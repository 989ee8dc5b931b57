import { correctedHeaders } from '../../extract/file-type.js';
import { isHtml } from '../../extract/parse.js';
import type { Capture, HeaderMap, Validators, Visit } from '../../model.js';
import { type HttpClient, overSize, readBody, redirectTarget, withTimeout } from '../../net/http-client.js';
import type { RenderSettings } from '../settings.js';
import type { Download } from './read.js';
import { captureOf, failureOf, parseDownload } from './read.js';
import type { Readers } from './readers.js';

const fetchedBy = 'http';

/** An application and the server before it may each have sent the header. */
const firstValue = (header: string): string => header.replace(/\n.*/s, '');

const conditionalHeaders = ({ etag, lastModified }: Validators = {}): HeaderMap => ({
  ...(etag && { 'if-none-match': firstValue(etag) }),
  ...(lastModified && { 'if-modified-since': firstValue(lastModified) }),
});

export const isPage = (headers: HeaderMap): boolean =>
  isHtml(headers['content-type']) && !/^\s*attachment/i.test(headers['content-disposition'] ?? '');

export interface HttpOptions {
  readonly settings: Pick<RenderSettings, 'timeout' | 'maxSize' | 'extract' | 'ignoreRobots' | 'block'>;
  readonly client: HttpClient;
  readonly readers: Readers;
  readonly signal: AbortSignal;
}

export async function fetchPage(
  visit: Visit,
  started: () => void,
  { settings, client, signal: stop }: HttpOptions,
): Promise<Capture | Download> {
  const { url } = visit;
  let sentAt = Date.now();
  let latencyMs: number | undefined;
  const onSent = (): void => {
    sentAt = Date.now();
    started();
  };
  const load = async (signal: AbortSignal): Promise<Capture | Download> => {
    const cookies = client.cookies.ofVisit(visit);
    const response = await client.get(url, signal, conditionalHeaders(visit.validators), onSent, cookies);
    latencyMs = Date.now() - sentAt;
    const { status, headers } = response;
    try {
      const to = redirectTarget(response);
      if (to) return { kind: 'redirect', fetchedBy, url, status, headers, to };
      if (status === 304 && visit.validators) return { kind: 'unchanged', fetchedBy };
      if (Number(headers['content-length']) > settings.maxSize) throw overSize(settings.maxSize);
      const body = await readBody(response.body, settings.maxSize);
      const corrected = correctedHeaders(headers, body);
      if (corrected || !isPage(headers))
        return { kind: 'file', fetchedBy, url, status, headers: corrected ?? headers, body };
      return { kind: 'download', url, status, headers, body };
    } finally {
      response.body.destroy();
    }
  };
  return { ...(await withTimeout(settings.timeout, stop, load).catch(failureOf)), latencyMs };
}

export async function fetchAndRead(visit: Visit, started: () => void, http: HttpOptions): Promise<Capture> {
  const { extract } = http.settings;
  const fetched = await fetchPage(visit, started, http);
  if (fetched.kind !== 'download') return fetched;
  const task = { download: fetched, extraction: extract, analysis: visit.analysis };
  const inThread = await http.readers.read(task);
  return (
    inThread?.capture ??
    http.readers.timed(
      () => task,
      () => captureOf(parseDownload(fetched), extract),
    )
  );
}
