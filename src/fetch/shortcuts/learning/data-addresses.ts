/** The addresses from which a template's pages fetch data of their own, where these follow from a page's path. Pure. */

const PAGES_TO_CONFIRM = 2;
const MAX_PATTERNS = 20;
/** Braces are escaped in the path of a URL, and rare in a query. */
const SPELLINGS = [
  ['{path}', (path: string): string => path],
  ['{escaped path}', encodeURIComponent],
] as const;

const pathOf = (pageUrl: string): string => new URL(pageUrl).pathname.replace(/\/$|\.html$/, '');
const filled = (pattern: string, pageUrl: string): string =>
  SPELLINGS.reduce((text, [name, spell]) => text.replace(name, () => spell(pathOf(pageUrl))), pattern);

/** `request` with the page's path taken out, if it holds that path and goes to the page's own origin. */
export function patternOf(request: string, pageUrl: string): string | undefined {
  const { origin } = new URL(pageUrl);
  const path = pathOf(pageUrl);
  if (!path || !request.startsWith(`${origin}/`)) return undefined;
  const rest = request.slice(origin.length);
  const [name, spell] = SPELLINGS.find(([, spell]) => rest.includes(spell(path))) ?? [];
  return name && spell && origin + rest.replace(spell(path), name);
}

export interface SavedDataAddresses {
  readonly pagesByPattern: readonly (readonly [string, number])[];
  readonly pages: number;
}

export class DataAddresses {
  readonly #pagesByPattern: Map<string, number>;
  #pages: number;

  constructor(saved?: SavedDataAddresses) {
    this.#pagesByPattern = new Map(saved?.pagesByPattern);
    this.#pages = saved?.pages ?? 0;
  }

  /** Those that most pages ask for. One that few do would be a stray request on the others. */
  get #confirmed(): string[] {
    const least = Math.max(PAGES_TO_CONFIRM, this.#pages - 1);
    return [...this.#pagesByPattern].filter(([, pages]) => pages >= least).map(([pattern]) => pattern);
  }

  notePage(pageUrl: string, requests: readonly string[]): void {
    if (!pathOf(pageUrl)) return;
    this.#pages++;
    for (const pattern of new Set(requests.flatMap((request) => patternOf(request, pageUrl) ?? []))) {
      const pages = this.#pagesByPattern.get(pattern) ?? 0;
      if (pages || this.#pagesByPattern.size < MAX_PATTERNS) this.#pagesByPattern.set(pattern, pages + 1);
    }
  }

  /** The data that a page's scripts would fetch. */
  of(pageUrl: string): string[] {
    return this.#confirmed.map((pattern) => filled(pattern, pageUrl));
  }

  save(): SavedDataAddresses {
    return { pagesByPattern: [...this.#pagesByPattern], pages: this.#pages };
  }
}
