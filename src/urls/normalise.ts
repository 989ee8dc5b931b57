/** Parameters that only tell a site where a visitor came from. */
const TRACKING =
  /^(utm_\w+|gclid|gclsrc|gbraid|wbraid|dclid|fbclid|msclkid|yclid|twclid|igshid|mc_cid|mc_eid|_ga|_gl|_hsenc|_hsmi|mkt_tok)$/i;
const UNRESERVED = /[\w.~-]/;

/** Spells percent escapes one way: in upper case, and not at all where RFC 3986 needs none. */
export function normaliseEscapes(text: string): string {
  // After a stray "%", decoding could form a new escape.
  if (!text.includes('%') || /%(?![\da-f]{2})/i.test(text)) return text;
  return text.replace(/%([\da-f]{2})/gi, (escaped, hex: string) => {
    const char = String.fromCharCode(Number.parseInt(hex, 16));
    return UNRESERVED.test(char) ? char : escaped.toUpperCase();
  });
}

/** `#/page`, `#!page`, `#view=birds`, `#shelf/birds` or `#Shelf:birds`. */
const ROUTE = /^#(?:[/!]|[^#=/]+[=/]|[A-Z]\w*:\w)[^#]*/;
/** A text to highlight, and parameters that name a place in a document or a recording, or say where a visitor came from. */
const NOT_A_ROUTE = /^#(?![/!])(?:.*:~:|(?:t|xywh|nameddest|xtor|utm_\w+)=)/;

/** The part of a fragment that may name a page of an app. An anchor, even within a route, names a place in a page. */
export const routeOf = (hash: string): string => (NOT_A_ROUTE.test(hash) ? '' : (ROUTE.exec(hash)?.[0] ?? ''));

function withoutParams(query: string, ignored: readonly string[]): string {
  if (query.length < 2) return query;
  const kept = query
    .slice(1)
    .split('&')
    .filter((pair) => {
      const [name = ''] = pair.includes('%') ? new URLSearchParams(pair).keys() : pair.split('=', 1);
      return !TRACKING.test(name) && !ignored.includes(name);
    });
  return kept.length ? `?${kept.join('&')}` : '';
}

/**
 * The one spelling of a page's URL, or undefined if it is not an http or https URL. Case, trailing slashes and the
 * order of parameters are kept, since servers may tell them apart. Credentials are dropped. So is a fragment that looks
 * like an anchor, unless it `isRoute` by other evidence.
 */
export function normalise(href: string, ignoredParams: readonly string[] = [], isRoute = false): string | undefined {
  const url = URL.parse(href);
  if (!url || (url.protocol !== 'http:' && url.protocol !== 'https:')) return undefined;
  const query = url.search || (/^[^#]*\?/.test(url.href) ? '?' : '');
  const [, route = '', routeQuery = ''] =
    /^([^?]*)(.*)$/.exec(routeOf(url.hash) || (isRoute && !NOT_A_ROUTE.test(url.hash) ? url.hash : '')) ?? [];
  return (
    url.origin +
    normaliseEscapes(url.pathname) +
    normaliseEscapes(withoutParams(query, ignoredParams)) +
    route +
    withoutParams(routeQuery, ignoredParams)
  );
}

/** `#4f2a9c`, `#k7x2p` or `#1042`, but not `#section2`. */
const RECORD_ID = /#(\d+|(?=[a-f-]*\d)[\da-f-]{6,}|[a-z]*\d+[a-z][a-z\d]{2,})$/i;

/** Whether a typed address may well be a route of an app, though its fragment is not spelled like one. */
export const endsInRecordId = (href: string): boolean => RECORD_ID.test(href);

export const withoutFragment = (url: string): string => url.split('#', 1)[0] ?? url;

/**
 * Where a page was read, given the address that was loaded. A script may note its scroll position or its tab in the
 * fragment, so only a route that begins with "/" or "!" shows that it has moved to another page.
 */
export function withoutScriptState(url: string, loaded: string): string {
  if (!/^[^#]*#[^/!]/.test(url)) return url;
  return withoutFragment(url) === withoutFragment(loaded) ? loaded : withoutFragment(url);
}
