import { MIMEType } from 'node:util';
import type { Document } from 'domhandler';
import { decodeBuffer, getEncoding } from 'encoding-sniffer';
import { parse } from 'parse5';
import { adapter } from 'parse5-htmlparser2-tree-adapter';
import { LIMITS, TooLargeError } from '../limits.js';

/** Parses as a browser with scripts does, so `<noscript>` holds no elements. */
export function parseHtml(html: string): Document {
  let depth = 0;
  let elements = 0;
  const treeAdapter: typeof adapter = {
    ...adapter,
    createElement(...details) {
      if (++elements > LIMITS.domElements) throw new TooLargeError(`it has more than ${LIMITS.domElements} elements`);
      return adapter.createElement(...details);
    },
    onItemPush(): void {
      if (++depth > LIMITS.domDepth) throw new TooLargeError(`it nests more than ${LIMITS.domDepth} elements`);
    },
    onItemPop(): void {
      depth--;
    },
  };
  return parse(html, { treeAdapter });
}

export function mediaType(contentType: string | undefined): MIMEType | undefined {
  try {
    return new MIMEType(contentType?.split('\n').at(-1) ?? '');
  } catch {
    return undefined;
  }
}

/** A response with no usable type is taken for a page, as browsers mostly do. */
export const isHtml = (contentType: string | undefined): boolean =>
  /^(text\/html|application\/xhtml\+xml)$/.test(mediaType(contentType)?.essence ?? 'text/html');

export function decodeBody(body: Uint8Array, contentType: string | undefined): { text: string; encoding: string } {
  const bytes = Buffer.from(body.buffer, body.byteOffset, body.byteLength);
  const charset = mediaType(contentType)?.params.get('charset') ?? undefined;
  // Browsers honour a <meta charset> anywhere in the head, not only in the standard's first 1,024 bytes.
  const options = { transportLayerEncodingLabel: charset, defaultEncoding: 'utf-8', maxBytes: 16_384 };
  return { text: decodeBuffer(bytes, options), encoding: getEncoding(bytes, options) };
}
