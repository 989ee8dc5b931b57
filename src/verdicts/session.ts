/**
 * What a crawl knows of its own session: whether it has one, and the secrets that the site has given it. A site puts
 * such a secret into a link to make sure that its user meant to act, so the secret marks an action in any language.
 */
import { unescape as unescapeUrl } from 'node:querystring';
import { LRUCache } from 'lru-cache';
import { groupBy } from '../group-by.js';
import type { Content, NamedValue } from '../model.js';
import { isOpaque, longValuesIn, MIN_SECRET_CHARS } from '../urls/opaque-values.js';
import { originOf } from '../urls/parameters.js';
import { isFileAddress, offersSignOut, type SessionEvidence, TOKEN_NAME } from './unsafe.js';

export type SessionPage = { readonly url: string } & Pick<Content, 'text' | 'hiddenValues'> & {
    readonly links: readonly Pick<Content['links'][number], 'url' | 'text'>[];
  };

/** What the user has given the crawl. It is plain JSON. */
export interface SessionStart {
  readonly hasCredentials?: boolean;
  /** It has steps or a handler, which may sign in. */
  readonly isScripted?: boolean;
  /** The cookies, web storage and headers that it starts with. */
  readonly stored?: readonly NamedValue[];
}

/** A word that stands by itself, and not within an address that the page prints. */
const WORD = /(?<![\w=/%-])[\w-]{7,}/g;
/** Some frameworks mask their token anew for each page. A page's own secrets are always among the latest. */
const MAX_REMEMBERED = 20_000;

/** A commit's id is often shown by its first figures alone. */
function isShown(value: string, words: ReadonlySet<string>): boolean {
  const hex = /^[\da-f]*/i.exec(value)?.[0] ?? '';
  return words.has(value) || [...hex].some((_, index) => words.has(hex.slice(0, index + 1)));
}

/** A name with another value in each row holds the rows' ids. A secret stands in more places than its name has values. */
function sharedValues(found: readonly NamedValue[], minPlaces: number): string[] {
  return [...groupBy(found, ({ name }) => name).values()].flatMap((named) => {
    const places = groupBy(named, ({ value }) => value);
    return [...places].filter(([, { length }]) => length >= places.size + minPlaces - 1).map(([value]) => value);
  });
}

export class CrawlSession implements SessionEvidence {
  #hasCookies = false;
  #offersSignOut = false;
  /** Values that the site itself calls a token against forgery. */
  readonly #tokens = new LRUCache<string, true>({ max: MAX_REMEMBERED });
  /** Other values that it keeps out of sight, or repeats on some of a page's links. */
  readonly #suspects = new LRUCache<string, true>({ max: MAX_REMEMBERED });
  /** Values that name a thing, as a commit's id does: a page has shown them, or was reached by them. */
  readonly #ids = new LRUCache<string, true>({ max: MAX_REMEMBERED });

  constructor(private readonly start: SessionStart = {}) {
    this.noteStored(start.stored ?? []);
  }

  get exists(): boolean {
    return Boolean(this.start.hasCredentials || this.start.isScripted) || this.#hasCookies;
  }

  /** A link, a step or a handler may sign the crawl in too, which shows when the site offers to sign out. */
  get isSignedIn(): boolean {
    return this.start.hasCredentials || this.#offersSignOut;
  }

  noteCookies(cookies: readonly NamedValue[]): void {
    this.#hasCookies ||= cookies.length > 0;
    this.noteStored(cookies);
  }

  /** What the browser holds for the site, as in its cookies and its web storage. */
  noteStored(stored: readonly NamedValue[]): void {
    const decoded = stored.map(({ name, value }) => ({ name, value: unescapeUrl(value) }));
    this.#noteTokens(decoded);
    for (const { value } of decoded) if (isOpaque(value)) this.#suspects.set(value, true);
  }

  notePage({ url, text, hiddenValues, links }: SessionPage): void {
    this.#noteTokens(hiddenValues);
    this.#offersSignOut ||= this.exists && !this.isSignedIn && offersSignOut(links);
    if (!this.isSignedIn) return;

    const own = [...new Set(links.map((link) => link.url))].filter((to) => originOf(to) === originOf(url));
    const carried = own.flatMap((to) =>
      longValuesIn(to).flatMap((each) => (isOpaque(each.value) ? { ...each, isOnFile: isFileAddress(to) } : [])),
    );
    // One signature may open many files, and a path holds the ids of the things above it.
    const inQueries = carried.flatMap(({ name, value, isOnFile }) =>
      name === undefined || isOnFile ? [] : { name, value },
    );
    const hidden = hiddenValues.filter(({ value }) => isOpaque(value));
    for (const value of [...sharedValues(hidden, 1), ...sharedValues(inQueries, 2)]) this.#suspects.set(value, true);

    const address = unescapeUrl(url);
    const words = new Set(carried.length ? text.match(WORD) : []);
    // A value on every link, under many labels, carries the session from page to page and tells no link from another.
    const hasManyLabels = new Set(links.map((link) => link.text)).size > own.length / 2;
    for (const [value, { length }] of groupBy(carried, (each) => each.value)) {
      const isOnAll = hasManyLabels && length >= own.length && own.length > 2;
      if (isOnAll || address.includes(value) || isShown(value, words)) this.#ids.set(value, true);
    }
  }

  hasSecretIn(href: string): boolean {
    if (!this.exists) return false;
    const isSuspect = (value: string): boolean => this.isSignedIn && this.#suspects.has(value) && !this.#ids.has(value);
    return longValuesIn(href).some(({ value }) => this.#tokens.has(value) || isSuspect(value));
  }

  #noteTokens(values: readonly NamedValue[]): void {
    for (const { name, value } of values)
      if (TOKEN_NAME.test(name) && value.length >= MIN_SECRET_CHARS) this.#tokens.set(value, true);
  }
}
