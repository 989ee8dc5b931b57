/** Who may talk to the dashboard. A browser that has it open also runs other sites' pages. */
import { createHash, timingSafeEqual } from 'node:crypto';
import type { Context, MiddlewareHandler } from 'hono';
import { getCookie, setCookie } from 'hono/cookie';
import { HTTPException } from 'hono/http-exception';
import ipaddr from 'ipaddr.js';

const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
const isSame = (given: string | undefined, wanted: string): boolean =>
  timingSafeEqual(digest(given ?? ''), digest(wanted));

export function isLoopback(host: string): boolean {
  const bare = host.replace(/^\[|\]$/g, '');
  return bare === 'localhost' || (ipaddr.isValid(bare) && ipaddr.process(bare).range() === 'loopback');
}

/** Another site's name that resolves to this machine would make that site's scripts same-origin. */
export const loopbackNamesOnly: MiddlewareHandler = (c, next) => {
  if (isLoopback(URL.parse(`http://${c.req.header('host')}`)?.hostname ?? '')) return next();
  throw new HTTPException(403, { message: 'without a token, the dashboard answers only to localhost' });
};

/** Scripts send neither header. A browser sends at least one for whatever another page makes it ask. */
export const ownPageOnly: MiddlewareHandler = (c, next) => {
  const { origin, host, 'sec-fetch-site': site = 'none' } = c.req.header();
  const isOwnOrigin = origin === undefined || URL.parse(origin)?.host === host;
  if (site === 'same-origin' || (site === 'none' && isOwnOrigin)) return next();
  throw new HTTPException(403, { message: 'requests from other sites are refused' });
};

/** Cookies do not tell ports apart, so the name does. */
const cookieName = (c: Context): string => `dowser-${new URL(c.req.url).port}`;
const cookieValue = (token: string): string => digest(`cookie ${token}`).toString('hex');

export const tokenHoldersOnly =
  (token: string): MiddlewareHandler =>
  (c, next) => {
    const bearer = /^bearer +(.+)$/i.exec(c.req.header('authorization') ?? '')?.[1];
    if (isSame(bearer, token) || isSame(getCookie(c, cookieName(c)), cookieValue(token))) return next();
    c.header('WWW-Authenticate', 'Bearer');
    throw new HTTPException(401, { message: 'the token is missing or wrong' });
  };

/** Images, frames and downloads cannot carry a header, so a browser that has shown the token gets a cookie. */
export function rememberBrowser(c: Context, token: string): void {
  setCookie(c, cookieName(c), cookieValue(token), { path: '/api', httpOnly: true, sameSite: 'Strict' });
}
