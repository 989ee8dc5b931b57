/** Tells the secrets in a cookie, a header or a stored value from settings such as "en" and "true". Pure. */
import { unescape as unescapeUrl } from 'node:querystring';
import type { Identity, Session } from '../../net/identity.js';

export interface Secret {
  readonly value: string;
  /** It only looks random. No name says that it is a credential, so it may be the id of a page. */
  readonly isGuess?: boolean;
  /** A person may have chosen it, so even a digest of it would help to find it. */
  readonly isPassword?: boolean;
}

/** A shorter value would be found in ordinary content by chance. */
export const MIN_SECRET_CHARS = 6;
const MAX_SECRET_CHARS = 8192;
const MAX_NESTING = 32;

/** Only a name's last word counts: `access_token` names a credential, and `token_type` does not. */
const CREDENTIAL_NAME =
  /(token|secret|passw(or)?d|auth(orization)?|sess(ion)?|[cx]srf|jwt|(api|access|secret|private|auth|x)[-_]?key|(?<![a-z])sid)[-_]?(id)?$/i;
const ADDRESS = /^(https?:\/\/|\/[a-z\d/._-]*$)/;
const WORD_OR_NUMBER = /^(\p{L}[\p{Ll}\p{Lo}]{0,14}|\d{1,13})$/u;
const COMMON_PASSWORD = /^(\p{L}\p{Ll}{0,7}|\d{1,8})$/u;
const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;
const JWT = /^eyJ[\w-]+\.[\w-]+\.([\w-]+)$/;

export const namesCredential = (name: string): boolean => CREDENTIAL_NAME.test(name);

/**
 * Words seldom change between letters and digits, or from lower case to upper, and few are very long. This is stricter
 * than `isOpaque`, since a date or a name in camel case that is taken for a secret would be replaced in every page.
 */
function looksRandom(value: string): boolean {
  const changes = value.match(/[a-z](?=[A-Z\d])|[A-Z](?=\d|[A-Z][a-z])|\d(?=[a-zA-Z])/g)?.length ?? 0;
  const isUnlikeWords = (run: string): boolean => run.length >= (/\d/.test(run) && /\D/.test(run) ? 16 : 24);
  if (value.length >= 12 && changes >= (value.length >= 24 && /[a-z]/.test(value) ? 3 : 4)) return true;
  return UUID.test(value) || value.split(/[^a-z\d]+/i).some(isUnlikeWords);
}

function parsedJson(text: string): unknown {
  try {
    return /^[{["]/.test(text) ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}

/** `account` is `user:password`. A password such as "admin" is a secret only beside its user. */
export function secretsOfAccount(account: string): Secret[] {
  const [, user = '', password = ''] = /^([^:]*):?(.*)$/s.exec(account) ?? [];
  // Some services take a key as the user name.
  const values = [account, ...(COMMON_PASSWORD.test(password) ? [] : [password]), ...(looksRandom(user) ? [user] : [])];
  return values.map((value) => ({ value, isPassword: true }));
}

function secretsInText(name: string, text: string, depth: number): Secret[] {
  const decoded = unescapeUrl(text);
  const json = parsedJson(text) ?? parsedJson(decoded);
  if (json !== undefined) return secretsIn(name, json, depth + 1);
  const [, scheme = '', credential] = /^(basic|bearer|token) +(\S+)$/i.exec(text) ?? [];
  if (credential && /basic/i.test(scheme) && namesCredential(name))
    return [{ value: credential, isPassword: true }, ...secretsOfAccount(Buffer.from(credential, 'base64').toString())];
  if (credential) return secretsIn(name, credential, depth + 1);
  // An app reads the claims of its JSON Web Token, which are worth nothing without the signature.
  const signature = JWT.exec(text)?.[1];
  if (signature) return [{ value: signature }];
  if (text.length > MAX_SECRET_CHARS || ADDRESS.test(decoded)) return [];
  const parts = [...text.matchAll(/(?:^|[&;, ])([\w.-]+)=([^=&;, ][^&;, ]*)/g)];
  const inner = parts.flatMap(([, key = '', part]) => secretsIn(key, part, depth + 1));
  const isGuess = !namesCredential(name);
  // Among the data that an app has stored, a UUID is the id of something.
  const isSecret = isGuess ? looksRandom(decoded) && !(depth && UUID.test(text)) : !WORD_OR_NUMBER.test(decoded);
  if (!isSecret || /\s/.test(decoded)) return inner;
  return [...inner, ...[...new Set([text, decoded])].map((value) => ({ value, isGuess }))];
}

/** The secrets in a named value, which may hold others: as JSON, as `a=1&b=2`, or after "Bearer". */
export function secretsIn(name: string, value: unknown, depth = 0): Secret[] {
  if (depth > MAX_NESTING) return [];
  if (typeof value === 'string') return value.length < MIN_SECRET_CHARS ? [] : secretsInText(name, value, depth);
  if (Array.isArray(value)) return value.flatMap((each) => secretsIn(name, each, depth + 1));
  return Object.entries(value ?? {}).flatMap(([key, each]) => secretsIn(key === 'value' ? name : key, each, depth + 1));
}

const secretsInCookie = (pair: string): Secret[] =>
  secretsIn(pair.split('=', 1)[0]?.trim() ?? '', pair.slice(pair.indexOf('=') + 1).trim());

/** The secrets in any header's value. A repeated header has a line for each value. */
export function secretsInHeader(name: string, value: string): Secret[] {
  if (/^cookie$/i.test(name)) return value.split(';').flatMap(secretsInCookie);
  const lines = value.split('\n');
  if (/^set-cookie$/i.test(name)) return lines.flatMap((line) => secretsInCookie(line.split(';', 1)[0] ?? ''));
  // The word before an Authorization header's credential names its scheme, which may be any.
  const isAuthorization = /authorization$/i.test(name);
  return lines.flatMap((line) => secretsIn(name, isAuthorization ? line.replace(/^(?!basic )\S+ +/i, '') : line));
}

export function secretsOfSession({ cookies, origins }: Session): Secret[] {
  const stored = origins.flatMap(({ localStorage = [], origin: _origin, ...databases }) => [
    ...localStorage,
    { name: '', value: databases },
  ]);
  return [...cookies, ...stored].flatMap(({ name, value }) => secretsIn(name, value));
}

export function secretsOfIdentity({ session, headersByOrigin, proxy }: Identity): Secret[] {
  const proxies = [...(proxy?.http ?? []), ...(proxy?.https ?? [])].map((url) => new URL(url));
  const headers = Object.values(headersByOrigin).flatMap((each) => Object.entries(each));
  return [
    ...(session ? secretsOfSession(session) : []),
    ...headers.flatMap(([name, value]) => secretsInHeader(name, value)),
    ...proxies.flatMap(({ username, password }) => secretsOfAccount(unescapeUrl(`${username}:${password}`))),
  ];
}
