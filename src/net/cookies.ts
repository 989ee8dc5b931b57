import { isUtf8 } from 'node:buffer';
import { LRUCache } from 'lru-cache';
import { Cookie, CookieJar } from 'tough-cookie';
import type { Visit } from '../model.js';
import type { Session } from './identity.js';
import { valuesFrom } from './preferences.js';

export type BrowserCookie = Session['cookies'][number];

export const cookieKey = ({ domain, path, name }: BrowserCookie): string => `${domain} ${path} ${name}`;

/** A byte that is no part of UTF-8 is kept as a private character, so that it goes back as it came. */
const RAW_BYTES = 0xf700;

/** Browsers keep a cookie as UTF-8, and Node gives and takes a header a byte a character. */
export function textOfCookie(header: string): string {
  const bytes = Buffer.from(header, 'latin1');
  if (isUtf8(bytes)) return bytes.toString();
  return header.replace(/[\x80-\xff]/g, (byte) => String.fromCharCode(RAW_BYTES + byte.charCodeAt(0)));
}

export const bytesOfCookie = (text: string): string =>
  text.replace(/([\uf780-\uf7ff])|[^ -~]/gu, (char, raw) =>
    raw ? String.fromCharCode(char.charCodeAt(0) - RAW_BYTES) : Buffer.from(char).toString('latin1'),
  );

/** The cookies that an answer's Set-Cookie lines set, without those that a browser would refuse. */
export function cookiesSetBy(url: string, setCookie?: string): BrowserCookie[] {
  return (setCookie?.split('\n') ?? []).flatMap((header) => {
    const cookie = new CookieJar(undefined, { looseMode: true }).setCookieSync(header, url, { ignoreError: true });
    return cookie ? forBrowser(cookie) : [];
  });
}

/** The cookies whose values came from a link's own address. They hold for its visit alone. A seed's hold for all. */
export interface VisitCookies {
  readonly isSeed: boolean;
  readonly held: ReadonlyMap<string, BrowserCookie>;
  repeatsAddress(value: string): boolean;
  hold(cookie: BrowserCookie): void;
}

/** The cookies of plain HTTP requests, which can be exchanged with the browser's. */
export class Cookies {
  #jar = new CookieJar(undefined, { looseMode: true });
  /** Cookies that servers set over plain HTTP, which the browser has not been given yet. */
  #unshared = new Map<string, BrowserCookie>();
  readonly #heldByVisit = new LRUCache<number, ReadonlyMap<string, BrowserCookie>>({ max: 1000 });

  constructor(cookies: readonly BrowserCookie[] = []) {
    this.replace(cookies);
  }

  /** What a visit held goes with its redirect only to an address that makes the same choice. */
  ofVisit({ id, url, linkedUrl }: Visit): VisitCookies {
    const earlier = [...(this.#heldByVisit.get(id) ?? [])];
    const held = new Map(earlier.filter(([, { value }]) => valuesFrom(url)(value)));
    return {
      isSeed: linkedUrl === undefined,
      held,
      repeatsAddress: valuesFrom(linkedUrl ?? url),
      hold: (cookie) => void this.#heldByVisit.set(id, held.set(cookieKey(cookie), cookie)),
    };
  }

  headerFor(url: string, own?: VisitCookies): string {
    if (own?.held.size) return new Cookies([...this.all(), ...own.held.values()]).headerFor(url);
    return this.#jar.getCookieStringSync(url);
  }

  accept(url: string, setCookies: readonly string[], own?: VisitCookies): void {
    for (const header of setCookies) {
      const isOwn = own && !own.isSeed && own.repeatsAddress(Cookie.parse(header, { loose: true })?.value ?? '');
      const jar = isOwn ? new CookieJar(undefined, { looseMode: true }) : this.#jar;
      const accepted = jar.setCookieSync(header, url, { ignoreError: true });
      if (!accepted) continue;
      const cookie = forBrowser(accepted);
      if (isOwn) own.hold(cookie);
      else this.#unshared.set(cookieKey(cookie), cookie);
    }
  }

  /** Replaces the jar with the browser's cookies, and keeps those that the browser has not been given yet. */
  replace(cookies: readonly BrowserCookie[]): void {
    this.#jar = new CookieJar(undefined, { looseMode: true });
    for (const { name, value, domain, path, expires, secure, httpOnly } of [...cookies, ...this.#unshared.values()]) {
      const host = domain.replace(/^\./, '');
      const cookie = new Cookie({ key: name, value, path, secure, httpOnly, domain: domain === host ? null : host });
      if (expires > 0) cookie.expires = new Date(expires * 1000);
      this.#jar.setCookieSync(cookie, `https://${host}${path}`, { ignoreError: true });
    }
  }

  /** Forgets all but these. */
  reset(cookies: readonly BrowserCookie[]): void {
    this.#unshared.clear();
    this.replace(cookies);
  }

  takeUnshared(): BrowserCookie[] {
    const cookies = [...this.#unshared.values()];
    this.#unshared.clear();
    return cookies;
  }

  all(): BrowserCookie[] {
    return (this.#jar.serializeSync()?.cookies ?? []).flatMap((each) => Cookie.fromJSON(each) ?? []).map(forBrowser);
  }
}

function forBrowser(cookie: Cookie): BrowserCookie {
  const expiry = cookie.expiryTime() ?? Number.POSITIVE_INFINITY;
  return {
    name: cookie.key,
    value: cookie.value,
    domain: `${cookie.hostOnly ? '' : '.'}${cookie.domain}`,
    path: cookie.path ?? '/',
    expires: expiry === Number.POSITIVE_INFINITY ? -1 : Math.max(1, expiry / 1000),
    httpOnly: cookie.httpOnly,
    secure: cookie.secure,
    sameSite: cookie.sameSite === 'strict' ? 'Strict' : cookie.sameSite === 'none' ? 'None' : 'Lax',
  };
}
