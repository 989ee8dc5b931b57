import { createHash } from 'node:crypto';
import { unescape as unescapeUrl } from 'node:querystring';

/** Short enough for 255 bytes of UTF-8 with the hash and the extension. */
const SLUG_CHARS = 50;
const WINDOWS_DEVICE = /^(con|prn|aux|nul|com[\d¹²³]|lpt[\d¹²³])(\.|$)/i;

function safeName(text: string, unsafe: RegExp): string {
  const cut = [
    ...text
      .normalize('NFC')
      .replace(unsafe, '-')
      .replace(/^[-.]+/, ''),
  ]
    .slice(0, SLUG_CHARS)
    .join('');
  const name = cut.replace(/[-.]+$/, '') || 'index';
  return WINDOWS_DEVICE.test(name) ? `_${name}` : name;
}

export const hostName = (url: URL): string => safeName(url.host, /[^\w.-]+/g);

/** `<host>/<slug>.<hash>`: readable, valid on Windows and macOS, and distinct for URLs that differ only in case. */
export function fileStem(href: string): string {
  const url = new URL(href);
  const words = unescapeUrl(url.pathname.replace(/\.\w{2,5}$/, '') + url.search + url.hash);
  const hash = createHash('sha256').update(href).digest('hex').slice(0, 12);
  return `${hostName(url)}/${safeName(words, /[^\p{L}\p{N}_]+/gu)}.${hash}`;
}
