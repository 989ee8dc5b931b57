/** Reads and debugs single pages in one browser, which stays open between them. */
import { type Options, parseOptions } from '../config/options.js';
import type { ReadPage } from '../config/read-page.js';
import { identityOf } from '../crawl/identity.js';
import { ListSource } from '../crawl/list-source.js';
import { CrawlError } from '../errors.js';
import type { ReadOptions } from '../export/options.js';
import { clientWithFallback } from '../fetch/http/client.js';
import { renderSettingsOf } from '../fetch/settings.js';
import { SharedPool } from '../fetch/shared-pool.js';
import type { VisitSource } from '../model.js';
import { RobotsCache } from '../robots/cache.js';
import { findingsOf, type ShotFindings } from '../shot/report.js';
import { getPage } from './get.js';
import type { GetOptions } from './get-options.js';

export interface PageDiagnosis extends Omit<ShotFindings, 'requests'> {
  /** A PNG of the window, if there was anything to show. */
  readonly screenshot?: Uint8Array;
}

const PAGES_AT_ONCE = 4;

export class PageReader {
  readonly #options: Options;
  readonly #pool: SharedPool;
  readonly #closing = new AbortController();

  /** It reaches private addresses only with `allowPrivate`: no page is a seed that vouches for its kind. */
  constructor(
    private readonly given: Omit<GetOptions, keyof ReadOptions | 'signal'>,
    onNoSandbox?: () => void,
  ) {
    this.#options = parseOptions(given);
    // The browser is set up as for screenshots, with images and fonts. Only `debug` takes one.
    const { snapshots, ...settings } = renderSettingsOf(this.#options, identityOf(this.#options, ['public']));
    const machine = { concurrency: PAGES_AT_ONCE, browser: this.#options.browser, onNoSandbox };
    this.#pool = new SharedPool({ ...settings, snapshots: { ...snapshots, needsFullLoads: true } }, machine);
  }

  get(url: string, parts: ReadOptions, signal: AbortSignal): Promise<ReadPage> {
    const render = (source: VisitSource, stop: AbortSignal): Promise<void> => this.#pool.render(source, 'read', stop);
    return getPage(
      url,
      { ...this.given, ...parts, signal: AbortSignal.any([signal, this.#closing.signal]) },
      { render },
    );
  }

  async debug(url: string, given: AbortSignal): Promise<PageDiagnosis> {
    const options = this.#options;
    const signal = AbortSignal.any([given, this.#closing.signal]);
    const client = clientWithFallback(identityOf(options, ['public']), { browser: options.browser });
    const robots = options.ignoreRobots ? undefined : new RobotsCache(client, options, signal);
    const source = new ListSource([url], { delay: 0, retries: 0, robots, signal });
    await this.#pool.render(source, 'debug', signal).finally(() => client.close());
    const [result] = source.results;
    if (!result) throw new CrawlError(`stopped before ${url} had loaded`);
    const { requests, ...findings } = findingsOf(result.path, result.capture, []);
    return { ...findings, screenshot: result.capture.attachments?.screenshot };
  }

  close(): Promise<void> {
    this.#closing.abort();
    return this.#pool.close();
  }
}
