/** Who may talk to the dashboard. Other users share its machine, and its browser also runs other sites' pages. */
import type { HttpBindings } from '@hono/node-server';
import type { Context, MiddlewareHandler } from 'hono';
import { getCookie, setCookie } from 'hono/cookie';
import { HTTPException } from 'hono/http-exception';
import ipaddr from 'ipaddr.js';
import { isFromOwner } from '../net/peer.js';
import { digestOf, isSameSecret } from '../net/token.js';

export interface Access {
  readonly token: string;
  /** The user gave no token, so one was made. The dashboard is then for this machine, and its owner needs none. */
  readonly isLocal: boolean;
}

export function isLoopback(host: string): boolean {
  const bare = host.replace(/^\[|\]$/g, '');
  return bare === 'localhost' || (ipaddr.isValid(bare) && ipaddr.process(bare).range() === 'loopback');
}

/** Another site's name that resolves to this machine would make that site's scripts same-origin. */
export const loopbackNamesOnly: MiddlewareHandler = (c, next) => {
  if (isLoopback(URL.parse(`http://${c.req.header('host')}`)?.hostname ?? '')) return next();
  throw new HTTPException(403, { message: 'without --token, the dashboard answers only to localhost' });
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
const cookieValue = (token: string): string => digestOf(`cookie ${token}`).toString('hex');

/**
 * Images, frames and downloads cannot carry a header, so whoever shows the token gets a cookie. A browser sends that
 * cookie to other users' servers on this machine too, so it is good only for reading.
 */
function holdsToken(c: Context, token: string): boolean {
  const bearer = /^bearer +(.+)$/i.exec(c.req.header('authorization') ?? '')?.[1];
  if (bearer === undefined)
    return ['GET', 'HEAD'].includes(c.req.method) && isSameSecret(getCookie(c, cookieName(c)), cookieValue(token));
  if (!isSameSecret(bearer, token)) return false;
  setCookie(c, cookieName(c), cookieValue(token), { path: '/api', httpOnly: true, sameSite: 'Strict' });
  return true;
}

export const ownerOrTokenOnly =
  ({ token, isLocal }: Access): MiddlewareHandler<{ Bindings: HttpBindings }> =>
  async (c, next) => {
    if (holdsToken(c, token) || (isLocal && (await isFromOwner(c.env.incoming.socket)))) return next();
    c.header('WWW-Authenticate', 'Bearer');
    const hint = isLocal ? '; "dowser ui" printed it as it started' : '';
    throw new HTTPException(401, { message: `the token is missing or wrong${hint}` });
  };
