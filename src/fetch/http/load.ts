/** A visit over plain HTTP, read as a browser with scripts would read it. */
import { type Reading, readHtml, type Source } from '../../extract/content.js';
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

const conditionalHeaders = ({ etag, lastModified }: Validators = {}): HeaderMap => ({
  ...(etag && { 'if-none-match': etag }),
  ...(lastModified && { 'if-modified-since': lastModified }),
});

export const isPage = (headers: HeaderMap): boolean =>
  isHtml(headers['content-type']) && !/^\s*attachment/i.test(headers['content-disposition'] ?? '');

export interface HttpOptions {
  readonly settings: Pick<RenderSettings, 'timeout' | 'maxSize' | 'extract'>;
  readonly client: HttpClient;
  readonly signal: AbortSignal;
}

export interface Fetching {
  readonly capture: Capture;
  readonly page?: { readonly source: Source; readonly reading: Reading };
  /** The page declares no encoding and is not UTF-8, so a browser may read it otherwise. */
  readonly isEncodingGuessed: boolean;
}

export async function fetchAndRead(
  visit: Visit,
  started: () => void,
  { settings, client, signal: stop }: HttpOptions,
): Promise<Fetching> {
  const { url } = visit;
  const fetchedBy = 'http';
  let page: Fetching['page'];
  let isEncodingGuessed = false;
  const load = async (signal: AbortSignal): Promise<Capture> => {
    const cookies = client.cookies.ofVisit(visit);
    const response = await client.get(url, signal, conditionalHeaders(visit.validators), started, cookies);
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
      isEncodingGuessed = isGuessed;
      const source = { html, url, encoding };
      const reading = readHtml(source, settings.extract);
      page = { source, reading };
      const { content, elements } = reading;
      const refresh = refreshTarget(elements, headers, { url, encoding });
      if (refresh && followsMove(status, url, refresh))
        return { kind: 'redirect', fetchedBy, url, status, headers, to: refresh };
      return { kind: 'page', fetchedBy, url, status, headers, html, content, isStatic: true };
    } finally {
      response.body.destroy();
    }
  };
  const capture = await withTimeout(settings.timeout, stop, load).catch(
    (error: unknown): Capture => ({
      kind: 'failure',
      fetchedBy,
      ...skipReasonFor(error),
    }),
  );
  return { capture, page, isEncodingGuessed };
}
