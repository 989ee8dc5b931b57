import { Cookie, CookieJar } from 'tough-cookie';
import type { Session } from './identity.js';

type BrowserCookie = Session['cookies'][number];

/** The cookies of plain HTTP requests, which can be exchanged with the browser's. */
export class Cookies {
  #jar = new CookieJar(undefined, { looseMode: true });
  /** Cookies that servers set over plain HTTP, which the browser has not been given yet. */
  #unshared = new Map<string, BrowserCookie>();

  constructor(cookies: readonly BrowserCookie[] = []) {
    this.replace(cookies);
  }

  headerFor(url: string): string {
    return this.#jar.getCookieStringSync(url);
  }

  accept(url: string, setCookies: readonly string[]): void {
    for (const header of setCookies) {
      const cookie = this.#jar.setCookieSync(header, url, { ignoreError: true });
      if (cookie) this.#unshared.set(`${cookie.domain} ${cookie.path} ${cookie.key}`, forBrowser(cookie));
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
