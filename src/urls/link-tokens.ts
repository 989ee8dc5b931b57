/** Takes out of a link what a site makes anew for each load: tokens, signatures and their times. Pure. */
import { unescape as unescapeUrl } from 'node:querystring';
import { isOpaque } from './opaque-values.js';
import { withoutSessionId } from './parameters.js';

const TOKEN_PARAMETER =
  /token|nonce|[cx]srf|sess|signature|hmac|expir|^x-(amz|goog|oss)-|(^|[-_])(sig|exp|ts|timestamp|policy|auth|st|se)$|^_$/i;
/** The value of one of these says what the link leads to, however random it looks. */
const ID_PARAMETER =
  /^(v|id|uuid|guid|doc|document|file|item|list|sku|isbn)$|(?<!req(uest)?|trace|click|visit(or)?)[-_]?id$/i;
const FILE_NAME = /[^/]\.[a-z][a-z\d]{1,3}$/i;
/** Random figures that `isOpaque` may take for a word or a number, and a time in seconds. */
const HEX_OR_TIME = /^(?=.*[a-f])[\da-f]{8,}$|^\d{10,}$/i;

const isMachineMade = (value: string): boolean =>
  !FILE_NAME.test(value) && (isOpaque(value) || HEX_OR_TIME.test(value));
/** A folder such as `fees-2031-v2` mixes letters and figures too, but has a word among them. */
const isRandom = (value: string): boolean => isMachineMade(value) && !/(^|[-_ ])[A-Z]?[a-z]{3,}[-_ ]/.test(value);

function isToken(pair: string, path: string): boolean {
  const [name = '', value = ''] = pair.split(/=(.*)/, 2).map((part) => unescapeUrl(part));
  if (TOKEN_PARAMETER.test(name)) return true;
  // A version that a stored file's address carries only defeats caches.
  const isId = ID_PARAMETER.test(name) && !(name === 'v' && FILE_NAME.test(path));
  return !isId && !value.includes('://') && isRandom(value || name);
}

/** `url` is normalised. A random last segment names what the link leads to, and one before a file's name signs it. */
export function withoutTokens(url: string): string {
  const [, origin = '', path = '', query = '', route = ''] =
    /^([^/]*\/\/[^/]*)([^?#]*)\??([^#]*)(.*)$/s.exec(withoutSessionId(url)) ?? [];
  const unsigned = FILE_NAME.test(path) ? path.replace(/[^/]+(?=\/)/g, (name) => (isRandom(name) ? '*' : name)) : path;
  const kept = query.split('&').filter((pair) => pair && !isToken(pair, path));
  return origin + unsigned + (kept.length ? `?${kept.join('&')}` : '') + route;
}
