/** Learns which parameters make no new page on a site: the anchors within its hash routes, and its session ids. */
import type { Options } from '../config/options.js';
import type { Store } from '../store/store.js';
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

/** How often a parameter's value made no difference, and how often it did. */
type Trials = readonly [same: number, different: number];

const LEAST_SAME = 2;
/** A page that was caught half drawn should not unteach an anchor for good. */
const SAME_PER_DIFFERENT = 10;
/** One page that answers many ids alike may only be saying "not found", so a token must be idle on several. */
const LEAST_PAGES_FOR_TOKEN = 2;

function isSpelledIn(text: string, value: string): boolean {
  const terms = new Set(termsOf(text));
  const wanted = termsOf(value).filter((term) => !/^\d+$/.test(term));
  return wanted.length > 0 && wanted.every((term) => terms.has(term));
}

/** Call within a transaction. */
export class Variants {
  constructor(
    private readonly store: Pick<Store, 'urls' | 'lessons' | 'fingerprints'>,
    private readonly rules: Pick<Options, 'keepDuplicates'>,
  ) {}

  /** A linked URL without the session ids that are well known, or that its site has shown to be such. */
  withoutTokens(linked: string): string {
    const url = withoutSessionId(linked);
    const idle = url.includes('?') && this.store.lessons.get<string[]>(`idle tokens ${originOf(url)}`);
    return idle ? withoutParameters(url, (name) => idle.includes(name)) : url;
  }

  /** The URL that a waiting one is known to stand for, or that should be seen before it. */
  standIn({ url }: UrlRow): string | undefined {
    if (this.rules.keepDuplicates) return undefined;
    const plain = this.withoutTokens(url);
    if (plain !== url) return plain;
    const variant = routeVariantOf(url);
    if (!variant) return undefined;
    const { urls, fingerprints } = this.store;
    const { bare, name, value } = variant;
    const isUsuallyAnchor = this.#isIdle(`anchors ${name} ${originOf(url)}`);
    const row = urls.find(bare);
    if (!row) return isUsuallyAnchor ? bare : undefined;
    if (row.state === 'waiting' || row.state === 'processing' || this.#isIdle(`anchors ${name} ${bare}`)) return bare;
    // Elsewhere on the site the same parameter may choose the content, so it must name something in this page.
    const page = isUsuallyAnchor ? fingerprints.original(row.duplicateOf ?? row.id) : undefined;
    return page && isSpelledIn(page.mainText, value) ? bare : undefined;
  }

  /**
   * Learns from a page's content, which `content` names: the digest of its original, or else its own. Gives the
   * bare route, if the page's address seems to name a place in that.
   */
  learnFromRoute({ url }: UrlRow, content: number, headings: readonly string[]): string | undefined {
    const variant = routeVariantOf(url);
    if (!variant || this.rules.keepDuplicates) return undefined;
    const { bare, name, value } = variant;
    const isSame = this.#compare(variant, content);
    if (isSame !== undefined)
      for (const place of [bare, originOf(url)]) this.#count(`anchors ${name} ${place}`, isSame);
    return isSame || headings.slice(1).some((heading) => isSpelledIn(heading, value)) ? bare : undefined;
  }

  /** As above. Tells whether the page was seen before under another token, so that its links are no news either. */
  learnFromTokens({ url }: UrlRow, content: number): boolean {
    if (this.rules.keepDuplicates) return false;
    const { lessons } = this.store;
    const origin = originOf(url);
    let wasSeen = false;
    for (const variant of tokenVariantsOf(url)) {
      const key = `token ${variant.name} ${origin}`;
      // False once the parameter has made a difference.
      const pages = lessons.get<string[] | false>(key) ?? [];
      const isSame = pages === false ? undefined : this.#compare(variant, content);
      if (isSame === false) lessons.set(key, false);
      if (!isSame || !pages) continue;
      const more = [...new Set([...pages, variant.bare])];
      lessons.set(key, more);
      // Dates and page numbers are all digits, and an empty page of those still leads on.
      wasSeen ||= /[a-z]/i.test(variant.value);
      if (more.length < LEAST_PAGES_FOR_TOKEN || !/[a-z]|\d{10}/i.test(variant.value)) continue;
      lessons.set(`idle tokens ${origin}`, [
        ...new Set([...(lessons.get<string[]>(`idle tokens ${origin}`) ?? []), variant.name]),
      ]);
    }
    return wasSeen;
  }

  /** Whether a variant gave what its bare URL did, or else the first of its kind. Undefined if it is that first. */
  #compare({ bare, name, value }: Variant, content: number): boolean | undefined {
    const { urls, lessons } = this.store;
    const row = urls.find(bare);
    const known = row?.duplicateOf ? urls.get(row.duplicateOf).digest : row?.digest;
    if (known) return known === content;
    const key = `first ${name} ${bare}`;
    const first = lessons.get<[value: string, content: number]>(key);
    if (first && first[0] !== value) return first[1] === content;
    lessons.set(key, [value, content]);
    return undefined;
  }

  #count(key: string, isSame: boolean): void {
    const [same, different] = this.store.lessons.get<Trials>(key) ?? [0, 0];
    this.store.lessons.set(key, [same + Number(isSame), different + Number(!isSame)]);
  }

  #isIdle(key: string): boolean {
    const [same, different] = this.store.lessons.get<Trials>(key) ?? [0, 0];
    return same >= LEAST_SAME + SAME_PER_DIFFERENT * different;
  }
}
