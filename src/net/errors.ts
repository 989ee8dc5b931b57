/** Tells the errors of requests apart, by their codes. */
import { errors } from 'undici';

export const codeOf = (error: unknown): string => String((error as NodeJS.ErrnoException | undefined)?.code ?? '');

/** A body, or its compressed stream, stops before its end. */
export class TruncatedBodyError extends Error {
  override readonly name = 'TruncatedBodyError';
}

export class UnknownCodingError extends Error {
  override readonly name = 'UnknownCodingError';
}

const UNKNOWN_AUTHORITY = /^UNABLE_TO_(VERIFY_LEAF|GET_ISSUER)|SELF_SIGNED_CERT|ERR_CERT_AUTHORITY_INVALID/;

/** What would let a certificate through, for the code of Node's error or of the browser's. */
export function certificateHint(code: string): string | undefined {
  if (UNKNOWN_AUTHORITY.test(code))
    return '--ca-file trusts a private authority, and --insecure accepts any certificate';
  return /(^|_)CERT_/.test(code) ? '--insecure accepts any certificate' : undefined;
}

/** undici reports a bad header as a wrong length if it comes after Content-Length. */
export const isBadHead = (error: unknown): boolean =>
  error instanceof errors.HTTPParserError || error instanceof errors.ResponseContentLengthMismatchError;

/** Browsers read sloppier responses than Node does, speak to older TLS servers, and trust the system's authorities. */
export const browserMayRead = (error: unknown): boolean =>
  isBadHead(error) ||
  error instanceof UnknownCodingError ||
  UNKNOWN_AUTHORITY.test(codeOf(error)) ||
  /^ERR_SSL_(UNSAFE_LEGACY|DH_KEY|WRONG_SIGNATURE)|ALERT_HANDSHAKE_FAILURE/.test(codeOf(error));
