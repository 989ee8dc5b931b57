/** What a response holds, by its first bytes where its headers are missing or wrong. */
import type { HeaderMap } from '../model.js';
import { isHtml, mediaType } from './parse.js';

/** How documents begin. Office files are ZIP files, or compound files if they are old. */
const SIGNATURES = {
  '%PDF-': 'application/pdf',
  'PK\x03\x04': 'application/zip',
  '\xd0\xcf\x11\xe0': 'application/x-cfb',
  '{\\rtf': 'application/rtf',
} as const;

const startOf = (body: Uint8Array): string => Buffer.from(body.subarray(0, 1024)).toString('latin1');

/** The type that a body's first bytes prove, if it may be a document. A script may have printed blank lines first. */
export function documentType(body: Uint8Array): (typeof SIGNATURES)[keyof typeof SIGNATURES] | undefined {
  const start = startOf(body).replace(/^(\xef\xbb\xbf)?\s*/, '');
  return Object.entries(SIGNATURES).find(([signature]) => start.startsWith(signature))?.[1];
}

/** The text is what a browser makes of such a document when it takes it for HTML. */
export const looksLikeDocument = (text: string): boolean =>
  /^(%PDF-\d|PK\p{Cc}|\{\\rtf|\P{ASCII}{1,2}\p{Cc}\P{ASCII})/u.test(text);

/** The headers of a file that was sent as HTML or with no type, with the type put right. Undefined for any other body. */
export function correctedHeaders(headers: HeaderMap, body: Uint8Array): HeaderMap | undefined {
  const declared = headers['content-type'];
  if (!isHtml(declared)) return undefined;
  // Of texts, only UTF-16 has zero bytes, and it begins with a byte-order mark.
  const isBinary = !mediaType(declared) && /^(?!\xff\xfe|\xfe\xff).*\0/s.test(startOf(body));
  const type = documentType(body) ?? (isBinary ? 'application/octet-stream' : undefined);
  return type ? { ...headers, 'content-type': type } : undefined;
}

const MARKDOWN_NAME = /(\.(md|mdx|markdown)|\/llms(-full)?\.txt)$/i;

/** Many servers have no type for Markdown, and send it as plain text or as bytes. */
export function isMarkdown(url: string, contentType: string | undefined): boolean {
  const type = mediaType(contentType)?.essence ?? '';
  if (/^text\/(x-)?markdown$/.test(type)) return true;
  return /^text\/plain$|octet-stream$/.test(type) && MARKDOWN_NAME.test(new URL(url).pathname);
}
