/** The first shortcut: plain HTTP, for pages that scripts have been shown to add nothing of their own to. */
import { LRUCache } from 'lru-cache';
import type { MenuLinks } from '../../content/menu-links.js';
import { withLinks } from '../../content/page.js';
import { robotsIn } from '../../extract/metadata.js';
import { TooLargeError } from '../../limits.js';
import type { Capture, HeaderMap, PageCapture, Visit } from '../../model.js';
import { directivesIn } from '../../robots/directives.js';
import { captureOf, fetchPage, type HttpOptions, type ParsedPage } from '../http/load.js';
import type { CookieBridge } from '../load/cookie-bridge.js';
import { isErrorPage } from '../load/page-snapshot.js';
import type { Evidence, ScriptFiles } from './evidence.js';
import { serverPage, type Verdict } from './learning/site-model.js';
import { CLIENT_BLOCKED, isClientBlocked, needsBrowser } from './needs-browser.js';
import { notedHtml } from './noted-html.js';
import { OriginState } from './origin-state.js';
import { fetchOwnFiles } from './own-files.js';
import { PendingLoads } from './pending-loads.js';

/** How often a page waits for the full load of another before it goes to the browser itself. */
const MAX_WAITS = 2;

type Learned = Partial<Pick<PageCapture, 'isStatic' | 'disproved' | 'outdated' | 'why' | 'learned'>>;

export class PlainHttp {
  readonly #origins = new LRUCache<string, OriginState>({ max: 200 });
  /** Visits that plain HTTP failed at, which the browser is to try. */
  readonly #failed = new LRUCache<number, true>({ max: 10_000 });
  /** Why each visit was sent to the browser. */
  readonly #missed = new LRUCache<number, string>({ max: 10_000 });
  /** The patterns whose latest page asked to be neither kept nor followed. */
  readonly #leftOut = new LRUCache<string, true>({ max: 1000 });
  readonly #pending = new PendingLoads();

  constructor(
    private readonly http: HttpOptions,
    private readonly cookies: CookieBridge,
    private readonly menusAt: (url: string) => MenuLinks,
  ) {}

