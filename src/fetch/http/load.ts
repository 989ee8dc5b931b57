/** A visit over plain HTTP, read as a browser with scripts would read it. */
import { type Parsed, parseSource, readDocument } from '../../content/page.js';
import { correctedHeaders } from '../../extract/file-type.js';
import { decodeBody, isHtml } from '../../extract/parse.js';
import { refreshTarget } from '../../extract/refresh.js';
import type { Capture, HeaderMap, Validators, Visit } from '../../model.js';
import {
  type HttpClient,
  overSize,
  readBody,
  redirectTarget,
  skipReasonFor,
  withTimeout,
} from '../../net/http-client.js';
import type { RenderSettings } from '../settings.js';
import { followsMove } from './error-page-moves.js';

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
  readonly settings: Pick<RenderSettings, 'timeout' | 'maxSize' | 'extract' | 'ignoreRobots'>;
  readonly client: HttpClient;
  readonly signal: AbortSignal;
}

/** A page that has been parsed, and whose text has not been read yet. */
export interface ParsedPage extends Parsed {
  readonly kind: 'parsed';
  readonly status: number;
  readonly headers: HeaderMap;
  /** The page declares no encoding and is not UTF-8, so a browser may read it otherwise. */
  readonly isEncodingGuessed: boolean;
  readonly latencyMs?: number;
}

const failureOf = (error: unknown): Capture => ({ kind: 'failure', fetchedBy, ...skipReasonFor(error) });

export async function fetchPage(
  visit: Visit,
  started: () => void,
  { settings, client, signal: stop }: HttpOptions,
): Promise<Capture | ParsedPage> {
  const { url } = visit;
  let sentAt = Date.now();
  let latencyMs: number | undefined;
  const onSent = (): void => {
    sentAt = Date.now();
    started();
  };
  const load = async (signal: AbortSignal): Promise<Capture | ParsedPage> => {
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
      const { text: html, encoding, isGuessed } = decodeBody(body, headers['content-type']);
      const parsed = parseSource({ html, url, encoding });
      const refresh = refreshTarget(parsed.elements, headers, { url, encoding });
      if (refresh && followsMove(status, url, refresh))
        return { kind: 'redirect', fetchedBy, url, status, headers, to: refresh };
      return { kind: 'parsed', ...parsed, status, headers, isEncodingGuessed: isGuessed };
    } finally {
      response.body.destroy();
    }
  };
  return { ...(await withTimeout(settings.timeout, stop, load).catch(failureOf)), latencyMs };
}

/** Reads the page's tree as it now stands. */
export function captureOf(fetched: Capture | ParsedPage, { settings }: HttpOptions): Capture {
  if (fetched.kind !== 'parsed') return fetched;
  const { source, document, status, headers, latencyMs } = fetched;
  try {
    const { content } = readDocument(document, source, settings.extract);
    return {
      kind: 'page',
      fetchedBy,
      url: source.url,
      status,
      headers,
      html: source.html,
      content,
      isStatic: true,
      latencyMs,
    };
  } catch (error) {
    return failureOf(error);
  }
}

export const fetchAndRead = async (visit: Visit, started: () => void, http: HttpOptions): Promise<Capture> =>
  captureOf(await fetchPage(visit, started, http), http);
