import { getDomain } from 'tldts';
import type { Options } from '../config/options.js';
import { normalise } from './normalise.js';

type Kind = Options['scope'];

/** The URLs that belong to a crawl, given its roots: the seeds and the places they redirect to. */
export class Scope {
  readonly #keys = new Set<string>();

  constructor(
    readonly kind: Kind,
    roots: Iterable<string> = [],
  ) {
    for (const root of roots) this.add(root);
  }

  add(root: string): void {
    const url = new URL(root);
    this.#keys.add(this.kind === 'prefix' ? prefixOf(url) : this.#keyOf(url));
  }

  has(url: URL): boolean {
    if (this.kind !== 'prefix') return this.#keys.has(this.#keyOf(url));
    let prefix = url.host;
    if (this.#keys.has(prefix)) return true;
    for (const segment of url.pathname.split('/').slice(1)) {
      prefix += `/${segment}`;
      if (this.#keys.has(prefix)) return true;
    }
    return false;
  }

  #keyOf(url: URL): string {
    if (this.kind === 'any') return '';
    if (this.kind === 'page') return normalise(url.href) ?? url.href;
    if (this.kind === 'domain') return getDomain(url.hostname, { allowPrivateDomains: true }) ?? url.hostname;
    return url.host;
  }
}

/** `/docs/`, `/docs` and `/docs/intro.html` all stand for the folder `/docs`. */
function prefixOf(url: URL): string {
  return url.host + url.pathname.replace(/\/([^/]*\.[a-z]\w*)?$/i, '');
}

export function isSameSite(a: string, b: string): boolean {
  const siteOf = (url: string): string | undefined => getDomain(url) ?? URL.parse(url)?.hostname;
  return siteOf(a) === siteOf(b);
}
