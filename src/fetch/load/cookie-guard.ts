/**
 * Keeps a visit's own cookies from the other visits: those that its link's address set, such as a language, and those
 * that the server set while it was explored. Tabs share their cookies, so these are taken back when the visit ends,
 * and a page that was loaded in the meantime is loaded again, alone.
 */
import { LRUCache } from 'lru-cache';
import type { Capture, Visit } from '../../model.js';
import { type BrowserCookie, type Cookies, cookieKey, cookiesSetBy, type VisitCookies } from '../../net/cookies.js';
import { valuesFrom } from '../../net/preferences.js';
import { isOpaque } from '../../urls/opaque-values.js';
import type { Launcher } from '../browser/launcher.js';
import { CookieBridge } from './cookie-bridge.js';

/** A cookie with more values than this records where the visitor has been. Guarding it would load most pages twice. */
const MOST_VALUES = 50;
const ADDRESS = /^(\/|%2F|https?(:|%3A))/i;

interface Load {
  readonly hostname: string;
  readonly own: VisitCookies;
  /** By key: the cookies that were set while it was explored, and what each had been before. */
  readonly explored: Map<string, { readonly cookie: BrowserCookie; readonly earlier?: BrowserCookie }>;
  /** What it must have to itself on its host: the time until the page has been read, or its whole visit. */
  readonly alone?: Stage;
  readonly ends: Record<Stage, Ending>;
  isRunning: boolean;
  /** By key: the values of other visits' cookies that were in the browser while it ran. */
  readonly met: Map<string, string>;
  /** Those that it had met when its exploring began. Later ones reach it only if it then asks its server for something. */
  metWhileLoading?: Map<string, string>;
}

type Stage = 'loading' | 'visit';

interface Ending {
  readonly promise: Promise<void>;
  resolve(): void;
}

function ending(): Ending {
  let resolve = (): void => {};
  const promise = new Promise<void>((end) => {
    resolve = end;
  });
  return { promise, resolve };
}

const hasOwnCookies = ({ own, explored }: Load): boolean => own.held.size + explored.size > 0;

/** Exploring can take a minute, so one load waits for another's only where cookies may pass between them. */
async function turnAfter(earlier: Load, { alone }: Load): Promise<void> {
  if (!alone && !earlier.alone) return;
  await earlier.ends.loading.promise;
  if (alone === 'visit' || earlier.alone === 'visit' || (alone && hasOwnCookies(earlier)))
    await earlier.ends.visit.promise;
}

export interface ExploringCookies {
  /** Those that the page had when exploring began. */
  readonly before: readonly BrowserCookie[];
  noteRequest(): void;
  noteSet(url: string, setCookie: string): void;
}

const reaches = ({ domain }: BrowserCookie, hostname: string): boolean =>
  domain.startsWith('.') ? `.${hostname}`.endsWith(domain) : domain === hostname;

const expired = (cookie: BrowserCookie): BrowserCookie => ({ ...cookie, expires: 1 });

/** Taking back a session's renewed id could end the session. */
const isRenewal = ({ value }: BrowserCookie, earlier?: BrowserCookie): boolean =>
  earlier !== undefined && isOpaque(earlier.value) && isOpaque(value);

export class CookieGuard {
  readonly bridge: CookieBridge;
  readonly #loads = new Map<Visit, Load>();
  readonly #valuesByCookie = new LRUCache<string, Set<string>>({ max: 1000 });
  readonly #toRepeat = new LRUCache<number, Stage>({ max: 10_000 });

