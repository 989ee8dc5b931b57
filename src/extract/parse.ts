import { MIMEType } from 'node:util';
import { labelToName, TextDecoder } from '@exodus/bytes/encoding.js';
import { type Document, isText } from 'domhandler';
import { ResultType, Sniffer } from 'encoding-sniffer/sniffer';
import { html as html5, parse } from 'parse5';
import { adapter } from 'parse5-htmlparser2-tree-adapter';
import { LIMITS, TooLargeError } from '../limits.js';
import { vendored } from '../vendor.js';
import { htmlElement, textNode } from './nodes.js';

/** Parses as a browser with scripts does, so `<noscript>` holds no elements. */
export function parseHtml(html: string): Document {
  let depth = 0;
  let elements = 0;
  const treeAdapter: typeof adapter = {
    ...adapter,
    createElement(name, namespace, attributes) {
      if (++elements > LIMITS.domElements) throw new TooLargeError(`it has more than ${LIMITS.domElements} elements`);
      // Only SVG and MathML need the adapter's maps of namespaces and prefixes, and a repeated <html> or <body>.
      const needsMaps = namespace !== html5.NS.HTML || name === 'html' || name === 'body';
      return needsMaps ? adapter.createElement(name, namespace, attributes) : htmlElement(name, attributes);
    },
    insertText(parent, text): void {
      const last = parent.children.at(-1);
      if (last && isText(last)) last.data += text;
      else adapter.appendChild(parent, textNode(text));
    },
    onItemPush(): void {
      if (++depth > LIMITS.domDepth) throw new TooLargeError(`it nests more than ${LIMITS.domDepth} elements`);
    },
    onItemPop(element): void {
      depth--;
      // The parser builds a text a character at a time. V8 keeps every step, until reading the text joins them.
      for (const child of element.children) if (isText(child)) child.data.charCodeAt(0);
      // A list that has grown holds spare room.
      element.children = element.children.slice();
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

/** The encodings that a browser guesses among. */
const GUESSED_ENCODINGS = `ascii utf-8 gb18030 big5 shift_jis euc-jp euc-kr koi8-r tis-620 iso-8859-2 windows-1250
  windows-1251 windows-1252 windows-1253 windows-1254 windows-1255 windows-1256 windows-1257`.split(/\s+/);

function guessEncoding(bytes: Uint8Array): string {
  // Few pages leave their encoding undeclared, so most crawls never load the detector.
  const { chardet } = vendored<typeof import('jschardet')>('jschardet/index.cjs');
  const { encoding } = chardet.detect(bytes, { includeEncodings: GUESSED_ENCODINGS, maxBytes: bytes.length + 1 });
  return encoding && encoding !== 'ascii' ? encoding : 'utf-8';
}

export interface DecodedBody {
  readonly text: string;
  readonly encoding: string;
  /** Nothing declares the encoding, and it is not UTF-8. */
  readonly isGuessed: boolean;
}

export function decodeBody(body: Uint8Array, contentType: string | undefined): DecodedBody {
  const charset = mediaType(contentType)?.params.get('charset') ?? undefined;
  // Browsers honour a <meta charset> anywhere in the head, not only in the standard's first 1,024 bytes.
  const sniffer = new Sniffer({ transportLayerEncodingLabel: charset, maxBytes: 16_384 });
  // Only a byte order mark outranks the header.
  sniffer.write(sniffer.resultType === ResultType.PASSED ? body.subarray(0, 3) : body);
  const isDeclared = sniffer.resultType !== ResultType.DEFAULT;
  const decoder = new TextDecoder(isDeclared ? sniffer.encoding : guessEncoding(body));
  const encoding = labelToName(decoder.encoding) ?? decoder.encoding;
  return { text: decoder.decode(body), encoding, isGuessed: !isDeclared && encoding !== 'UTF-8' };
}
