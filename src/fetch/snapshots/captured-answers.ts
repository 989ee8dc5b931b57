/** Keeps the answers to a page's own requests that `--capture` names. */
import { isUtf8 } from 'node:buffer';
import type { CDPSession } from 'playwright';
import { matchesAny } from '../../config/rules.js';
import type { Capture, PageResponse } from '../../model.js';
import { within } from '../deadline.js';

const MAX_ANSWERS = 1000;
const BODY_MS = 20_000;

interface Asked extends Pick<PageResponse, 'url' | 'method'> {
  status?: number;
  body?: Promise<{ value: unknown } | undefined>;
}

/** Some servers put this before JSON, so that no other site can run it as a script. */
const GUARD_PREFIX = /^\ufeff?(\)\]\}',?|while ?\(1\);|for ?\(;;\);)?/;

function parsedBody(bytes: Buffer): unknown {
  if (!isUtf8(bytes)) return null;
  try {
    return JSON.parse(bytes.toString().replace(GUARD_PREFIX, ''));
  } catch {
    return bytes.toString();
  }
}

export class CapturedAnswers {
  readonly #asked = new Map<string, Asked>();
  #bytes = 0;
  #leftOut = 0;

  /** `maxBytes` is for all of a page's answers together. */
  constructor(
    private readonly cdp: CDPSession,
    private readonly patterns: readonly string[],
    private readonly maxBytes: number,
  ) {
    this.#listen('on');
  }

  /** Stops listening, and gives a page with its answers. */
  async addTo(capture: Capture): Promise<Capture> {
    this.#listen('off');
    if (capture.kind !== 'page') return capture;
    const responses: PageResponse[] = [];
    for (const { url, method, status, body } of this.#asked.values()) {
      const read = await body;
      if (read && status) responses.push({ url, method, status, body: read.value });
    }
    const bound = `${this.#leftOut} of its answers were not captured: they are past --max-size, or past ${MAX_ANSWERS} in all`;
    return { ...capture, responses, cutShort: capture.cutShort ?? (this.#leftOut ? bound : undefined) };
  }

  #listen(how: 'on' | 'off'): void {
    this.cdp[how]('Network.requestWillBeSent', this.#onRequest);
    this.cdp[how]('Network.responseReceived', this.#onResponse);
    this.cdp[how]('Network.loadingFinished', this.#onEnd);
  }

  readonly #onRequest = (event: { requestId: string; type?: string; request: Pick<Asked, 'url' | 'method'> }): void => {
    const { url, method } = event.request;
    if (!/^(XHR|Fetch)$/.test(event.type ?? '') || !matchesAny(this.patterns, url)) return;
    if (this.#asked.size < MAX_ANSWERS) this.#asked.set(event.requestId, { url, method });
    else this.#leftOut++;
  };

  readonly #onResponse = ({ requestId, response }: { requestId: string; response: { status: number } }): void => {
    const asked = this.#asked.get(requestId);
    if (asked) asked.status = response.status === 304 ? 200 : response.status;
  };

  readonly #onEnd = ({ requestId }: { requestId: string }): void => {
    const asked = this.#asked.get(requestId);
    if (asked) asked.body = this.#read(requestId);
  };

  async #read(requestId: string): Promise<{ value: unknown } | undefined> {
    const asking = within(BODY_MS, this.cdp.send('Network.getResponseBody', { requestId }));
    const answer = await asking.catch(() => undefined);
    const bytes = answer && Buffer.from(answer.body, answer.base64Encoded ? 'base64' : 'utf8');
    if (!bytes || this.#bytes + bytes.length > this.maxBytes) return void this.#leftOut++;
    this.#bytes += bytes.length;
    return { value: parsedBody(bytes) };
  }
}
