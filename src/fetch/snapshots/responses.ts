/** Keeps the responses that a tab receives during one visit, without credentials. */
import iconv from 'iconv-lite';
import type { CDPSession } from 'playwright';
import { decodeBody, mediaType } from '../../extract/parse.js';
import type { FileCapture, HeaderMap } from '../../model.js';
import type { Exchange } from '../../store/exchanges.js';
import { withoutFragment } from '../../urls/normalise.js';
import type { Scrubber } from './scrubber.js';

/** What one page may add to an archive. Responses past these are left out. */
const MOST_RESPONSES = 2000;
const MOST_BYTES = 100 * 1024 * 1024;

interface Answer {
  readonly status: number;
  readonly headers: HeaderMap;
  readonly charset?: string;
}

interface Asked {
  readonly request: Pick<Exchange, 'url' | 'at' | 'method' | 'sent'>;
  answer?: Answer;
  bytes: number;
}

interface RequestEvent {
  readonly requestId: string;
  readonly request: { url: string; method: string; headers: HeaderMap; postData?: string };
  readonly redirectResponse?: Answer;
}

/** The headers with their names in lower case, but for the secret ones. */
export const withoutSecrets = (headers: HeaderMap, secret: readonly string[]): HeaderMap =>
  Object.fromEntries(
    Object.entries(headers).flatMap(([name, value]) =>
      secret.includes(name.toLowerCase()) ? [] : [[name.toLowerCase(), value]],
    ),
  );

export function scrubExchange({ url, sent, headers, body, ...rest }: Exchange, scrubber: Scrubber): Exchange {
  return {
    ...rest,
    url: scrubber.text(url),
    sent: sent && { ...sent, text: scrubber.text(sent.text) },
    headers: Object.fromEntries(Object.entries(headers).map(([name, value]) => [name, scrubber.text(value)])),
    body: scrubber.bytes(body),
  };
}

/** The browser gives a text only decoded. Its length on arrival tells which encoding gives the bytes back. */
function bytesOf(text: string, length: number, { headers, charset }: Answer): Pick<Exchange, 'body' | 'headers'> {
  const utf8 = Buffer.from(text);
  if (utf8.length === length) return { headers, body: utf8 };
  for (const encoding of [charset || decodeBody(utf8, undefined).encoding, 'utf-8']) {
    for (const addBOM of iconv.encodingExists(encoding) ? [false, true] : []) {
      const body = iconv.encode(text, encoding, { addBOM });
      if (body.length === length) return { headers, body };
    }
  }
  const type = mediaType(headers['content-type'])?.essence;
  return { headers: { ...headers, ...(type && { 'content-type': `${type}; charset=utf-8` }) }, body: utf8 };
}

export class Responses {
  readonly #asked = new Map<string, Asked>();
  readonly #kept: Exchange[] = [];
  readonly #reading: Promise<void>[] = [];
  #bytes = 0;

  constructor(
    private readonly cdp: CDPSession,
    private readonly secretHeaders: readonly string[],
  ) {
    this.#listen('on');
  }

  /** Stops listening, and resolves when the bodies that have arrived have been read. */
  async stop(): Promise<void> {
    this.#listen('off');
    await Promise.all(this.#reading);
  }

  /** The request interceptor reads a file in the browser's place, so the browser reports no response for it. */
  addFile(file: FileCapture): void {
    const { url, body } = file;
    this.#kept.push({ url: withoutFragment(url), at: Date.now(), method: 'GET', ...this.#open(file), body });
  }

  /** In the order of their requests. */
  get exchanges(): Exchange[] {
    return this.#kept.toSorted((a, b) => a.at - b.at);
  }

  #listen(how: 'on' | 'off'): void {
    this.cdp[how]('Network.requestWillBeSent', this.#onRequest);
    this.cdp[how]('Network.responseReceived', this.#onResponse);
    this.cdp[how]('Network.dataReceived', this.#onData);
    this.cdp[how]('Network.loadingFinished', this.#onEnd);
  }

  readonly #onRequest = ({ requestId, request, redirectResponse }: RequestEvent): void => {
    const before = this.#asked.get(requestId);
    if (before && redirectResponse)
      this.#kept.push({ ...before.request, ...this.#open(redirectResponse), body: new Uint8Array() });
    const url = URL.parse(request.url);
    if (!url?.protocol.startsWith('http') || this.#asked.size >= MOST_RESPONSES) return;
    const contentType = withoutSecrets(request.headers, [])['content-type'];
    const sent = request.postData === undefined ? undefined : { contentType, text: request.postData };
    const address = url.origin + url.pathname + (/^[^?#]*(\?[^#]*)/.exec(url.href)?.[1] ?? '');
    this.#asked.set(requestId, { request: { url: address, at: Date.now(), method: request.method, sent }, bytes: 0 });
  };

  readonly #onResponse = ({ requestId, response }: { requestId: string; response: Answer }): void => {
    const asked = this.#asked.get(requestId);
    if (asked) asked.answer = { ...this.#open(response), charset: response.charset };
  };

  readonly #onData = ({ requestId, dataLength }: { requestId: string; dataLength: number }): void => {
    const asked = this.#asked.get(requestId);
    if (asked) asked.bytes += dataLength;
  };

  readonly #onEnd = ({ requestId }: { requestId: string }): void => {
    const { request, answer, bytes = 0 } = this.#asked.get(requestId) ?? {};
    if (!request || !answer || this.#bytes + bytes > MOST_BYTES) return;
    this.#bytes += bytes;
    const reading = this.cdp.send('Network.getResponseBody', { requestId }).then(({ body, base64Encoded }) => {
      // Of an image that it could not decode, the browser gives nothing, which is not what the server sent.
      if (bytes && !body) return;
      const content = base64Encoded
        ? { headers: answer.headers, body: Buffer.from(body, 'base64') }
        : bytesOf(body, bytes, answer);
      this.#kept.push({ ...request, status: answer.status, ...content });
    });
    // The browser keeps no body of a beacon or a preflight, and drops those that outgrow its buffer.
    this.#reading.push(reading.catch(() => {}));
  };

  #open({ status, headers }: Answer): Answer {
    // The body of a response that the cache has revalidated is the cache's.
    return { status: status === 304 ? 200 : status, headers: withoutSecrets(headers, this.secretHeaders) };
  }
}
