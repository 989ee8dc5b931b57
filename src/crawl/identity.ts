/** From the options to who the crawler is on the network. */
import { unescape as unescapeUrl } from 'node:querystring';
import { readObject } from '../config/files.js';
import type { Options } from '../config/options.js';
import { UsageError } from '../errors.js';
import type { HeaderMap } from '../model.js';
import { type AddressKind, ALL_KINDS } from '../net/address-guard.js';
import { basicAuthorization, type Identity, type Session } from '../net/identity.js';
import { DEFAULT_USER_AGENT } from '../version.js';

export function readSession(path: string): Session {
  const { cookies, origins = [] } = readObject(path, 'session file');
  const isCookie = (each: Record<string, unknown> | null): boolean =>
    ['name', 'value', 'domain', 'path'].every((key) => typeof each?.[key] === 'string');
  if (Array.isArray(cookies) && cookies.every(isCookie) && Array.isArray(origins)) return { cookies, origins };
  throw new UsageError(`the session file ${path} is not a Playwright storage state, which "dowser login" writes`);
}

function headersByOrigin({ seeds, headers = {}, auth }: Options): Record<string, HeaderMap> {
  const given = Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]));
  const byOrigin: Record<string, HeaderMap> = {};
  for (const seed of seeds) {
    const { origin, username, password } = new URL(seed);
    const account = username ? `${unescapeUrl(username)}:${unescapeUrl(password)}` : auth;
    const all = { ...byOrigin[origin], ...(account && { authorization: basicAuthorization(account) }), ...given };
    if (Object.keys(all).length) byOrigin[origin] = all;
  }
  return byOrigin;
}

export function identityOf(options: Options, seedKinds: readonly AddressKind[]): Identity {
  return {
    userAgent: options.userAgent ?? DEFAULT_USER_AGENT,
    locale: options.locale ?? Intl.DateTimeFormat().resolvedOptions().locale,
    headersByOrigin: headersByOrigin(options),
    session: options.session ? readSession(options.session) : undefined,
    proxy: options.proxy,
    addressKinds: options.allowPrivate ? ALL_KINDS : seedKinds,
  };
}