  #suits({ id, url, fullLoad, pattern = '' }: Visit): boolean {
    const address = new URL(url);
    const origin = this.#origins.get(address.origin);
    if (!origin || fullLoad || address.hash || this.#failed.has(id)) return false;
    return !origin.isBlocked && (this.#leftOut.has(pattern) || origin.hitRates.isWorthTrying(address));
  }

  /** Makes the visit over plain HTTP, or else by `inBrowser`, once that choice is worth making. */
  visit(visit: Visit, started: () => void, inBrowser: (started: () => void) => Promise<Capture>): Promise<Capture> {
    const origin = this.#originOf(visit);
    const choose = async (onStart = (): void => {}): Promise<Capture> => {
      if (this.#suits(visit)) return this.load(visit, started);
      try {
        const capture = await inBrowser(() => {
          onStart();
          started();
        });
        if (capture.kind !== 'redirect') origin.noteLoad();
        if (capture.kind === 'page') this.#asksToBeLeftOut(visit, capture.headers, capture.content.robots);
        return capture;
      } finally {
        this.#pending.end(visit.id);
      }
    };
    this.#pending.begin(visit.id);
    if (origin.isEarning) return origin.firstLoads.run(choose);
    return this.#missed.has(visit.id) ? origin.laterLoads.run(choose) : choose();
  }

  async load(visit: Visit, started: () => void): Promise<Capture> {
    this.#originOf(visit);
    await this.cookies.takeFromBrowser();
    const fetched = await fetchPage(visit, started, this.http);
    if (fetched.kind === 'parsed' && fetched.status < 400)
      return fetched.isEncodingGuessed ? this.#miss(visit, 'it declares no encoding') : this.#judge(visit, fetched);
    const capture = captureOf(fetched, this.http);
    const isBlocked = isClientBlocked(capture, visit.url);
    if (isBlocked || capture.kind === 'failure') this.#failed.set(visit.id, true);
    return isBlocked ? needsBrowser(CLIENT_BLOCKED) : capture;
  }

  /** Whether a full load of this address has anything to teach. */
  wantsEvidence(visit: Visit): boolean {
    const address = new URL(visit.url);
    const isAwaited = visit.isCheck || this.#missed.has(visit.id);
    return !address.hash && (isAwaited || this.#originOf(visit).hitRates.isWorthExamining(address));
  }

  /** Why a page that was not examined went to the browser. */
  whyNot(visit: Visit): string | undefined {
    if (new URL(visit.url).hash) return 'its address is a route of an app';
    const { isBlocked, why } = this.#originOf(visit);
    return isBlocked ? CLIENT_BLOCKED : why && `on a page like it, ${why}`;
  }

  async learn(visit: Visit, evidence: Evidence, scripts: ScriptFiles): Promise<Learned> {
    const address = new URL(visit.url);
    const origin = this.#originOf(visit);
    const missed = this.#missed.get(visit.id);
    this.#missed.delete(visit.id);
    const wasBlocked = this.#failed.delete(visit.id);
    if (wasBlocked) origin.blocks++;
    const finding = await origin.model.learn(evidence, scripts).catch((error: unknown) => {
      if (!(error instanceof TooLargeError)) throw error;
    });
    if (!finding) return {};
    origin.noteFinding(address, finding, missed !== undefined);
    const { isStatic, disproved, outdated } = finding;
    const refused = wasBlocked || origin.isBlocked ? CLIENT_BLOCKED : undefined;
    const why = origin.why ?? refused ?? missed ?? 'it is a sample, to learn whether plain HTTP gives the same page';
    const state = origin.stateToSave(disproved !== undefined);
    const learned = state === undefined ? undefined : { origin: address.origin, state };
    return { isStatic, why, learned, outdated, disproved: disproved ? [disproved] : [] };
  }

  /** What the scripts of such a page draw is of no use, so the next page of its pattern is first asked for without them. */
  #asksToBeLeftOut({ pattern }: Visit, headers: HeaderMap, robots: readonly string[]): boolean {
    const { noindex, nofollow } = directivesIn({ headers, content: { robots } }, this.http.settings);
    if (pattern) this.#leftOut.set(pattern, (noindex && nofollow) || undefined);
    return noindex && nofollow;
  }

  async #judge(visit: Visit, fetched: ParsedPage): Promise<Capture> {
    const leftOut =
      this.#asksToBeLeftOut(visit, fetched.headers, robotsIn(fetched.elements)) && captureOf(fetched, this.http);
    if (leftOut && leftOut.kind === 'page' && !isErrorPage(leftOut, visit.url)) return leftOut;
    const page = serverPage(fetched);
    const origin = this.#originOf(visit);
    const files = new Map<string, string | undefined>();
    for (let waits = 0; ; waits++) {
      const wanted = origin.model.filesOf(page).filter((address) => !files.has(address));
      for (const [address, text] of await fetchOwnFiles(visit.url, wanted, this.http)) files.set(address, text);
      const verdict = origin.model.judge(page, files);
      if (verdict.kind === 'serve') return this.#serve(visit, fetched, verdict);
      const loading = waits < MAX_WAITS && this.#pending.covering(verdict.unknown);
      if (!loading) {
        this.#pending.add(visit.id, verdict.unknown);
        verdict.trust?.noteFullLoad();
        return this.#miss(visit, verdict.why);
      }
      await loading;
    }
  }

  #serve(visit: Visit, page: ParsedPage, verdict: Verdict & { kind: 'serve' }): Capture {
    const { trust, hasNotes, hasOwnData, links, runsScripts } = verdict;
    const origin = this.#originOf(visit);
    const capture = captureOf(page, this.http);
    if (capture.kind !== 'page') return this.#miss(visit, 'without scripts it could not be read');
    if (isErrorPage(capture, visit.url)) return this.#miss(visit, 'without scripts it is blank or blocked');
    origin.hitRates.note(new URL(visit.url), 'served');
    origin.blocks = 0;
    if (trust.picksForCheck()) return this.#send(visit, 'it is a sample, to check that plain HTTP gives the same page');
    const html = hasNotes ? notedHtml(page.document) : capture.html;
    const content = withLinks(capture.content, links);
    const isStatic = !hasOwnData && !links.length;
    if (runsScripts) trust.noteServed(visit.id);
    return { ...capture, html, content, isStatic, shortcut: trust.name, runsScripts };
  }

  #miss(visit: Visit, why: string): Capture {
    this.#originOf(visit).hitRates.note(new URL(visit.url), 'missed');
    return this.#send(visit, why);
  }

  #send({ id }: Visit, why: string): Capture {
    this.#missed.set(id, why);
    return needsBrowser(why);
  }

  #originOf({ url, learned }: Visit): OriginState {
    const { origin } = new URL(url);
    const state =
      this.#origins.get(origin) ?? new OriginState(origin, this.http.settings.extract, this.menusAt(url), learned);
    this.#origins.set(origin, state);
    return state;
  }
}