  constructor(
    private readonly cookies: Cookies,
    launcher: Pick<Launcher, 'context'>,
  ) {
    this.bridge = new CookieBridge(cookies, launcher, (all) => this.#shareable(all));
  }

  /** Runs a visit in the browser. Gives `needs-browser` if it must be repeated. */
  async run(visit: Visit, work: () => Promise<Capture>): Promise<Capture> {
    const own = this.cookies.ofVisit(visit);
    const load: Load = {
      hostname: new URL(visit.url).hostname,
      own,
      explored: new Map(),
      // A redirect that brings its cookie along depends on it, so no other visit may change it meanwhile.
      alone: own.held.size > 0 ? 'visit' : this.#toRepeat.get(visit.id),
      ends: { loading: ending(), visit: ending() },
      isRunning: false,
      met: new Map(),
    };
    this.#toRepeat.delete(visit.id);
    const before = [...this.#loads.values()].filter((each) => each.hostname === load.hostname);
    this.#loads.set(visit, load);
    let capture: Capture;
    try {
      await Promise.all(before.map((earlier) => turnAfter(earlier, load)));
      load.isRunning = true;
      await this.bridge.put([...own.held.values()]);
      capture = await work();
      await this.#takeBack(load);
    } finally {
      this.#loads.delete(visit);
      for (const { resolve } of Object.values(load.ends)) resolve();
    }
    if (load.alone === 'visit' || !this.#isAffected(load, visit, capture))
      return { ...capture, cookies: this.cookies.all().filter((cookie) => reaches(cookie, load.hostname)) };
    this.#toRepeat.set(visit.id, load.alone ? 'visit' : 'loading');
    const { fetchedBy, disproved, outdated } = capture;
    return { kind: 'needs-browser', fetchedBy, disproved, outdated };
  }

  /** From now on, the cookies that the visit's answers set are its own. */
  async beginExploring(visit: Visit): Promise<ExploringCookies> {
    const load = this.#loads.get(visit) as Load;
    this.bridge.noteBrowsing();
    await this.bridge.takeFromBrowser();
    load.metWhileLoading = new Map(load.met);
    load.ends.loading.resolve();
    const noteRequest = (): void => {
      load.metWhileLoading = undefined;
    };
    const before = this.#shared();
    const noteSet = (url: string, setCookie: string): void => {
      for (const cookie of cookiesSetBy(url, setCookie)) {
        const earlier = before.get(cookieKey(cookie));
        if (earlier?.value === cookie.value || isRenewal(cookie, earlier)) continue;
        load.explored.set(cookieKey(cookie), { cookie, earlier });
        // An answer may come after its visit has ended.
        if (this.#loads.get(visit) !== load) void this.bridge.put([earlier ?? expired(cookie)]);
      }
    };
    return { before: [...before.values()], noteRequest, noteSet };
  }

  async #takeBack(load: Load): Promise<void> {
    this.bridge.noteBrowsing();
    await this.bridge.takeFromBrowser();
    const own = [...load.own.held.values(), ...[...load.explored.values()].map(({ cookie }) => cookie)];
    if (!own.length) return;
    const shared = this.#shared();
    await this.bridge.put(own.map((cookie) => shared.get(cookieKey(cookie)) ?? expired(cookie)));
    for (const cookie of own) this.#noteMet(cookie, load);
  }

  /** The browser's cookies, with each that is a running visit's own as it was before that visit. */
  #shareable(all: readonly BrowserCookie[]): BrowserCookie[] {
    const shared = this.#shared();
    const shareable = new Map(all.map((cookie) => [cookieKey(cookie), cookie]));
    const restore = (key: string, earlier?: BrowserCookie): unknown =>
      earlier ? shareable.set(key, earlier) : shareable.delete(key);
    for (const load of this.#loads.values())
      for (const [key, { cookie, earlier }] of load.explored) {
        restore(key, earlier);
        this.#noteMet(cookie, load);
      }
    for (const [key, cookie] of shareable)
      if (this.#holdIfChosen(cookie, shared.get(key))) restore(key, shared.get(key));
    return [...shareable.values()];
  }

  /** Gives a changed cookie to the running visits whose link's address it repeats. Tells whether there were any. */
  #holdIfChosen(cookie: BrowserCookie, earlier?: BrowserCookie): boolean {
    if (earlier?.value === cookie.value) return false;
    const setters = this.#running(cookie).filter(({ own }) => own.repeatsAddress(cookie.value));
    if (!setters.length || setters.some(({ own }) => own.isSeed)) return false;
    const values = this.#valuesByCookie.get(cookieKey(cookie)) ?? new Set(earlier ? [earlier.value] : []);
    if (values.size >= MOST_VALUES) return false;
    this.#valuesByCookie.set(cookieKey(cookie), values.add(cookie.value));
    for (const { own } of setters) own.hold(cookie);
    this.#noteMet(cookie, ...setters);
    return true;
  }

  /** A new id, such as a tracker's, or an address to return to, chooses nothing that another page could show. */
  #noteMet(cookie: BrowserCookie, ...owners: Load[]): void {
    for (const load of isOpaque(cookie.value) || ADDRESS.test(cookie.value) ? [] : this.#running(cookie))
      if (!owners.includes(load)) load.met.set(cookieKey(cookie), cookie.value);
  }

  /** A page at an address that makes its own choice for a cookie, as `/en/` does, is not affected by another's. */
  #isAffected(load: Load, { url }: Visit, { kind }: Capture): boolean {
    const met = load.metWhileLoading ?? load.met;
    if (kind !== 'page') return kind === 'redirect' && met.size > 0;
    const isChosen = valuesFrom(url);
    return [...met].some(([key, value]) => ![value, ...(this.#valuesByCookie.get(key) ?? [])].some(isChosen));
  }

  #running(cookie: BrowserCookie): Load[] {
    return [...this.#loads.values()].filter(({ isRunning, hostname }) => isRunning && reaches(cookie, hostname));
  }

  #shared(): Map<string, BrowserCookie> {
    return new Map(this.cookies.all().map((cookie) => [cookieKey(cookie), cookie]));
  }
}
