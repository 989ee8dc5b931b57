/** The first shortcut: plain HTTP, for pages that scripts have been shown to add nothing of their own to. */
import { LRUCache } from 'lru-cache';
import type { Extraction } from '../../config/extraction.js';
import type { MenuLinks } from '../../content/menu-links.js';
import { withLinks } from '../../content/page.js';
import { robotsIn } from '../../extract/metadata.js';
import { TooLargeError } from '../../limits.js';
import type { Capture, HeaderMap, PageCapture, Visit } from '../../model.js';
import type { AnalysedCapture } from '../../pipeline/analyse.js';
import { directivesIn } from '../../robots/directives.js';
import { fetchPage, type HttpOptions } from '../http/load.js';
import type { Download, ParsedPage } from '../http/read.js';
import { captureOf, parseDownload } from '../http/read.js';
import type { ReadTask } from '../http/reader-thread.js';
import type { CookieBridge } from '../load/cookie-bridge.js';
import { isErrorPage } from '../load/page-snapshot.js';
import type { Turns } from '../turns.js';
import type { Evidence, ScriptFiles } from './evidence.js';
import { serverPage } from './learning/inspector.js';
import type { Verdict } from './learning/site-model.js';
import { CLIENT_BLOCKED, isClientBlocked, needsBrowser } from './needs-browser.js';
import { OriginState } from './origin-state.js';
import { fetchOwnFiles } from './own-files.js';
import { PendingLoads } from './pending-loads.js';

/** How often a page waits for the full load of another before it goes to the browser itself. */
const MAX_WAITS = 2;
const MAX_HELD_BYTES = 50 * 1024 * 1024;

/** `handed` is the page as plain HTTP has just been given it, which spares the site a second request. */
type InBrowser = (started: () => void, handed?: Download) => Promise<Capture>;

const templateOf = (page: Capture | ParsedPage): string | undefined =>
  page.kind === 'parsed' && !page.isEncodingGuessed ? serverPage(page).scripts.template : undefined;

type Learned = Partial<Pick<PageCapture, 'isStatic' | 'confirmed' | 'disproved' | 'outdated' | 'why' | 'learned'>>;

