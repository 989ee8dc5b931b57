/** The Netscape cookie file, which curl, wget and browser extensions write. */
import { UsageError } from '../errors.js';

export interface FileCookie {
  readonly name: string;
  readonly value: string;
  /** With a leading dot if it also holds for subdomains. */
  readonly domain: string;
  readonly path: string;
  /** In seconds since 1970, or -1 for the session. */
  readonly expires: number;
  readonly httpOnly: boolean;
  readonly secure: boolean;
  readonly sameSite: 'Lax';
}

/** The fields are parted by tabs, which become spaces when the file is copied from a terminal. */
const COOKIE_LINE = /^(#HttpOnly_)?([^#\s]\S*)\s+(TRUE|FALSE)\s+(\S+)\s+(TRUE|FALSE)\s+(-?[\d.]+)\s+(\S+)\s*(.*)$/i;
/** The year 9999, past which browsers take no cookie. */
const LATEST_EXPIRY = 253_402_300_799;

const linesOf = (text: string): string[] => text.split(/\r\n?|\n/).map((line) => line.trim());

export const isCookieFile = (text: string): boolean =>
  linesOf(text).some((line) => /^#.* HTTP Cookie File/i.test(line) || COOKIE_LINE.test(line));

/** A line is never quoted in an error, since it holds a credential. */
export function parseCookieFile(text: string, file: string): FileCookie[] {
  return linesOf(text).flatMap((line, index) => {
    if (!line || /^#(?!HttpOnly_)/i.test(line)) return [];
    const [, httpOnly, host = '', subdomains, path = '', secure, expiry, name, value = ''] =
      COOKIE_LINE.exec(line) ?? [];
    if (!name) {
      const fields = 'domain, subdomains, path, secure, expiry, name and value';
      throw new UsageError(`line ${index + 1} of the cookie file ${file} does not have the fields ${fields}`);
    }
    // wget writes a port, of which cookies know nothing.
    const domain = host.replace(/^\./, '').replace(/^([^:]*):\d+$/, '$1');
    return {
      name,
      value,
      domain: subdomains?.toUpperCase() === 'TRUE' && /\.\D[^.]*$/.test(domain) ? `.${domain}` : domain,
      path,
      expires: Number(expiry) > 0 ? Math.min(Number(expiry), LATEST_EXPIRY) : -1,
      httpOnly: Boolean(httpOnly),
      secure: secure?.toUpperCase() === 'TRUE',
      sameSite: 'Lax',
    };
  });
}
