/** The answers that a tab's page got for its scripts, its style sheets and its data. */
import type { CDPSession } from 'playwright';

const MOST_ANSWERS = 2000;

export interface Answer {
  readonly requestId: string;
  readonly url: string;
  /** Also tells apart requests that post different things to one URL. */
  readonly name: string;
  /** `data` is what a script fetched that may hold content. A beacon's answer holds none. */
  readonly kind: 'script' | 'style' | 'data' | 'other';
  readonly status: number;
  readonly isCached?: boolean;
}

export class Answers {
  all: Answer[] = [];
  readonly #posts = new Map<string, string>();
  readonly #fromMemory = new Set<string>();
  #host = '';

  constructor(cdp: CDPSession) {
    cdp.on('Network.requestWillBeSent', ({ requestId, request: { method, postData = '' } }) => {
      if (method !== 'GET' && this.#posts.size < MOST_ANSWERS)
        this.#posts.set(requestId, ` ${method} ${postData.slice(0, 1000)}`);
    });
    // What comes over a socket can differ on every page.
    cdp.on('Network.webSocketCreated', ({ requestId, url }) =>
      this.#add({ requestId, url, name: `a socket (${requestId})`, kind: 'data', status: 101 }),
    );
    cdp.on('Network.requestServedFromCache', ({ requestId }) => this.#fromMemory.add(requestId));
    cdp.on('Network.responseReceived', ({ requestId, type, response: { url, status, mimeType, fromDiskCache } }) => {
      const isCached = this.#fromMemory.delete(requestId) || fromDiskCache;
      if (!url.startsWith('http') || !/^(Script|Stylesheet|XHR|Fetch|EventSource|Other)$/.test(type)) return;
      const mayHoldContent = URL.parse(url)?.hostname === this.#host || /json|html|xml|event-stream/.test(mimeType);
      const isData = type !== 'Other' && mayHoldContent && status !== 202 && status !== 204;
      const kind = type === 'Script' ? 'script' : type === 'Stylesheet' ? 'style' : isData ? 'data' : 'other';
      this.#add({ requestId, url, name: url + (this.#posts.get(requestId) ?? ''), kind, status, isCached });
    });
  }

  /** Forgets the previous page. */
  begin(pageUrl: string): void {
    this.#host = new URL(pageUrl).hostname;
    this.#posts.clear();
    this.#fromMemory.clear();
    this.all = [];
  }

  #add(answer: Answer): void {
    if (this.all.length < MOST_ANSWERS) this.all.push(answer);
  }
}
