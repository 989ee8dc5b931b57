/** What the links to a URL say about it, kept with the URL so that it can be scored again as the crawl learns. */
import { unescape as unescapeUrl } from 'node:querystring';
import type { Link } from '../model.js';
import type { Learned } from '../store/learned.js';
import type { TopicTerms } from '../store/meta.js';
import { hashText } from '../text/hash.js';
import { isNumeric } from '../text/passages.js';
import { termsOf } from '../text/words.js';
import type { Idf } from './idf.js';
import { coveringWeight } from './topic.js';

/** Some of the topic's terms, a bit for each. */
export type TermSet = number;

export interface LinkFeatures {
  readonly anchor: TermSet;
  readonly context: TermSet;
  /** In the heading and the list items above the link. */
  readonly trail: TermSet;
  /** In the title of the page that has the link. */
  readonly title: TermSet;
  readonly url: TermSet;
  /** The most that a page which links here has passed on, from 0 to 1. */
  readonly inherited: number;
  /** The id of the page whose link says most, and the part of that page in which the link stands. */
  readonly hub?: number;
  readonly section?: number;
  /** How much that link says. */
  readonly strength?: number;
  /** The terms of its anchor. */
  readonly words?: readonly string[];
  /** What the visit was taken to be worth, once it has been learned from. */
  readonly reward?: number;
}

/** The page on which links were found. */
export interface Referrer {
  readonly id: number;
  readonly title: TermSet;
  /** What it passes on to each link in its content. */
  readonly passedOn: number;
}

/** Above 1, so that a link with all of the topic's terms is worth more than its parts. */
const MATCH_POWER = 1.5;
/** How much a term's rarity among pages counts, beside its rarity among links. */
const PAGE_RARITY_POWER = 0.35;
/** What a page passes on: of what it inherited itself, and to a link in its menu. */
const SHARES = { inherited: 0.65, menu: 0.4 };
/** A page with more links than this passes less on to each. */
const FEW_LINKS = 30;
const CROWDING_POWER = 0.57;
/** A link in the content says this much more than the same link in a menu. */
const CONTENT_STRENGTH = 0.05;
/** A feature must be better by this much to replace one, which spares writes. */
const MARGIN = 0.02;
/** A shorter word is found inside too many others. */
const LEAST_PART_CHARS = 4;
const ANCHOR_WORDS = 5;
const TEXTS_CACHED = 20_000;

export const parseLinkFeatures = (json: string | null): LinkFeatures | undefined =>
  json ? JSON.parse(json) : undefined;

export const linkFeaturesJson = (features?: LinkFeatures): string | null =>
  features ? JSON.stringify(features) : null;

