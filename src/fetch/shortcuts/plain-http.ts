/** The first shortcut: plain HTTP, for pages that scripts have been shown to add nothing to. */
import { LRUCache } from 'lru-cache';
import pLimit, { type LimitFunction } from 'p-limit';
import { wallOf } from '../../extract/walls.js';
import { TooLargeError } from '../../limits.js';
import type { Capture, Visit } from '../../model.js';
import { within } from '../deadline.js';
import { type Fetching, fetchAndRead, type HttpOptions } from '../http/load.js';
import type { CookieBridge } from '../load/cookie-bridge.js';
import { isErrorPage } from '../load/page-snapshot.js';
import type { Evidence } from './evidence.js';
import { featuresOf } from './features.js';
import { type Finding, StaticSite } from './static-site.js';

export const NEEDS_BROWSER: Capture = { kind: 'needs-browser', fetchedBy: 'http' };

/** A page that turns out to need the browser costs the site a second request, so trying depends on a folder's record of success. */
const SUCCESS = { most: 8, least: -4, miss: -2 };
/** Where trying has stopped, one full load in this many is still examined. */
const EXAMINE_EVERY = 10;
/** A site that has let the browser in this often, after turning plain HTTP away, is left to the browser. */
const MOST_BLOCKS = 3;
/** While a site is earning the shortcut, its other visits wait, though not for long, rather than open a tab each. */
const EARNING = { turnMs: 300, mostLoads: 5 };

interface Origin {
  readonly site: StaticSite;
  /** By first folder. The empty name holds the whole origin's. */
  readonly success: LRUCache<string, number>;
  blocks: number;
  passedOver: number;
  /** Its latest full load needed no scripts, so a few more may earn the shortcut. */
  isPromising: boolean;
  promises: number;
  readonly earning: LimitFunction;
}

const folderOf = ({ pathname }: URL): string => /^\/([^/]*\/)?/.exec(pathname)?.[0] ?? '/';

/** An answer that a browser may be spared: the site could not be reached, or has refused. */
export function isClientBlocked(capture: Capture, url: string): boolean {
  if (capture.kind === 'failure') return capture.reason === 'network';
  if (!('status' in capture)) return false;
  const isChallenge = capture.kind === 'page' && [429, 503].includes(capture.status) && wallOf(capture, url);
  return [400, 401, 403, 405, 406, 412].includes(capture.status) || Boolean(isChallenge);
}

export class PlainHttp {
  readonly #origins = new LRUCache<string, Origin>({ max: 1000 });
  /** Visits that plain HTTP failed at, which the browser is to try. */
  readonly #failed = new LRUCache<number, true>({ max: 10_000 });

  constructor(
    private readonly http: HttpOptions,
    private readonly cookies: CookieBridge,
  ) {}

  suits({ id, url }: Visit): boolean {
    const address = new URL(url);
    const origin = this.#origins.get(address.origin);
    if (!origin || address.hash || this.#failed.has(id)) return false;
    return origin.blocks < MOST_BLOCKS && this.#successAt(origin, address) > 0;
  }

  /** Runs `choose`, which picks the way for a visit and takes it, once that choice is worth making. */
  inTurn(visit: Visit, choose: () => Promise<Capture>): Promise<Capture> {
    const origin = this.#origins.get(new URL(visit.url).origin);
    const isEarning = (): boolean => Boolean(origin?.isPromising) && !this.suits(visit);
    if (!origin || !isEarning()) return choose();
    return new Promise((resolve) => {
      void origin.earning(async () => {
        const mustWait = isEarning();
        const visiting = choose();
        resolve(visiting);
        if (mustWait) await within(EARNING.turnMs, visiting).catch(() => {});
      });
    });
  }

  async load(visit: Visit, started: () => void): Promise<Capture> {
    await this.cookies.takeFromBrowser();
    const fetching = await fetchAndRead(visit, started, this.http);
    const { capture } = fetching;
    const isBlocked = isClientBlocked(capture, visit.url);
    if (isBlocked || capture.kind === 'failure') this.#failed.set(visit.id, true);
    if (isBlocked) return NEEDS_BROWSER;
    return capture.kind !== 'page' || capture.status >= 400 || this.#vouchesFor(visit, fetching)
      ? capture
      : NEEDS_BROWSER;
  }

  /** Whether a full load of this address has anything to teach. */
  wantsEvidence(url: string): boolean {
    const address = new URL(url);
    const origin = this.#originOf(address);
    return (
      !address.hash && (this.#successAt(origin, address) > SUCCESS.least || ++origin.passedOver % EXAMINE_EVERY === 0)
    );
  }

  learn({ id, fullLoad }: Visit, evidence: Evidence): Partial<Finding> {
    const address = new URL(evidence.url);
    const origin = this.#originOf(address);
    if (this.#failed.delete(id)) origin.blocks++;
    try {
      const finding = origin.site.learn(evidence, this.http.settings.extract);
      origin.isPromising = finding.isStatic && !finding.isServable && ++origin.promises <= EARNING.mostLoads;
      if (!fullLoad) this.#noteSuccess(origin, address, finding.isServable ? 1 : finding.isStatic ? 0 : -1);
      return finding;
    } catch (error) {
      if (error instanceof TooLargeError) return {};
      throw error;
    }
  }

  #vouchesFor({ id, url }: Visit, { capture, elements = [], isEncodingGuessed }: Fetching): boolean {
    const address = new URL(url);
    const origin = this.#originOf(address);
    const isSound = capture.kind === 'page' && !isEncodingGuessed && !isErrorPage(capture, url);
    const trust = isSound ? origin.site.trustFor(featuresOf(elements)) : undefined;
    this.#noteSuccess(origin, address, trust ? 1 : SUCCESS.miss);
    if (!trust || trust.picksForCheck()) return false;
    trust.noteServed(id);
    origin.blocks = 0;
    return true;
  }

  #originOf({ origin }: URL): Origin {
    const known = this.#origins.get(origin) ?? {
      site: new StaticSite(),
      success: new LRUCache({ max: 100 }),
      blocks: 0,
      passedOver: 0,
      isPromising: false,
      promises: 0,
      earning: pLimit(1),
    };
    this.#origins.set(origin, known);
    return known;
  }

  #successAt({ success }: Origin, address: URL): number {
    return success.get(folderOf(address)) ?? success.get('') ?? 0;
  }

  #noteSuccess(origin: Origin, address: URL, change: number): void {
    const moved = (success: number): number => Math.max(SUCCESS.least, Math.min(SUCCESS.most, success + change));
    origin.success
      .set(folderOf(address), moved(this.#successAt(origin, address)))
      .set('', moved(origin.success.get('') ?? 0));
  }
}
