/** Chooses how each visit is made: the cheapest way that has been shown to give the same page. */
import type { Capture, PageCapture, Visit } from '../model.js';
import type { HttpClient } from '../net/http-client.js';
import type { Launcher } from './browser/launcher.js';
import { ActionStats } from './explore/action-stats.js';
import { Consent } from './explore/consent.js';
import { Views } from './explore/views.js';
import { isStandIn, type PageSnapshot } from './finishing.js';
import { loadInFull } from './full-load.js';
import { fetchAndRead } from './http/load.js';
import type { Machine, RenderSettings } from './settings.js';
import { CookieBridge } from './shortcuts/cookie-bridge.js';
import { InApp, type Trial } from './shortcuts/in-app.js';
import { PlainHttp } from './shortcuts/plain-http.js';
import type { Tab } from './tab/tab.js';
import type { Tabs } from './tab/tabs.js';

interface Given {
  readonly settings: RenderSettings;
  readonly machine: Machine;
  readonly client: HttpClient;
  readonly tabs: Tabs;
  readonly launcher: Launcher;
}

/** All that the visits of one crawl share. */
export interface FetchContext extends Given {
  readonly cookies: CookieBridge;
  readonly consent: Consent;
  readonly lessons: ActionStats;
  readonly views: Views;
}

const allowsShortcuts = ({ render, snapshots, waitFor, click }: RenderSettings): boolean =>
  render === 'auto' && !snapshots.needsFullLoads && !waitFor && !click.length;

export class Visitor {
  readonly #means: FetchContext;
  readonly #http: PlainHttp;
  readonly #inApp: InApp;

  constructor(given: Given) {
    const cookies = new CookieBridge(given.client.cookies, given.launcher);
    this.#means = { ...given, cookies, consent: new Consent(), lessons: new ActionStats(), views: new Views() };
    this.#http = new PlainHttp(this.#means);
    this.#inApp = new InApp(this.#means);
  }

  /** A page's fault is a failure capture. This throws only when the crawl cannot go on. */
  async visit(visit: Visit, started: () => void): Promise<Capture> {
    const means = this.#means;
    if (means.settings.render === 'never') return (await fetchAndRead(visit, started, means)).capture;
    if (visit.validators) return this.#http.load(visit, started);
    if (!allowsShortcuts(means.settings)) return loadInFull(visit, started, means);
    return this.#http.inTurn(visit, () => this.#cheapest(visit, started));
  }

  async #cheapest(visit: Visit, started: () => void): Promise<Capture> {
    if (!visit.fullLoad && this.#http.suits(visit)) return this.#http.load(visit, started);
    const attempt = visit.fullLoad ? undefined : await this.#inApp.attempt(visit, started);
    if (attempt && 'kind' in attempt) return attempt;
    return loadInFull(visit, started, this.#means, (tab, first, page) => this.#learn(visit, tab, first, page, attempt));
  }

  async #learn(visit: Visit, tab: Tab, first: PageSnapshot, page: PageCapture, trial?: Trial): Promise<PageCapture> {
    const { url } = visit;
    const { hasRouter } = first.appraisal;
    const mayBeStatic = this.#http.wantsEvidence(url);
    const original = (hasRouter || mayBeStatic) && !isStandIn(page, url) ? await tab.originalHtml() : undefined;
    if (original === undefined) return page;
    const evidence = { url, first, page, original, dataRequests: tab.traffic.dataRequests };
    const { isStatic = false, redo = [] } = mayBeStatic ? this.#http.learn(visit, evidence) : {};
    const redoInApp = hasRouter ? this.#inApp.learn(tab, evidence, trial) : undefined;
    return { ...page, isStatic, redo: [...redo, ...(redoInApp ?? [])] };
  }
}
