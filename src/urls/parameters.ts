/** The parameters of normalised URLs that may make no new page: anchors within hash routes, and session ids. */

/** A URL as one of several ways to ask for the page `bare`, which differ in the parameter `name`. */
export interface Variant {
  readonly bare: string;
  readonly name: string;
  readonly value: string;
}

const SESSION_IN_PATH = /;(jsessionid|phpsessid|sid)=[^/?#;]*/gi;
const SESSION_NAME = /^(jsessionid|phpsessid|aspsessionid\w*|cfid|cftoken|oscsid|zenid)$/i;
const MAY_BE_SESSION = /[?&;](jsess|phpsess|aspsess|cfid|cftoken|oscsid|zenid|sid=)/i;

/** `#/guide?id=setup` as a variant of `#/guide`. A number names a record or a page of a list, not a place. */
export function routeVariantOf(url: string): Variant | undefined {
  const at = url.indexOf('?', url.indexOf('#') >>> 0);
  if (at < 0) return undefined;
  const parameters = new URLSearchParams(url.slice(at));
  const values = [...parameters.values()];
  if (values.some((value) => /^\d+$/.test(value))) return undefined;
  return { bare: url.slice(0, at), name: [...parameters.keys()].join('&'), value: values.join(' ') };
}

function pairsOf(url: string): string[] {
  return /^[^?#]*\?([^#]*)/.exec(url)?.[1]?.split('&') ?? [];
}

/** The name in a query's `name=value`. */
export const nameOf = (pair: string): string => pair.split('=', 1)[0] ?? '';

export function withoutParameters(url: string, isDropped: (name: string, value: string) => boolean): string {
  const pairs = pairsOf(url);
  const kept = pairs.filter((pair) => !isDropped(nameOf(pair), pair.slice(nameOf(pair).length + 1)));
  if (kept.length === pairs.length) return url;
  return url.replace(/\?[^#]*/, () => (kept.length ? `?${kept.join('&')}` : ''));
}

/** Without the session ids that web frameworks write into links, under names that mean nothing else. */
export function withoutSessionId(url: string): string {
  if (!MAY_BE_SESSION.test(url)) return url;
  const plain = url.replace(/^[^?#]*/, (path) => path.replace(SESSION_IN_PATH, ''));
  return withoutParameters(plain, (name) => SESSION_NAME.test(name));
}

/** The URL as a variant in each of its parameters whose value looks like a token. */
export function tokenVariantsOf(url: string): Variant[] {
  return pairsOf(url).flatMap((pair) => {
    const name = nameOf(pair);
    const value = pair.slice(name.length + 1);
    if (!/^[\w.~+/=%-]{6,}$/.test(value) || !/\d/.test(value)) return [];
    return { bare: withoutParameters(url, (each) => each === name), name, value };
  });
}

/** The scheme, host and port of a normalised URL. */
export const originOf = (url: string): string => url.slice(0, url.indexOf('/', 8));
