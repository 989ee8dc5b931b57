/** From the options to who the crawler is on the network. */
import { unescape as unescapeUrl } from 'node:querystring';
import { isCookieFile, parseCookieFile } from '../config/cookie-file.js';
import { deviceOf } from '../config/devices.js';
import { readObject, readText } from '../config/files.js';
import type { Options } from '../config/options.js';
import { UsageError } from '../errors.js';
import type { HeaderMap } from '../model.js';
import { type AddressKind, ALL_KINDS, kindsOfSeeds, type Resolver, systemResolver } from '../net/address-guard.js';
import { basicAuthorization, type Identity, type Session } from '../net/identity.js';
import { proxiesFor, proxySettingsOf, targetOf } from '../net/proxy/settings.js';
import { readCaFile } from '../net/tls/certificates.js';
import { userAgentOn } from '../version.js';

/** Headers pasted from a browser include these, which describe its connection and which each client must set itself. */
const CONNECTION_HEADERS =
  /^(host|accept-encoding|connection|keep-alive|te|trailer|upgrade|transfer-encoding|content-length|proxy-.*)$/;

export function readSession(path: string): Session {
  const text = readText(path, 'session file');
  if (isCookieFile(text)) return { cookies: parseCookieFile(text, path), origins: [] };
  const { cookies, origins = [] } = readObject(path, 'session file', text);
  const isCookie = (each: Record<string, unknown> | null): boolean =>
    ['name', 'value', 'domain', 'path'].every((key) => typeof each?.[key] === 'string');
  if (Array.isArray(cookies) && cookies.every(isCookie) && Array.isArray(origins)) return { cookies, origins };
  throw new UsageError(
    `the session file ${path} is not a Playwright storage state, which "dowser login" writes, nor a Netscape cookie file`,
  );
}

const sendable = (headers: Readonly<Record<string, string>>): HeaderMap =>
  Object.fromEntries(
    Object.entries(headers)
      .map(([name, value]) => [name.toLowerCase(), value] as const)
      .filter(([name]) => !CONNECTION_HEADERS.test(name)),
  );

function headersByOrigin({ seeds, headers = {}, headersFor = {}, auth }: Options): Record<string, HeaderMap> {
  const given = sendable(headers);
  const [, host] = Object.entries(headers).find(([name]) => /^host$/i.test(name)) ?? [];
  if (
    host &&
    seeds.length &&
    !seeds.some((seed) => new URL(seed).host === URL.parse(`${new URL(seed).protocol}//${host}`)?.host)
  ) {
    const problem = `a browser cannot send "Host: ${host}" to another address; put that name in the URL`;
    throw new UsageError(`headers: ${problem}`, { headers: problem });
  }
  const byOrigin: Record<string, HeaderMap> = {};
  for (const seed of seeds) {
    const { origin, username, password } = new URL(seed);
    const account = username ? `${unescapeUrl(username)}:${unescapeUrl(password)}` : auth;
    const all = { ...byOrigin[origin], ...(account && { authorization: basicAuthorization(account) }), ...given };
    if (Object.keys(all).length) byOrigin[origin] = all;
  }
  for (const [origin, own] of Object.entries(headersFor)) byOrigin[origin] = { ...byOrigin[origin], ...sendable(own) };
  return byOrigin;
}

/** The kinds of address that these URLs allow. A name that goes to a proxy is not looked up here. */
export function addressKindsOf(
  urls: readonly string[],
  { proxy }: Pick<Options, 'proxy'>,
  resolver: Resolver = systemResolver,
): Promise<AddressKind[]> {
  const settings = proxySettingsOf(proxy);
  const direct = urls.map((url) => new URL(url)).filter((url) => !proxiesFor(settings, targetOf(url)).length);
  const names = new Set(direct.map(({ hostname }) => hostname));
  return kindsOfSeeds(urls, async (name) => (names.has(name) ? resolver(name) : []));
}

export function identityOf(options: Options, seedKinds: readonly AddressKind[]): Identity {
  return {
    userAgent: options.userAgent ?? userAgentOn(deviceOf(options.device)?.userAgent),
    locale: options.locale ?? Intl.DateTimeFormat().resolvedOptions().locale,
    headersByOrigin: headersByOrigin(options),
    session: options.session ? readSession(options.session) : undefined,
    proxy: proxySettingsOf(options.proxy),
    caCertificates: options.caFile ? readCaFile(options.caFile) : undefined,
    insecure: options.insecure,
    addressKinds: options.publicOnly ? ['public'] : options.allowPrivate ? ALL_KINDS : seedKinds,
  };
}