/** The words of an address, without its host. `RiverOtters` is two. */
export function wordsOfUrl(url: string): string[] {
  const path = url.slice(url.indexOf('/', 8), 400).replace(/\.\w{2,5}(?=$|[?#])/, '');
  return termsOf(unescapeUrl(path).replace(/([a-z])([A-Z\d])/g, '$1 $2'));
}

export class LinkFeatureExtractor {
  readonly #bits: ReadonlyMap<string, number>;
  /** Menus and headings come again on every page. */
  readonly #sets = new Map<number, TermSet>();
  readonly #matches = new Map<TermSet, number>();
  #weights: readonly number[] = [];

  constructor(
    private readonly terms: TopicTerms,
    private readonly counts: Learned['linkTermCounts'],
    private readonly idf: Idf,
  ) {
    this.#bits = new Map(terms.map(([term], at) => [term, 1 << at]));
    this.countLinks([]);
  }

  /** How much of the topic a set covers, from 0 to 1. A term that few links have counts for more. */
  match(set: TermSet): number {
    let match = this.#matches.get(set);
    if (match === undefined) {
      const weight = this.#weights.reduce((sum, each, at) => (set & (1 << at) ? sum + each : sum), 0);
      match = Math.min(1, weight / coveringWeight(this.#weights)) ** MATCH_POWER;
      this.#matches.set(set, match);
    }
    return match;
  }

  /** Learns how common the topic's terms are from the features of URLs that are new. */
  countLinks(found: readonly LinkFeatures[]): void {
    const before = this.counts.get('topic');
    const links = (before?.links ?? 0) + found.length;
    const withTerm = this.terms.map(
      (_, at) => (before?.withTerm[at] ?? 0) + found.filter(({ anchor, url }) => (anchor | url) & (1 << at)).length,
    );
    if (found.length) this.counts.set('topic', { links, withTerm });
    this.#weights = this.terms.map(
      ([term, weight], at) =>
        weight * Math.log(1 + (links + 20) / ((withTerm[at] ?? 0) + 2)) * this.idf(term) ** PAGE_RARITY_POWER,
    );
    this.#matches.clear();
  }

  setOf(text: string): TermSet {
    const key = hashText(text) * 1024 + (text.length % 1024);
    let set = this.#sets.get(key);
    if (set === undefined) {
      set = termsOf(text).reduce((bits, term) => bits | (this.#bits.get(term) ?? 0), 0);
      if (this.#sets.size >= TEXTS_CACHED) this.#sets.clear();
      this.#sets.set(key, set);
    }
    return set;
  }

  /** Addresses shorten words and run them together, as in `auth` and `riverotter`. */
  ofUrl(url: string): LinkFeatures {
    let set = 0;
    for (const word of wordsOfUrl(url)) {
      for (const [term, bit] of this.#bits) {
        const isWithin =
          (term.length >= LEAST_PART_CHARS && word.includes(term)) ||
          (word.length >= LEAST_PART_CHARS && term.startsWith(word));
        if (isWithin || word === term) set |= bit;
      }
    }
    return { anchor: 0, context: 0, trail: 0, title: 0, url: set, inherited: 0 };
  }

  referrerOf(
    { id, linkFeatures }: { id: number; linkFeatures: string | null },
    title: string,
    worth: number,
    targets: ReadonlyMap<string, readonly Link[]>,
  ): Referrer {
    let links = 0;
    for (const [link] of targets.values()) if (!link?.inMenu) links++;
    const inherited = parseLinkFeatures(linkFeatures)?.inherited ?? 0;
    const crowding = Math.max(1, links / FEW_LINKS) ** CROWDING_POWER;
    return { id, title: this.setOf(title), passedOn: Math.max(worth, SHARES.inherited * inherited) / crowding };
  }

  /** `known` with what a page's links to it add, or `known` itself if that is nothing. */
  withLinks(known: LinkFeatures, links: readonly Link[], from: Referrer): LinkFeatures {
    return links.reduce((features, link) => this.#withLink(features, link, from), known);
  }

  #withLink(known: LinkFeatures, link: Link, from: Referrer): LinkFeatures {
    const better = (old: TermSet, set: TermSet): TermSet => (this.match(set) > this.match(old) ? set : old);
    const own = this.setOf(link.text);
    const above = link.trail.reduce((set, text) => set | this.setOf(text), 0);
    const passedOn = Math.round(1000 * from.passedOn * (link.inMenu ? SHARES.menu : 1)) / 1000;
    const anchor = better(known.anchor, own);
    const context = better(known.context, this.setOf(link.context));
    const trail = better(known.trail, above);
    const title = link.inMenu ? known.title : better(known.title, from.title);
    const inherited = passedOn > known.inherited + MARGIN ? passedOn : known.inherited;
    const strength =
      Math.round(1000 * (this.match(own | above) + passedOn + (link.inMenu ? 0 : CONTENT_STRENGTH))) / 1000;
    const features = { ...known, anchor, context, trail, title, inherited };
    if (known.strength === undefined || strength > known.strength + MARGIN) {
      const words = [...new Set(termsOf(link.text))].filter((term) => !isNumeric(term)).slice(0, ANCHOR_WORDS);
      const section = hashText(link.trail.filter((text) => !text.includes(link.text)).join('\n')) % 100_000;
      return { ...features, hub: from.id, section, strength, words };
    }
    const isSame = (['anchor', 'context', 'trail', 'title', 'inherited'] as const).every(
      (key) => features[key] === known[key],
    );
    return isSame ? known : features;
  }
}
