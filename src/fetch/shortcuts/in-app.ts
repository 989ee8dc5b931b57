/** The second shortcut: asking a running app's router for the page, where that has been shown to give the same page. */
import { hash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { LRUCache } from 'lru-cache';
import type { Capture, Content, PageCapture, Visit } from '../../model.js';
import { withoutFragment } from '../../urls/normalise.js';
import { isSameSite } from '../../urls/scope.js';
import { CrawlSession } from '../../verdicts/session.js';
import { within } from '../deadline.js';
import { onlyReads } from '../explore/read-only.js';
import { fetchAndRead, type HttpOptions } from '../http/load.js';
import type { CookieBridge } from '../load/cookie-bridge.js';
import type { Finisher } from '../load/finisher.js';
import { isErrorPage, type PageSnapshot, READING_MS, type TabVisit, takeSnapshot } from '../load/page-snapshot.js';
import type { RenderSettings } from '../settings.js';
import type { Navigation } from '../tab/navigation.js';
import { waitUntilReady } from '../tab/readiness.js';
import type { Tab } from '../tab/tab.js';
import type { Tabs } from '../tab/tabs.js';
import { isClientBlocked, needsBrowser } from './needs-browser.js';
import type { SavedTrust } from './trust.js';
import { type LoadedScripts, Trust } from './trust.js';

const fetchedBy = 'in-app';
const MATCHES_NEEDED = 3;
/** Tries that give no page, beyond those paid for by pages served, after which an app is left alone. */
const MAX_MISSES = 5;
const MISSES_PAID_BY_A_PAGE = 0.25;
const MAX_SHAPES = 200;
const SHARED = '*';

export interface InAppOptions {
  readonly settings: Pick<
    RenderSettings,
    'timeout' | 'explore' | 'click' | 'noClick' | 'extract' | 'allowUnsafe' | 'session'
  >;
  readonly http: HttpOptions;
  readonly tabs: Tabs;
  readonly cookies: CookieBridge;
  readonly finisher: Finisher;
}

/** All pages for which a server sends the same HTML, as drawn in a tab that has or has not been clicked in. */
interface App {
  readonly shell: string;
  readonly trust: Trust;
  /** The kinds of address that have been checked against a full load. */
  readonly shapes: Set<string>;
  misses: number;
}

interface SavedApp {
  readonly name: string;
  readonly shell: string;
  readonly trust: SavedTrust;
  readonly shapes: readonly string[];
}

/** An app as it runs in one tab. */
interface Running {
  readonly origin: string;
  readonly shell: string;
  readonly answer: Navigation['answer'];
  /** The address that the answer was for. */
  readonly document: string;
  readonly text: string;
  /** The tab's count of loads at that time. Any later load has replaced the app. */
  readonly loads: number;
  /** Exploring changed what it shows, so it may be in any state. */
  readonly isChanged: boolean;
}

interface FullLoad {
  readonly url: string;
  readonly original: string;
  readonly first: PageSnapshot;
  readonly page: PageCapture;
  scripts(): Promise<LoadedScripts>;
}

/** What the router drew for a page that is about to be loaded in full. */
export interface Trial {
  readonly app: App;
  readonly content?: Content;
}

/** Without the tokens that differ in every response. */
const shellOf = (html: string): string =>
  hash('sha1', html.replace(/^\ufeff|\snonce=("[^"]*"|'[^']*')|<meta[^<>]{0,300}csrf[^<>]{0,300}>/gi, ''), 'base64');

/** Routes differ by their first folder, their depth and their parameters. */
function shapeOf(url: string): string {
  const { pathname, search, hash: fragment } = new URL(url);
  const [path = '', query] = (fragment ? fragment.replace(/^#!?/, '') : pathname + search).split('?');
  const segments = path.split('/');
  return `${segments.length > 2 ? segments[1] : ''} ${segments.length} ${[...new URLSearchParams(query).keys()]}`;
}

/** Scripts often add an icon or a field that changes nothing in a record. */
const recorded = ({ hasMedia, hasPasswordField, hiddenValues, ...rest }: Content): object => rest;

const nameOf = (origin: string, shell: string, isClicked: boolean): string =>
  `in-app ${origin} ${shell}${isClicked ? ' clicked' : ''}`;

const isUsable = ({ trust, misses }: App): boolean => !trust.isDropped && misses < MAX_MISSES;

/** Gives the name of the app's trust, if the trial proved it wrong. */
function judgeTrial({ app, content }: Trial, shell: string, { url, first }: FullLoad): string[] {
  if (app.shell !== shell || !content) app.misses++;
  else if (!isDeepStrictEqual(recorded(content), recorded(first.page.content))) return [app.trust.drop()];
  else {
    app.trust.noteMatch();
    app.misses = Math.max(0, app.misses - 1);
    if (app.shapes.size < MAX_SHAPES) app.shapes.add(shapeOf(url));
  }
  return [];
}

export class InApp {
  readonly #apps = new LRUCache<string, App>({ max: 200 });
  /** The first address for which each shell was sent, or `SHARED` once it has been sent for another. */
  readonly #shells = new LRUCache<string, string>({ max: 200 });
  #running = new WeakMap<Tab, Running>();

  constructor(private readonly options: InAppOptions) {}

  /** Serves the visit; or tries the router, for the full load to be compared with; or has no app for it. */
  async attempt(visit: Visit, started: () => void): Promise<Capture | Trial | undefined> {
    const { tabs } = this.options;
    const tab = tabs.takeIdle((each) => this.#mayDraw(this.#runningIn(each), visit.url));
    if (!tab) return undefined;
    const running = this.#runningIn(tab) as Running;
    const app = this.#appOf(running, tab);
    try {
      if (app.trust.isEarned && app.shapes.has(shapeOf(visit.url)) && !app.trust.picksForCheck())
        return await this.#serve(tab, running, visit, started);
      const drawn = await this.#route(tab, running, visit, running.answer);
      return { app, content: drawn?.snapshot.page.content };
    } finally {
      this.options.cookies.noteBrowsing();
      tabs.release(tab);
    }
  }

  /** Notes the app that a full load has started in `tab`, and gives what that load has shown to be wrong. */
  async learn(tab: Tab, load: FullLoad, trial?: Trial): Promise<Pick<Capture, 'confirmed' | 'disproved' | 'outdated'>> {
    const { url, original, first, page } = load;
    const { status, headers } = page;
    const shell = shellOf(original);
    const place = { origin: new URL(url).origin, shell, answer: { status, headers }, document: withoutFragment(url) };
    const isShared = (this.#shells.get(place.origin + shell) ?? place.document) !== place.document;
    this.#shells.set(place.origin + shell, isShared ? SHARED : place.document);
    const apps = [false, true].flatMap((isClicked) => this.#apps.get(nameOf(place.origin, shell, isClicked)) ?? []);
    const tried = apps.filter((app) => app === trial?.app || app.trust.hasMatched);
    const scripts = tried.length ? await load.scripts() : undefined;
    const outdated = tried.map(({ trust }) => scripts && trust.noteScripts(scripts));
    const isRedeployed = outdated.some(Boolean);
    // The other tabs still run the old script, as the trial's did.
    if (isRedeployed) this.#running = new WeakMap();
    this.#note(tab, place, first, page);
    const disproved = trial && !isRedeployed ? judgeTrial(trial, shell, load) : [];
    const confirmed = trial?.content && trial.app.trust.isEarned ? [trial.app.trust.name] : [];
    return { confirmed, disproved, outdated: outdated.flatMap((ids) => ids ?? []) };
  }

  /** The origin's apps whose routers have drawn the right pages, for a later run. */
  save(origin: string): string {
    const apps = [...this.#apps].filter(([name, app]) => name.startsWith(`in-app ${origin} `) && app.trust.hasMatched);
    return JSON.stringify(
      apps.map(
        ([name, { shell, trust, shapes }]): SavedApp => ({ name, shell, trust: trust.save(), shapes: [...shapes] }),
      ),
    );
  }

  restore(origin: string, saved = '[]'): void {
    for (const { name, shell, trust, shapes } of JSON.parse(saved) as SavedApp[]) {
      this.#apps.set(name, {
        shell,
        trust: new Trust(name, MATCHES_NEEDED, trust),
        shapes: new Set(shapes),
        misses: 0,
      });
      this.#shells.set(origin + shell, SHARED);
    }
  }

  async #serve(tab: Tab, running: Running, visit: Visit, started: () => void): Promise<Capture> {
    const app = this.#appOf(running, tab);
    const { url } = visit;
    const missed = (): Capture => {
      app.misses++;
      return needsBrowser("the app's router did not draw it");
    };
    let { answer } = running;
    if (withoutFragment(url) === running.document) started();
    else {
      // The router cannot know that the server has moved this page, or has a page of its own there.
      await this.options.cookies.takeFromBrowser();
      const capture = await fetchAndRead(visit, started, this.options.http);
      if (isClientBlocked(capture, url)) return missed();
      if (capture.kind !== 'page' || capture.status >= 400) return capture;
      if (shellOf(capture.html) !== app.shell) return missed();
      answer = { status: capture.status, headers: capture.headers };
      await this.options.cookies.giveToBrowser();
    }
    const drawn = await this.#route(tab, running, visit, answer);
    if (!drawn) return missed();
    const capture = await this.options.finisher.finish(drawn.tabVisit, drawn.snapshot).catch(() => undefined);
    if (!capture || !app.trust.isEarned || tab.traffic.lost) return missed();
    this.#note(tab, { ...running, answer, document: withoutFragment(url) }, drawn.snapshot, capture);
    app.misses = Math.max(0, app.misses - MISSES_PAID_BY_A_PAGE);
    app.trust.noteServed(visit.id);
    return { ...capture, shortcut: app.trust.name, isProvisional: true, runsScripts: !app.trust.hasCachedScripts };
  }

  /** Gives nothing unless the router has plainly drawn a new and sound page at that very address. */
  async #route(
    tab: Tab,
    { text }: Running,
    visit: Visit,
    answer: Navigation['answer'],
  ): Promise<{ tabVisit: TabVisit; snapshot: PageSnapshot } | undefined> {
    const { settings } = this.options;
    const { url } = visit;
    const navigation = tab.expectRoute(url, answer);
    const tabVisit = { visit, tab, navigation, fetchedBy } as const;
    const blocked: string[] = [];
    const drawing = async (): Promise<PageSnapshot | Capture | undefined> => {
      if (tab.interceptor.isWatched) await this.#resume(tab, url, blocked);
      await tab.worlds.call(tab.worlds.main, 'goTo', url);
      const { cutShort } = await waitUntilReady(tab, { deadline: Date.now() + settings.timeout });
      return cutShort ? undefined : takeSnapshot(tabVisit, settings);
    };
    const racing = tab.whileAlive(Promise.race([drawing(), navigation.ended]));
    const snapshot = await within(settings.timeout + READING_MS, racing).catch(() => tab.halt());
    navigation.close();
    if (snapshot?.kind !== 'snapshot') return undefined;
    const { page, appraisal } = snapshot;
    const hasTrouble =
      blocked.length > 0 ||
      tab.traffic.hasFailedData ||
      tab.traffic.lost ||
      page.diagnostics?.console.some(({ level }) => level === 'exception');
    const isSound = !hasTrouble && !appraisal.hasBanner && !isErrorPage(page, url);
    return isSound && unescape(page.url) === unescape(url) && page.content.text !== text
      ? { tabVisit, snapshot }
      : undefined;
  }

  /** Lets a page that was clicked move on. A click may have set off a write that comes later, so writes stay blocked. */
  async #resume(tab: Tab, url: string, blocked: string[]): Promise<void> {
    const { allowUnsafe, session: start } = this.options.settings;
    const rules = { allowUnsafe, session: new CrawlSession(start) };
    await tab.interceptor.open({
      allows: (request) => {
        const isRead = onlyReads(request, rules);
        if (!isRead && isSameSite(request.url, url)) blocked.push(request.url);
        return isRead;
      },
      onLeaving: () => {},
    });
    await tab.worlds.call(tab.worlds.main, 'endExploring');
  }

  #note(tab: Tab, place: Omit<Running, 'text' | 'loads' | 'isChanged'>, { page }: PageSnapshot, last: Capture): void {
    const { text } = page.content;
    const isChanged = tab.interceptor.isWatched && (last.kind !== 'page' || last.content.text !== text);
    this.#running.set(tab, { ...place, text, loads: tab.loads, isChanged });
  }

  /** Where the server writes each page's own HTML, the router is never of use, and is not tried. */
  #mayDraw(running: Running | undefined, url: string): boolean {
    if (running?.origin !== new URL(url).origin) return false;
    return running.document === withoutFragment(url) || this.#shells.get(running.origin + running.shell) === SHARED;
  }

  #runningIn(tab: Tab): Running | undefined {
    const running = this.#running.get(tab);
    return running?.loads === tab.loads && !running.isChanged && isUsable(this.#appOf(running, tab))
      ? running
      : undefined;
  }

  /** A click may change an app in ways that do not show, so the router is trusted apart in tabs that were clicked in. */
  #appOf({ origin, shell }: Running, tab: Tab): App {
    const name = nameOf(origin, shell, tab.interceptor.isWatched);
    const app = this.#apps.get(name) ?? { shell, trust: new Trust(name, MATCHES_NEEDED), shapes: new Set(), misses: 0 };
    this.#apps.set(name, app);
    return app;
  }
}
