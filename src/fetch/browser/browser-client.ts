/** Makes plain requests with a browser's network stack, for servers that Node cannot read. It runs no page. */
import { Readable } from 'node:stream';
import type { BrowserContext, Page } from 'playwright';
import type { Fallback, HttpClient, HttpResponse } from '../../net/http-client.js';
import type { HttpRequest } from '../../net/transport.js';
import type { Machine } from '../settings.js';
import { flagsFor } from './flags.js';
import { BrowserNetwork } from './network.js';
import { fetchIn } from './page-fetch.js';
import type { StartedBrowser } from './start.js';

/** Most crawls need it for robots.txt and sitemaps alone, so it does not stay open. */
const IDLE_MS = 10_000;

export class BrowserClient implements Fallback {
  readonly #network: BrowserNetwork;
  readonly #closings = new Set<Promise<unknown>>();
  #browser?: Promise<StartedBrowser>;
  #requests = 0;
  #idle?: NodeJS.Timeout;

  constructor(
    private readonly client: Pick<HttpClient, 'identity' | 'connector' | 'cookies'>,
    private readonly machine: Pick<Machine, 'browser' | 'onNoSandbox'>,
  ) {
    this.#network = new BrowserNetwork(client);
  }

  async get(request: HttpRequest): Promise<HttpResponse> {
    const { signal, url } = request;
    let page: Page | undefined;
    const abort = (): void => void page?.close().catch(() => {});
    const release = (): void => {
      abort();
      signal.removeEventListener('abort', abort);
      if (!--this.#requests && this.#browser) this.#idle = setTimeout(() => this.#stop(), IDLE_MS).unref();
    };
    this.#requests++;
    clearTimeout(this.#idle);
    signal.addEventListener('abort', abort);
    try {
      const context = await this.#context();
      page = await context.newPage();
      signal.throwIfAborted();
      const { status, headers, chunks } = await fetchIn(page, request);
      const { cookies } = this.client;
      cookies.replace([...cookies.all(), ...(await context.cookies(url.href))]);
      const body = Readable.from(chunks, { objectMode: false });
      return { url: url.href, status, headers, body: body.on('error', () => {}).once('close', release) };
    } catch (error) {
      release();
      throw signal.aborted ? signal.reason : error;
    }
  }

  async close(): Promise<void> {
    clearTimeout(this.#idle);
    this.#stop();
    await Promise.all(this.#closings);
    this.#network.close();
  }

  async #context(): Promise<BrowserContext> {
    this.#browser ??= this.#start();
    return (await this.#browser).context;
  }

  async #start(): Promise<StartedBrowser> {
    const { identity, cookies } = this.client;
    const options = { args: flagsFor({ withImages: false }), userAgent: identity.userAgent, locale: identity.locale };
    const browser = await this.#network.startBrowser(this.machine, options);
    const starting = this.#browser;
    browser.context.once('close', () => void (this.#browser === starting && this.#stop()));
    await Promise.allSettled(cookies.all().map((cookie) => browser.context.addCookies([cookie])));
    return browser;
  }

  #stop(): void {
    const closing = this.#browser?.then((browser) => browser.close()).catch(() => {});
    this.#browser = undefined;
    if (closing) this.#closings.add(closing);
  }
}
