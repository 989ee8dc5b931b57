/** Which proxies serve which URLs, as plain JSON. */
import ipaddr from 'ipaddr.js';
import { proxyUrlOf } from '../../config/proxy-url.js';
import { UsageError } from '../../errors.js';
import { unbracketed } from '../address-guard.js';

export interface ProxySettings {
  readonly http: readonly string[];
  readonly https: readonly string[];
  /** The entries of NO_PROXY. */
  readonly bypass: readonly string[];
}

/** Where a connection goes. The host has no brackets. */
export interface Target {
  readonly host: string;
  readonly port: number;
  readonly scheme: 'http' | 'https';
}

type Environment = Readonly<Record<string, string | undefined>>;

export function targetOf({ hostname, port, protocol }: URL): Target {
  const scheme = protocol === 'https:' ? 'https' : 'http';
  return { host: unbracketed(hostname), port: Number(port) || (scheme === 'https' ? 443 : 80), scheme };
}

const PROXY_VARIABLES = ['HTTPS_PROXY', 'HTTP_PROXY', 'ALL_PROXY'];

/** As in curl, the name in lower case comes first. */
const variable = (env: Environment, name: string): string | undefined => env[name.toLowerCase()] || env[name];

function fromEnvironment(env: Environment): ProxySettings {
  const [https, http, all] = PROXY_VARIABLES.map((name) => {
    const value = variable(env, name);
    const url = value ? proxyUrlOf(value) : undefined;
    if (value && !url) throw new UsageError(`--proxy env: ${name} is not an http, https or socks5 URL`);
    return url;
  });
  if (!https && !http && !all) throw new UsageError(`--proxy env: none of ${PROXY_VARIABLES.join(', ')} is set`);
  const bypass = (variable(env, 'NO_PROXY') ?? '').toLowerCase().split(/[\s,]+/);
  return { http: [http ?? all ?? []].flat(), https: [https ?? all ?? []].flat(), bypass: bypass.filter(Boolean) };
}

/** From the values of `--proxy`. */
export function proxySettingsOf(
  given: readonly string[] = [],
  env: Environment = process.env,
): ProxySettings | undefined {
  if (given.includes('env')) return fromEnvironment(env);
  return given.length ? { http: given, https: given, bypass: [] } : undefined;
}

/** An entry is `*`, a range of addresses, or a domain with its subdomains or an address, either with or without a port. */
function matches(entry: string, { host, port }: Target): boolean {
  if (entry === '*') return true;
  if (ipaddr.isValidCIDR(entry)) {
    const range = ipaddr.parseCIDR(entry);
    const address = ipaddr.isValid(host) ? ipaddr.parse(host) : undefined;
    return address?.kind() === range[0].kind() && address.match(range);
  }
  const [, name = entry, onlyPort = port] = /^(\[.*\]|[^:]*):(\d+)$/.exec(entry) ?? [];
  const domain = unbracketed(name).replace(/^\*?\./, '');
  return Number(onlyPort) === port && (host === domain || (!ipaddr.isValid(host) && host.endsWith(`.${domain}`)));
}

/** None means a direct connection. */
export const proxiesFor = (settings: ProxySettings | undefined, target: Target): readonly string[] =>
  !settings || settings.bypass.some((entry) => matches(entry, target)) ? [] : settings[target.scheme];

export const hasSeveralProxies = (settings?: ProxySettings): boolean => (settings?.https.length ?? 0) > 1;

/** A sentence, or none, for an error about a site that could not be reached. `given` holds the values of `--proxy`. */
export function unusedProxyHint(given: readonly string[] = []): string[] {
  const name = PROXY_VARIABLES.find((each) => variable(process.env, each));
  return name && !given.length ? [`${name} is set, but is used only with --proxy env`] : [];
}
