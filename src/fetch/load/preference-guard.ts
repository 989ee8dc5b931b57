/**
 * Keeps a cookie that a link's address set, such as a language, from the other visits. Tabs share their cookies, so it
 * is taken back when its visit ends, and a page that was loaded in the meantime is loaded again.
 */
import { LRUCache } from 'lru-cache';
import type { Capture, Visit } from '../../model.js';
import { type BrowserCookie, type Cookies, cookieKey, type VisitCookies } from '../../net/cookies.js';
import type { Launcher } from '../browser/launcher.js';
import { within } from '../deadline.js';
import { CookieBridge } from './cookie-bridge.js';

/** A cookie with more values than this records where the visitor has been. Guarding it would load most pages twice. */
const MOST_VALUES = 50;
/** A browser that hangs must not cost the page that it has already given. */
const BROWSER_MS = 10_000;

interface Load {
  readonly hostname: string;
  readonly own: VisitCookies;
  /** No other load of its host runs beside it. */
  readonly isAlone: boolean;
  readonly ended: Promise<void>;
  hasBegun: boolean;
  /** Another visit's preference was in the browser while it ran. */
  isAffected: boolean;
}

const reaches = ({ domain }: BrowserCookie, hostname: string): boolean =>
  domain.startsWith('.') ? `.${hostname}`.endsWith(domain) : domain === hostname;

export class PreferenceGuard {
  readonly bridge: CookieBridge;
  readonly #loads = new Set<Load>();
  readonly #valuesByCookie = new LRUCache<string, Set<string>>({ max: 1000 });
  readonly #toRepeat = new LRUCache<number, true>({ max: 10_000 });

  constructor(
    private readonly cookies: Cookies,
    private readonly launcher: Pick<Launcher, 'context'>,
  ) {
    this.bridge = new CookieBridge(cookies, launcher, (all) => this.#withoutPreferences(all));
  }

  /** Runs a visit in the browser. Gives `needs-browser` if it must be repeated, which is then done alone. */
  async run(visit: Visit, work: () => Promise<Capture>): Promise<Capture> {
    let end = (): void => {};
    const load: Load = {
      hostname: new URL(visit.url).hostname,
      own: this.cookies.ofVisit(visit),
      isAlone: this.#toRepeat.delete(visit.id),
      ended: new Promise((resolve) => {
        end = resolve;
      }),
      hasBegun: false,
      isAffected: false,
    };
    const before = [...this.#loads].filter((each) => each.hostname === load.hostname && (load.isAlone || each.isAlone));
    this.#loads.add(load);
    let capture: Capture;
    try {
      await Promise.all(before.map(({ ended }) => ended));
      load.hasBegun = true;
      await this.#setInBrowser([...load.own.held.values()]);
      capture = await work();
      await within(BROWSER_MS, this.#takeBack(load)).catch(() => {});
    } finally {
      this.#loads.delete(load);
      end();
    }
    if (!load.isAffected || load.isAlone || (capture.kind !== 'page' && capture.kind !== 'redirect')) return capture;
    this.#toRepeat.set(visit.id, true);
    return { kind: 'needs-browser', fetchedBy: capture.fetchedBy, disproved: capture.disproved };
  }

  async #takeBack({ own }: Load): Promise<void> {
    this.bridge.noteBrowsing();
    await this.bridge.takeFromBrowser();
    if (!own.held.size) return;
    const shared = this.#shared();
    await this.#setInBrowser([...own.held].map(([key, cookie]) => shared.get(key) ?? { ...cookie, expires: 1 }));
    for (const cookie of own.held.values()) this.#markAffected(cookie);
  }

  /** The browser's cookies, with each preference of a running visit as it was before that visit. */
  #withoutPreferences(all: readonly BrowserCookie[]): BrowserCookie[] {
    const shared = this.#shared();
    return all.flatMap((cookie) => {
      const earlier = shared.get(cookieKey(cookie));
      if (earlier?.value === cookie.value) return cookie;
      const setters = this.#running(cookie).filter(({ own }) => own.repeatsAddress(cookie.value));
      if (!setters.length || setters.some(({ own }) => own.isSeed)) return cookie;
      const values = this.#valuesByCookie.get(cookieKey(cookie)) ?? new Set(earlier ? [earlier.value] : []);
      if (values.size >= MOST_VALUES) return cookie;
      this.#valuesByCookie.set(cookieKey(cookie), values.add(cookie.value));
      for (const { own } of setters) own.hold(cookie);
      this.#markAffected(cookie);
      return earlier ?? [];
    });
  }

  /** A page whose own address makes a choice for this cookie is not affected by another's. */
  #markAffected(cookie: BrowserCookie): void {
    const values = [cookie.value, ...(this.#valuesByCookie.get(cookieKey(cookie)) ?? [])];
    for (const load of this.#running(cookie)) load.isAffected ||= !values.some(load.own.repeatsAddress);
  }

  #running(cookie: BrowserCookie): Load[] {
    return [...this.#loads].filter(({ hasBegun, hostname }) => hasBegun && reaches(cookie, hostname));
  }

  #shared(): Map<string, BrowserCookie> {
    return new Map(this.cookies.all().map((cookie) => [cookieKey(cookie), cookie]));
  }

  /** A browser that has died needs nothing: its successor starts from the shared cookies. */
  async #setInBrowser(cookies: readonly BrowserCookie[]): Promise<void> {
    await Promise.allSettled(cookies.map((cookie) => this.launcher.context?.addCookies([cookie])));
  }
}
