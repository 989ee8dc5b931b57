/**
 * Learns which parameters make no new page on a site: the anchors within its hash routes, and its session ids. It
 * writes only to the tables that it is given.
 */
import type { Learned } from '../store/learned.js';
import type { UrlRow } from '../store/urls.js';
import { termsOf } from '../text/words.js';
import {
  originOf,
  routeVariantOf,
  tokenVariantsOf,
  type Variant,
  withoutParameters,
  withoutSessionId,
} from '../urls/parameters.js';

type Tables = Pick<Learned, 'anchorParameters' | 'tokenParameters' | 'sessionParameters' | 'firstVariants'>;

/** What a page gave: the digest of its original, or else its own. */
export interface VariantResult {
  readonly url: string;
  readonly digest: number;
  /** The same for each of `bareUrlsOf(url)` that has been read. */
  readonly bareDigests: ReadonlyMap<string, number>;
}

/** What is known of a route without its parameters. */
export interface BareRoute {
  readonly state: UrlRow['state'];
  mainText(): string | undefined;
  html(): string | undefined;
}

const LEAST_SAME = 2;
/** A page that was caught half drawn should not rule out an anchor for good. */
const SAME_PER_DIFFERENT = 10;
/** One page that answers many ids alike may only be saying "not found", so a token must make no difference on several. */
const LEAST_PAGES_FOR_TOKEN = 2;
/** Tokens that made no difference say nothing of a word in the same parameter. */
const WORD = /^[a-z_]+$/;

function isSpelledIn(text: string, value: string): boolean {
  const terms = new Set(termsOf(text));
  const wanted = termsOf(value).filter((term) => !/^\d+$/.test(term));
  return wanted.length > 0 && wanted.every((term) => terms.has(term));
}

/** The page has a heading or a bare anchor with this id, and links to its own places by this parameter. */
function hasPlace(html: string, { bare, name, value }: Variant): boolean {
  const at = html.indexOf(` id="${value}"`);
  const tag = at < 0 ? '' : html.slice(html.lastIndexOf('<', at), html.indexOf('>', at));
  return /^<(h[1-6]|a) (?!.*href=)/s.test(tag) && html.includes(`${bare.slice(bare.indexOf('#'))}?${name}=`);
}

/** The URLs that this one might be another address of. */
export const bareUrlsOf = (url: string): string[] =>
  [routeVariantOf(url) ?? [], tokenVariantsOf(url)].flat().map(({ bare }) => bare);

export class UrlParameters {
  constructor(private readonly learned: Tables) {}

  /** A linked URL without the session ids that are well known, or that its site has shown to be such. */
  withoutSessionIds(linked: string): string {
    const url = withoutSessionId(linked);
    const known = url.includes('?') && this.learned.sessionParameters.get(originOf(url));
    return known ? withoutParameters(url, (name, value) => known.names.includes(name) && !WORD.test(value)) : url;
  }

  /** The URL that a waiting one is known to stand for, or that should be seen before it. */
  preferredUrl(url: string, bareRoute: (bare: string) => BareRoute | undefined): string | undefined {
    const plain = this.withoutSessionIds(url);
    if (plain !== url) return plain;
    const variant = routeVariantOf(url);
    if (!variant) return undefined;
    const { bare, name, value } = variant;
    const isUsuallyAnchor = this.#isAnchor(`${name} ${originOf(url)}`);
    const known = bareRoute(bare);
    if (!known) return isUsuallyAnchor ? bare : undefined;
    if (known.state === 'waiting' || known.state === 'processing' || this.#isAnchor(`${name} ${bare}`)) return bare;
    if (hasPlace(known.html() ?? '', variant)) return bare;
    // Elsewhere on the site the same parameter may choose the content, so it must name something in this page.
    return isUsuallyAnchor && isSpelledIn(known.mainText() ?? '', value) ? bare : undefined;
  }

  /** Gives the bare route, if the page's address seems to name a place in that. */
  learnFromRoute(result: VariantResult, headings: readonly string[]): string | undefined {
    const variant = routeVariantOf(result.url);
    if (!variant) return undefined;
    const { bare, name, value } = variant;
    const isSame = this.#compare(variant, result);
    if (isSame !== undefined) for (const place of [bare, originOf(bare)]) this.#count(`${name} ${place}`, isSame);
    return isSame || headings.slice(1).some((heading) => isSpelledIn(heading, value)) ? bare : undefined;
  }

  /** Tells whether the page was seen before under another token, so that its links are no news either. */
  learnFromTokens(result: VariantResult): boolean {
    const { tokenParameters, sessionParameters } = this.learned;
    const origin = originOf(result.url);
    let wasSeen = false;
    for (const variant of tokenVariantsOf(result.url)) {
      const key = `${variant.name} ${origin}`;
      const known = tokenParameters.get(key);
      const isSame = known?.matters ? undefined : this.#compare(variant, result);
      if (isSame === false) tokenParameters.set(key, { matters: 1, samePages: [] });
      if (!isSame) continue;
      const samePages = [...new Set([...(known?.samePages ?? []), variant.bare])];
      tokenParameters.set(key, { matters: 0, samePages });
      // Dates and page numbers are all digits, and an empty page of those still leads on.
      wasSeen ||= /[a-z]/i.test(variant.value);
      if (samePages.length < LEAST_PAGES_FOR_TOKEN || !/[a-z]|\d{10}/i.test(variant.value)) continue;
      const names = new Set(sessionParameters.get(origin)?.names).add(variant.name);
      sessionParameters.set(origin, { names: [...names] });
    }
    return wasSeen;
  }

  /** Whether a variant gave what its bare URL did, or else the first of its kind. Undefined if it is that first. */
  #compare({ bare, name, value }: Variant, { digest, bareDigests }: VariantResult): boolean | undefined {
    if (bareDigests.has(bare)) return bareDigests.get(bare) === digest;
    const first = this.learned.firstVariants.get(`${name} ${bare}`);
    if (first && first.value !== value) return first.digest === digest;
    this.learned.firstVariants.set(`${name} ${bare}`, { value, digest });
    return undefined;
  }

  #count(key: string, isSame: boolean): void {
    const { same = 0, different = 0 } = this.learned.anchorParameters.get(key) ?? {};
    this.learned.anchorParameters.set(key, { same: same + Number(isSame), different: different + Number(!isSame) });
  }

  #isAnchor(key: string): boolean {
    const { same = 0, different = 0 } = this.learned.anchorParameters.get(key) ?? {};
    return same >= LEAST_SAME + SAME_PER_DIFFERENT * different;
  }
}
