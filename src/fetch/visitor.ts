/** Chooses how each visit is made: the cheapest way that has been shown to give the same page. */

import { looksLikeDocument } from '../extract/file-type.js';
import type { Capture, PageCapture, Visit, VisitSource } from '../model.js';
import type { HttpClient } from '../net/http-client.js';
import type { Trackers } from '../net/trackers.js';
import { withoutScriptState } from '../urls/normalise.js';
import { blankBecause } from '../verdicts/blank.js';
import type { Launcher } from './browser/launcher.js';
import { fetchAndRead, type HttpOptions } from './http/load.js';
import type { Download } from './http/read.js';
import { Readers } from './http/readers.js';
import { BodyCheck } from './load/body-check.js';
import { CookieGuard } from './load/cookie-guard.js';
import { Finisher } from './load/finisher.js';
import { type FullLoadOptions, loadInFull } from './load/full-load.js';
import { isErrorPage, type PageSnapshot } from './load/page-snapshot.js';
import type { Machine, RenderSettings } from './settings.js';
import { type Evidence, readScriptFiles, type ScriptFiles } from './shortcuts/evidence.js';
import { InApp, type Trial } from './shortcuts/in-app.js';
import { PlainHttp } from './shortcuts/plain-http.js';
import { SiteMemory } from './site-memory.js';
import { ScriptedLoads } from './steps/scripted-loads.js';
import type { Tab } from './tab/tab.js';
import type { Tabs } from './tab/tabs.js';
import { Turns } from './turns.js';

interface VisitorOptions {
  readonly settings: RenderSettings;
  readonly machine: Machine;
  readonly client: HttpClient;
  readonly tabs: Tabs;
  readonly launcher: Launcher;
  readonly source: Pick<VisitSource, 'preview' | 'turn' | 'signalOf'>;
}

const allowsShortcuts = ({ render, snapshots, waitFor, click, capture }: RenderSettings): boolean =>
  render === 'auto' && !snapshots.needsFullLoads && !waitFor && !click.length && !capture.length;

/** Steps and handlers may have sent a form, so their page is not loaded again. */
function isBlankWithout(capture: Capture, hosts: readonly string[]): boolean {
  if (capture.kind !== 'page' || capture.isScripted || capture.status >= 300) return false;
  const failedRequests = hosts.map((host) => ({ url: `https://${host}/`, error: 'left out' }));
  return (
    blankBecause({
      ...capture,
      diagnostics: { console: [], waitedFor: [], ...capture.diagnostics, failedRequests },
    }) !== undefined
  );
}

export class Visitor {
  readonly #allowsShortcuts: boolean;
  readonly #settings: RenderSettings;
  readonly #fullLoad: FullLoadOptions;
  readonly #httpOptions: HttpOptions;
  readonly #http: PlainHttp;
  readonly #inApp: InApp;
  readonly #scripted: ScriptedLoads;
  readonly #cookieGuard: CookieGuard;
  readonly #turns: Turns;
  readonly #memory: SiteMemory;
  readonly #trackers?: Trackers;
  readonly #source: VisitorOptions['source'];

