/** From the bytes of a page that came by plain HTTP to its capture. It makes no request. */

import type { Extraction } from '../../config/extraction.js';
import type { Parsed } from '../../content/page.js';
import { parseSource, readDocument } from '../../content/page.js';
import { decodeBody } from '../../extract/parse.js';
import { refreshTarget } from '../../extract/refresh.js';
import type { Capture, HeaderMap } from '../../model.js';
import { skipReasonFor } from '../../net/http-client.js';
import { followsMove } from './error-page-moves.js';
import { notedHtml } from './noted-html.js';

const fetchedBy = 'http';

/** A page as its server sent it. */
export interface Download {
  readonly kind: 'download';
  readonly url: string;
  readonly status: number;
  readonly headers: HeaderMap;
  readonly body: Uint8Array;
  readonly latencyMs?: number;
}

/** A page that has been parsed, and whose text has not been read yet. */
export interface ParsedPage extends Parsed, Pick<Download, 'status' | 'headers' | 'latencyMs'> {
  readonly kind: 'parsed';
  /** The page declares no encoding and is not UTF-8, so a browser may read it otherwise. */
  readonly isEncodingGuessed: boolean;
}

export const failureOf = (error: unknown): Capture => ({ kind: 'failure', fetchedBy, ...skipReasonFor(error) });

/** Gives a capture for a page that moves on at once, or is past a limit. */
export function parseDownload({ url, status, headers, body, latencyMs }: Download): Capture | ParsedPage {
  try {
    const { text: html, encoding, isGuessed } = decodeBody(body, headers['content-type']);
    const parsed = parseSource({ html, url, encoding });
    const to = refreshTarget(parsed.elements, headers, { url, encoding });
    if (to && followsMove(status, url, to)) return { kind: 'redirect', fetchedBy, url, status, headers, to };
    return { kind: 'parsed', ...parsed, status, headers, latencyMs, isEncodingGuessed: isGuessed };
  } catch (error) {
    return failureOf(error);
  }
}

/** Reads the page's tree as it now stands. With `hasNotes`, its HTML is that of the tree too. */
export function captureOf(page: Capture | ParsedPage, extraction: Extraction, hasNotes = false): Capture {
  if (page.kind !== 'parsed') return page;
  const { source, document, status, headers, latencyMs } = page;
  try {
    const { content } = readDocument(document, source, extraction);
    const html = hasNotes ? notedHtml(document) : source.html;
    return { kind: 'page', fetchedBy, url: source.url, status, headers, html, content, isStatic: true, latencyMs };
  } catch (error) {
    return failureOf(error);
  }
}
