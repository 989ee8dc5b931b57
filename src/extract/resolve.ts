import '@exodus/bytes/encoding.js';
import { percentEncodeAfterEncoding } from '@exodus/bytes/whatwg.js';

/** What a page's links are relative to. */
export interface Base {
  readonly url: string;
  readonly encoding: string;
}

const isUnicode = (encoding: string): boolean => /^(utf|replacement)/i.test(encoding);

/** A link's absolute http(s) URL. As in a browser, its query is in the page's encoding and the rest in UTF-8. */
export function resolveLink(href: string, { url, encoding }: Base): string | undefined {
  const written = isUnicode(encoding)
    ? href
    : href.replace(/^([^?#]*\?)([^#]*)/, (_all, before: string, query: string) => {
        return before + query.replace(/[^\0-\x7f]+/g, (text) => percentEncodeAfterEncoding(encoding, text, ''));
      });
  const resolved = URL.parse(written, url)?.href;
  return resolved?.startsWith('http:') || resolved?.startsWith('https:') ? resolved : undefined;
}

/** A form field's name or value, as a browser would submit it. */
export const encodeField = (text: string, encoding: string): string =>
  percentEncodeAfterEncoding(isUnicode(encoding) ? 'utf-8' : encoding, text, ' !"#$%&\'()+,/:;<=>?@[\\]^`{|}~', true);

/** The delay and target of a `Refresh` header or meta element. No target means the page itself. */
export function parseRefresh(value: string): { seconds: number; href?: string } | undefined {
  const [, seconds, rest = ''] = /^\s*(\d+)[\d.]*(?:\s*[;,]|\s|$)\s*(?:url\s*=\s*)?(.*)$/is.exec(value) ?? [];
  if (seconds === undefined) return undefined;
  const href = /^['"]/.test(rest) ? rest.slice(1).split(rest.charAt(0))[0] : rest.trim();
  return { seconds: Number(seconds), href: href || undefined };
}