  constructor({ settings, machine, client, tabs, launcher, source }: VisitorOptions) {
    this.#source = source;
    this.#turns = new Turns(source, settings.delay, machine.signal);
    this.#cookieGuard = new CookieGuard(client.cookies, launcher);
    const cookies = this.#cookieGuard.bridge;
    const finisher = new Finisher(settings, this.#cookieGuard, (visit, page) => source.preview?.(visit, page));
    const http = { settings, client, signal: machine.signal, readers: new Readers() };
    this.#settings = settings;
    this.#httpOptions = http;
    this.#allowsShortcuts = allowsShortcuts(settings);
    this.#fullLoad = { settings, launcher, tabs, cookies, finisher, bodies: new BodyCheck(http, cookies, this.#turns) };
    this.#scripted = new ScriptedLoads(settings, machine, client, this.#fullLoad, this.#cookieGuard, this.#turns);
    this.#http = new PlainHttp(http, cookies, this.#turns, (url) => finisher.menusAt(url));
    this.#inApp = new InApp({ settings, http, tabs, cookies, finisher });
    this.#memory = new SiteMemory(finisher.actionStats, this.#inApp);
    this.#trackers = launcher.trackers;
  }

  /** A page's fault is a failure capture. This throws only when the crawl cannot go on. */
  async visit(visit: Visit, onSent: () => void): Promise<Capture> {
    const started = (): void => {
      this.#turns.noteSent(visit.url);
      onSent();
    };
    this.#memory.restore(visit);
    this.#trackers?.allowOwnerOf(visit.url);
    if (visit.standalone) return this.#inBrowser(visit, () => loadInFull(visit, started, this.#standaloneLoad(visit)));
    if (this.#scripted.takes(visit)) return this.#inBrowser(visit, () => this.#scripted.load(visit, started));
    if (visit.validators) return this.#http.load(visit, started);
    if (!this.#allowsShortcuts) return this.#inBrowser(visit, () => loadInFull(visit, started, this.#fullLoad));
    return this.#http.visit(visit, started, (sent, handed) =>
      this.#inBrowser(visit, () => this.#inAppOrInFull(visit, sent, handed)),
    );
  }

  close(): Promise<void> {
    return this.#httpOptions.readers.close();
  }

  #standaloneLoad(visit: Visit): FullLoadOptions {
    const snapshots = { ...this.#settings.snapshots, screenshot: 'viewport' } as const;
    const settings = visit.standalone === 'debug' ? { ...this.#settings, explore: false, snapshots } : this.#settings;
    const finisher = new Finisher(settings, this.#cookieGuard);
    return { ...this.#fullLoad, settings, finisher, signal: this.#source.signalOf?.(visit) };
  }

  async #inBrowser(visit: Visit, load: () => Promise<Capture>): Promise<Capture> {
    const loaded = await this.#withTrackersIfBlank(visit, () => this.#cookieGuard.run(visit, load));
    const capture = this.#memory.withLearned(visit, loaded);
    if (capture.kind !== 'page') return capture;
    if (!looksLikeDocument(capture.content.text))
      return { ...capture, url: withoutScriptState(capture.url, visit.url) };
    // The browser has shown a file that was sent as HTML, and does not keep its bytes.
    await this.#turns.take(visit.url, visit);
    const again = await fetchAndRead(visit, () => {}, this.#httpOptions);
    return again.kind === 'page' && again.status === capture.status ? capture : again;
  }

  async #withTrackersIfBlank(visit: Visit, load: () => Promise<Capture>): Promise<Capture> {
    const capture = await load();
    const hosts = capture.diagnostics?.blockedHosts;
    if (!this.#trackers || !hosts || !isBlankWithout(capture, hosts)) return capture;
    await this.#turns.take(visit.url, visit);
    const refuseAgain = this.#trackers.allow(hosts);
    const again = await load();
    if (again.kind !== 'page' || isBlankWithout(again, hosts)) refuseAgain();
    return again;
  }

  async #inAppOrInFull(visit: Visit, started: () => void, handed?: Download): Promise<Capture> {
    const attempt = visit.fullLoad ? undefined : await this.#inApp.attempt(visit, started);
    if (attempt && 'kind' in attempt) return attempt;
    const before = { trial: attempt, beganAt: performance.now() };
    return loadInFull(visit, started, { ...this.#fullLoad, handed }, (tab, first, page) =>
      this.#learn(visit, tab, first, page, before),
    );
  }

  async #learn(
    visit: Visit,
    tab: Tab,
    first: PageSnapshot,
    page: PageCapture,
    { trial, beganAt }: { trial?: Trial; beganAt: number },
  ): Promise<PageCapture> {
    const { url } = visit;
    const { hasRouter } = first.appraisal;
    const mayBeStatic = this.#http.wantsEvidence(visit);
    const original = (hasRouter || mayBeStatic) && !isErrorPage(page, url) ? await tab.originalHtml() : undefined;
    const why = this.#http.whyNot(visit);
    if (original === undefined) return { ...page, why };
    const evidence: Evidence = {
      url,
      original,
      encoding: first.reading.encoding,
      first: first.reading,
      explored: page.content,
      beganAt,
      answers: [...tab.answers.all],
      bodyOf: ({ requestId }) => tab.textOf(requestId),
      isPartial: page.cutShort !== undefined || tab.traffic.hasFailedData,
    };
    let reading: Promise<ScriptFiles> | undefined;
    const scripts = (): Promise<ScriptFiles> => (reading ??= readScriptFiles(evidence));
    const http = mayBeStatic ? await this.#http.learn(visit, evidence, await scripts()) : {};
    const app = hasRouter ? await this.#inApp.learn(tab, { url, original, first, page, scripts }, trial) : {};
    const both = [http, app];
    return {
      ...{ ...page, why, ...http },
      confirmed: both.flatMap((each) => each.confirmed ?? []),
      disproved: both.flatMap((each) => each.disproved ?? []),
      outdated: both.flatMap((each) => each.outdated ?? []),
    };
  }
}
