/** Headers as the DevTools protocol gives and takes them. */
import type { HeaderMap } from '../../model.js';

interface PausedResponse {
  readonly responseHeaders?: readonly { name: string; value: string }[];
}

export function headersOf({ responseHeaders = [] }: PausedResponse): HeaderMap {
  const headers = new Map<string, string>();
  for (const { name, value } of responseHeaders) {
    const earlier = headers.get(name.toLowerCase());
    headers.set(name.toLowerCase(), earlier === undefined ? value : `${earlier}\n${value}`);
  }
  return Object.fromEntries(headers);
}

/** A paused request's headers with others in their place or added, in the form that continues it. */
export const withHeaders = (own: HeaderMap, added: HeaderMap): { name: string; value: string }[] =>
  [...Object.entries(own).filter(([name]) => !added[name.toLowerCase()]), ...Object.entries(added)].map(
    ([name, value]) => ({ name, value }),
  );