export class PlainHttp {
  readonly #origins = new LRUCache<string, OriginState>({ max: 200 });
  /** Visits that plain HTTP failed at, which the browser is to try. */
  readonly #failed = new LRUCache<number, true>({ max: 10_000 });
  /** Why each visit was sent to the browser, with the page that it was given. */
  readonly #missed = new LRUCache<number, { readonly why: string; readonly download?: Download }>({
    maxSize: MAX_HELD_BYTES,
    sizeCalculation: ({ download }) => 1000 + (download?.body.length ?? 0),
  });
  readonly #templates = new WeakMap<Download, string>();
  /** The patterns whose latest page asked to be neither kept nor followed. */
  readonly #leftOut = new LRUCache<string, true>({ max: 1000 });
  readonly #pending = new PendingLoads();

  constructor(
    private readonly http: HttpOptions,
    private readonly cookies: CookieBridge,
    private readonly turns: Turns,
    private readonly menusAt: (url: string) => MenuLinks,
  ) {}

  #mayAsk(visit: Visit): boolean {
    return !new URL(visit.url).hash && !this.#failed.has(visit.id) && !this.#originOf(visit).isBlocked;
  }

  #suits(visit: Visit): boolean {
    if (visit.fullLoad || !this.#mayAsk(visit)) return false;
    return this.#leftOut.has(visit.pattern ?? '') || this.#originOf(visit).hitRates.isWorthTrying(new URL(visit.url));
  }

  /** Makes the visit over plain HTTP, or else by `inBrowser`, once that choice is worth making. */
  async visit(visit: Visit, started: () => void, inBrowser: InBrowser): Promise<Capture> {
    const origin = this.#originOf(visit);
    // While the site's first loads show whether it needs the browser, its other pages are fetched and held.
    const mayHold = origin.isEarning && origin.firstLoads.isFull && this.#mayAsk(visit) && !visit.fullLoad;
    const held = mayHold ? await this.#fetch(visit, started) : undefined;
    if (held && held.kind !== 'download') return held;
    const choose = async (onStart = (): void => {}): Promise<Capture> => {
      if (this.#suits(visit)) return held ? this.#read(visit, held) : this.load(visit, started);
      const download = held ?? this.#missed.get(visit.id)?.download;
      const handed = download?.url === visit.url && this.#mayHandOver(origin, download) ? download : undefined;
      if (held && !handed) await this.turns.take(visit.url, visit);
      try {
        const capture = await inBrowser(() => {
          onStart();
          started();
        }, handed);
        if (capture.kind !== 'redirect') origin.noteLoad();
        if (capture.kind === 'page') this.#asksToBeLeftOut(visit, capture.headers, capture.content.robots);
        return capture;
      } finally {
        this.#pending.end(visit.id);
        this.#missed.delete(visit.id);
      }
    };
    this.#pending.begin(visit.id);
    if (origin.isEarning) return origin.firstLoads.run(choose);
    return this.#missed.has(visit.id) ? origin.laterLoads.run(choose) : choose();
  }

  async load(visit: Visit, started: () => void): Promise<Capture> {
    const fetched = await this.#fetch(visit, started);
    return fetched.kind === 'download' ? this.#read(visit, fetched) : fetched;
  }

  /** Gives a download only for a page with a good status. */
  async #fetch(visit: Visit, started: () => void): Promise<Capture | Download> {
    this.#originOf(visit);
    await this.cookies.takeFromBrowser();
    const fetched = await fetchPage(visit, started, this.http);
    if (fetched.kind === 'download' && fetched.status < 400) return fetched;
    const capture = fetched.kind === 'download' ? captureOf(parseDownload(fetched), this.#extraction) : fetched;
    const isBlocked = isClientBlocked(capture, visit.url);
    if (isBlocked || capture.kind === 'failure') this.#failed.set(visit.id, true);
    return isBlocked ? needsBrowser(CLIENT_BLOCKED) : capture;
  }

  async #read(visit: Visit, download: Download): Promise<Capture> {
    const origin = this.#originOf(visit);
    const { readers } = this.http;
    const task = (): ReadTask => ({
      download,
      extraction: this.#extraction,
      analysis: visit.analysis,
      inspector: origin.inspector,
    });
    const { knowledge } = origin;
    const { capture, inspection } = (readers.hasRoom && (await readers.read(task()))) || {};
    if (capture && !inspection) return capture;
    // A thread has not seen the page's own files, nor what has been learned since it began.
    const isSound =
      inspection && knowledge === origin.knowledge && !origin.model.filesOf(visit.url, inspection.scripts).length;
    const verdict = isSound ? origin.model.verdictOn(visit.url, inspection.scripts, () => inspection) : undefined;
    if (
      verdict?.kind === 'serve' &&
      capture?.kind === 'page' &&
      !this.#asksToBeLeftOut(visit, capture.headers, capture.content.robots)
    )
      return this.#serve(visit, download, capture, verdict);
    const page = readers.timed(task, () => parseDownload(download));
    if (page.kind !== 'parsed') return page;
    return page.isEncodingGuessed ? this.#miss(visit, 'it declares no encoding') : this.#judge(visit, download, page);
  }

  /** The tab may be given the page in place of asking for it again, if it is of a kind that browsers are sent too. */
  #mayHandOver({ browsersTemplates }: OriginState, download: Download): boolean {
    const template = this.#templates.get(download) ?? templateOf(parseDownload(download));
    return !download.headers['set-cookie'] && template !== undefined && browsersTemplates.has(template);
  }

  get #extraction(): Extraction {
    return this.http.settings.extract;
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
    const missed = this.#missed.get(visit.id)?.why;
    const wasBlocked = this.#failed.delete(visit.id);
    if (wasBlocked) origin.blocks++;
    const finding = await origin.model.learn(evidence, scripts).catch((error: unknown) => {
      if (!(error instanceof TooLargeError)) throw error;
    });
    if (!finding) return {};
    origin.noteFinding(address, finding, missed !== undefined);
    const { isStatic, confirmed, disproved, outdated } = finding;
    const refused = wasBlocked || origin.isBlocked ? CLIENT_BLOCKED : undefined;
    const why = origin.why ?? refused ?? missed ?? 'it is a sample, to learn whether plain HTTP gives the same page';
    const state = origin.stateToSave(disproved !== undefined);
    const learned = state === undefined ? undefined : { origin: address.origin, parts: { http: state } };
    return {
      isStatic,
      why,
      learned,
      confirmed: confirmed ? [confirmed] : [],
      outdated,
      disproved: disproved ? [disproved] : [],
    };
  }

  /** What the scripts of such a page draw is of no use, so the next page of its pattern is first asked for without them. */
  #asksToBeLeftOut({ pattern }: Visit, headers: HeaderMap, robots: readonly string[]): boolean {
    const { noindex, nofollow } = directivesIn({ headers, content: { robots } }, this.http.settings);
    if (pattern) this.#leftOut.set(pattern, (noindex && nofollow) || undefined);
    return noindex && nofollow;
  }

  async #judge(visit: Visit, download: Download, fetched: ParsedPage): Promise<Capture> {
    const leftOut =
      this.#asksToBeLeftOut(visit, fetched.headers, robotsIn(fetched.elements)) && captureOf(fetched, this.#extraction);
    if (leftOut && leftOut.kind === 'page' && !isErrorPage(leftOut, visit.url)) return leftOut;
    const page = serverPage(fetched);
    const { model } = this.#originOf(visit);
    const files = new Map<string, string | undefined>();
    this.#templates.set(download, page.scripts.template);
    for (let waits = 0; ; waits++) {
      const wanted = model.filesOf(visit.url, page.scripts).filter((address) => !files.has(address));
      for (const [address, text] of await fetchOwnFiles(visit.url, wanted, this.http)) files.set(address, text);
      const verdict = model.judge(page, files);
      if (verdict.kind === 'serve')
        return this.#serve(visit, download, captureOf(fetched, this.#extraction, verdict.hasNotes), verdict);
      const loading = waits < MAX_WAITS && this.#pending.covering(verdict.unknown);
      if (!loading) {
        this.#pending.add(visit.id, verdict.unknown);
        verdict.trust?.noteFullLoad();
        return this.#miss(visit, verdict.why, download);
      }
      await loading;
    }
  }

  #serve(visit: Visit, download: Download, capture: AnalysedCapture, verdict: Verdict & { kind: 'serve' }): Capture {
    const { trust, hasOwnData, links, runsScripts } = verdict;
    const origin = this.#originOf(visit);
    if (capture.kind !== 'page') return this.#miss(visit, 'without scripts it could not be read');
    if (isErrorPage(capture, visit.url)) return this.#miss(visit, 'without scripts it is blank or blocked');
    origin.hitRates.note(new URL(visit.url), 'served');
    origin.blocks = 0;
    if (trust.picksForCheck())
      return this.#send(visit, 'it is a sample, to check that plain HTTP gives the same page', download);
    if (runsScripts) trust.noteServed(visit.id);
    return {
      ...capture,
      // An analysis is of the page with its own links alone.
      ...(links.length > 0 && { content: withLinks(capture.content, links), analysis: undefined }),
      isStatic: !hasOwnData && !links.length,
      shortcut: trust.name,
      isProvisional: runsScripts,
      runsScripts: runsScripts && !trust.hasCachedScripts,
    };
  }

  #miss(visit: Visit, why: string, download?: Download): Capture {
    this.#originOf(visit).hitRates.note(new URL(visit.url), 'missed');
    return this.#send(visit, why, download);
  }

  #send({ id }: Visit, why: string, download?: Download): Capture {
    this.#missed.set(id, { why, download });
    return needsBrowser(why);
  }

  #originOf({ url, learned }: Visit): OriginState {
    const { origin } = new URL(url);
    const state =
      this.#origins.get(origin) ??
      new OriginState(origin, this.http.settings.extract, this.menusAt(url), learned?.http);
    this.#origins.set(origin, state);
    return state;
  }
}
