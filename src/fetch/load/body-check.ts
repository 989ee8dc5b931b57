/**
 * Finds the broken downloads that Chromium does not report: half a compressed stream, and a file that ends early. A body
 * that nothing shows to be whole is asked for again over plain HTTP, which notices both.
 */
import { LRUCache } from 'lru-cache';
import { decodeBody } from '../../extract/parse.js';
import type { Capture, FailureCapture, FileCapture, HeaderMap, Visit } from '../../model.js';
import { checkLength, codingsOf } from '../../net/content-coding.js';
import { TruncatedBodyError } from '../../net/errors.js';
import { readBody, skipReasonFor, withTimeout } from '../../net/http-client.js';
import type { HttpOptions } from '../http/load.js';
import type { Tab } from '../tab/tab.js';
import type { Turns } from '../turns.js';
import type { CookieBridge } from './cookie-bridge.js';
import type { PageSnapshot } from './page-snapshot.js';

interface Answer {
  readonly url: string;
  readonly status: number;
  readonly headers: HeaderMap;
}

/** How PDF, ZIP (and so Office), PNG, JPEG and GIF files start, and what stands at their end, in hexadecimal. */
const FILE_MARKS: readonly (readonly [start: string, end: RegExp])[] = [
  ['25504446', /2525454f46(0d|0a|20)*$/],
  ['504b', /504b0506.{36}$/],
  ['89504e47', /49454e44.{8}$/],
  ['ffd8', /ffd9$/],
  ['47494638', /003b$/],
];
const TAIL = 4096;
/** Two copies that start with this much alike are the same page, and not a page and a wall. */
const SAME_START = 256;

function endsAsItsFormatDoes({ buffer, byteOffset, byteLength }: Uint8Array): boolean {
  const bytes = Buffer.from(buffer, byteOffset, byteLength);
  const [head, tail] = [bytes.subarray(0, 4).toString('hex'), bytes.subarray(-32).toString('hex')];
  return FILE_MARKS.some(([start, end]) => head.startsWith(start) && end.test(tail));
}

const endsAsHtml = (html: string): boolean => /<\/html>/i.test(html.slice(-TAIL));

const failureOf = (error: unknown): FailureCapture => ({
  kind: 'failure',
  fetchedBy: 'browser',
  ...skipReasonFor(error),
});

export class BodyCheck {
  /** Minified pages leave out `</html>`. These are the last tags of those that proved whole, each after its origin. */
  readonly #wholeEndings = new LRUCache<string, true>({ max: 10_000 });

  constructor(
    private readonly http: HttpOptions,
    private readonly cookies: Pick<CookieBridge, 'noteBrowsing' | 'takeFromBrowser'>,
    private readonly turns: Turns,
  ) {}

  /** What the tab has loaded, a whole copy of a file, or a failure. */
  async check(tab: Tab, visit: Visit, loaded: PageSnapshot | Capture): Promise<PageSnapshot | Capture> {
    let checked = loaded;
    if (loaded.kind === 'file') checked = await this.#ofFile(loaded, visit);
    if (loaded.kind === 'snapshot')
      checked = (await this.#ofPage({ ...loaded.page, url: visit.url }, tab, visit)) ?? loaded;
    // The next try would be given the same half.
    if (checked !== loaded && checked.kind === 'failure')
      await tab.whileAlive(tab.cdp.send('Network.clearBrowserCache'));
    return checked;
  }

  async #ofFile(file: FileCapture, visit: Visit): Promise<Capture> {
    const { status, headers, body } = file;
    if (status >= 300) return file;
    try {
      if (checkLength(headers, body) || endsAsItsFormatDoes(body)) return file;
    } catch (error) {
      return failureOf(error);
    }
    const copy = await this.#askAgain(file, visit);
    return copy && 'kind' in copy ? copy : { ...file, body: copy ?? body };
  }

  async #ofPage(page: Answer, tab: Tab, visit: Visit): Promise<FailureCapture | undefined> {
    const html = page.status < 300 && codingsOf(page.headers).length ? await tab.originalHtml() : undefined;
    if (html === undefined || endsAsHtml(html)) return undefined;
    const lastTag = /<\/\w+>\s*$/.exec(html.slice(-32))?.[0];
    const ending = lastTag && `${new URL(page.url).origin} ${lastTag}`;
    if (ending && this.#wholeEndings.has(ending)) return undefined;
    const copy = await this.#askAgain(page, visit);
    if (copy && 'kind' in copy) return copy;
    const whole = copy ? decodeBody(copy, page.headers['content-type']).text : '';
    // The last character may be half of one.
    const start = html.slice(0, endsAsHtml(whole) ? SAME_START : undefined).slice(0, -1);
    if (whole.length > html.length && whole.startsWith(start))
      return failureOf(new TruncatedBodyError('the compressed page breaks off'));
    if (ending) this.#wholeEndings.set(ending, true);
    return undefined;
  }

  /** Gives nothing where plain HTTP gets another answer or none, which is no evidence about the browser's. */
  async #askAgain({ url, status, headers }: Answer, visit: Visit): Promise<Buffer | FailureCapture | undefined> {
    const { client, settings, signal } = this.http;
    await this.turns.take(url, visit);
    this.cookies.noteBrowsing();
    await this.cookies.takeFromBrowser();
    const ask = async (timed: AbortSignal): Promise<Buffer | FailureCapture | undefined> => {
      const again = await client.get(url, timed);
      try {
        if (again.status !== status || again.headers['content-type'] !== headers['content-type']) return undefined;
        return await readBody(again.body, settings.maxSize);
      } catch (error) {
        return timed.aborted ? undefined : failureOf(error);
      } finally {
        again.body.destroy();
      }
    };
    return withTimeout(settings.timeout, signal, ask).catch(() => undefined);
  }
}
