import type { Element } from 'domhandler';
import type { HeaderMap } from '../model.js';
import { withoutFragment } from '../urls/normalise.js';
import { type Base, parseRefresh, resolveLink } from './resolve.js';

/** A page that moves on within this many seconds is not meant to be read. A slower refresh is only a link. */
const REDIRECT_SECONDS = 3;

/** Where a `Refresh` header or meta element sends the reader at once, if that is another page. */
export function refreshTarget(elements: readonly Element[], headers: HeaderMap, base: Base): string | undefined {
  const meta = elements.find(
    ({ name, attribs }) => name === 'meta' && attribs['http-equiv']?.toLowerCase() === 'refresh',
  );
  const refresh = parseRefresh(headers.refresh ?? meta?.attribs.content ?? '');
  // A header is read before the document, so its <base> holds only for the element.
  const declared = headers.refresh
    ? undefined
    : elements.find(({ name, attribs }) => name === 'base' && 'href' in attribs);
  const url = URL.parse(declared?.attribs.href ?? '', base.url)?.href ?? base.url;
  const target =
    refresh?.href && refresh.seconds <= REDIRECT_SECONDS ? resolveLink(refresh.href, { ...base, url }) : undefined;
  return target && withoutFragment(target) !== withoutFragment(base.url) ? target : undefined;
}
