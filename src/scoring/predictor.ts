/** Predicts from its link features what a URL will be worth, and learns from each visit which kinds of link lead to relevant pages. */
import { LRUCache } from 'lru-cache';
import type { Learned, LearnedRows } from '../store/learned.js';
import { isNumeric } from '../text/passages.js';
import type { GraphFeatures, ScoreParts } from './importance.js';
import { type LinkFeatureExtractor, type LinkFeatures, wordsOfUrl } from './link-features.js';

type Yield = LearnedRows['groupYields'];

const NO_YIELD: Yield = { visits: 0, worth: 0, breadth: 0 };

/** What is learned from in an address. */
interface AddressFeatures {
  readonly places: readonly string[];
  readonly tokens: readonly string[];
}

/** The most that each part adds to a score. They were fitted to the tuning tasks of `bench/harvest.mjs`. */
const WEIGHTS = {
  anchor: 0.1,
  context: 0.025,
  trail: 0.17,
  title: 0.035,
  url: 0.12,
  parent: 0.125,
  siblings: 0.085,
  folder: 0.11,
  learned: 0.08,
  hub: 0.115,
  inlinks: 0.015,
  depth: 0.02,
};
/** The shares of the `hub` part: the seed links to it, its siblings led to new URLs, it is a folder's index. */
const HUB = { isSection: 0.35, breadth: 0.48, isIndex: 0.17 };
/** What is expected of a group that has had no visit. */
const PRIOR = { worth: 0.14, breadth: 0.3 };
/** How many visits a wider group's mean counts for in a narrower one's. More is steadier, and slower to learn. */
const PRIOR_VISITS = { folder: 2, siblings: 1.4 };
const LEARNING_RATE = 0.8;
/** A page that leads to this many new URLs has half the breadth that a page can have. */
const HALF_BREADTH_URLS = 20;
const FULL_WORTH_RELEVANCE = 0.43;

/** What a page of this relevance is worth to the crawl, from 0 to 1. */
export const worthOf = (relevance: number): number => Math.min(1, relevance / FULL_WORTH_RELEVANCE);

const MOST_FOLDERS = 8;
const MOST_URL_WORDS = 10;

/** The groups that an address is in, widest first: its host, its folders, and the starts of its file name. */
function placesOf(url: string): string[] {
  const [host = '', ...folders] = url.slice(url.indexOf('//') + 2, 400).split(/[/?#]+/);
  const name = folders.pop() ?? '';
  let place = `in ${host}/`;
  const places = [place];
  for (const folder of folders.slice(0, MOST_FOLDERS)) {
    place += `${folder}/`;
    places.push(place);
  }
  for (const start of name.match(/[^-_.=&]+[-_.=&]/g)?.slice(0, 2) ?? []) {
    place += start;
    places.push(place);
  }
  return places;
}

const siblingGroupsOf = ({ hub, section }: LinkFeatures): string[] =>
  hub === undefined ? [] : [`on ${hub}`, `on ${hub} ${section}`];

function addressFeaturesOf(url: string): AddressFeatures {
  const words = new Set(wordsOfUrl(url).filter((word) => !isNumeric(word)));
  return { places: placesOf(url), tokens: [...words].slice(-MOST_URL_WORDS).map((word) => `url ${word}`) };
}

const tokensOf = ({ tokens }: AddressFeatures, { words = [] }: LinkFeatures): string[] => [
  ...tokens,
  ...words.map((word) => `anchor ${word}`),
];

/** The URLs at the head of a queue are scored again after every visit. */
const addressFeatures = new LRUCache<string, AddressFeatures>({ max: 5000, memoMethod: addressFeaturesOf });

export class Predictor {
  constructor(
    private readonly extractor: Pick<LinkFeatureExtractor, 'match'>,
    private readonly learned: Pick<Learned, 'groupYields' | 'tokenWeights'>,
  ) {}

  partsOf({ url, depth, inlinks }: GraphFeatures, features: LinkFeatures): ScoreParts {
    const match = (set: number): number => this.extractor.match(set);
    const own = features.anchor | features.url;
    const [address, siblings] = [addressFeatures.memo(url), siblingGroupsOf(features)];
    return {
      anchor: WEIGHTS.anchor * match(features.anchor),
      context: WEIGHTS.context * match(features.context | features.anchor),
      trail: WEIGHTS.trail * match(features.trail | own),
      title: WEIGHTS.title * match(features.title | features.trail | own),
      url: WEIGHTS.url * match(features.url),
      parent: WEIGHTS.parent * features.inherited,
      siblings: WEIGHTS.siblings * this.#expected(siblings, PRIOR_VISITS.siblings),
      folder: WEIGHTS.folder * this.#expected(address.places, PRIOR_VISITS.folder),
      learned: WEIGHTS.learned * this.#fromWords(tokensOf(address, features)),
      hub: WEIGHTS.hub * this.#hubness(url, depth, siblings),
      inlinks: (WEIGHTS.inlinks * inlinks) / (inlinks + 3),
      depth: WEIGHTS.depth / (1 + depth / 2),
    };
  }

  /** Learns what a visit was worth, and gives how far off the prediction was. A second reward adds only its difference. */
  learn(url: string, features: LinkFeatures, worth: number): number {
    const [address, siblings] = [addressFeatures.memo(url), siblingGroupsOf(features)];
    const { places } = address;
    const expected = Math.min(
      this.#expected(siblings, PRIOR_VISITS.siblings),
      this.#expected(places, PRIOR_VISITS.folder),
    );
    const isFirst = features.reward === undefined;
    const gain = worth - (features.reward ?? 0);
    for (const group of [...places, ...siblings])
      this.#add(group, { visits: Number(isFirst), worth: gain, breadth: 0 });
    // A step of logistic regression over the words of the address and the anchor.
    const tokens = tokensOf(address, features);
    const step = (LEARNING_RATE * (isFirst ? worth - this.#fromWords(tokens) : gain)) / Math.sqrt(tokens.length);
    for (const token of tokens) this.learned.tokenWeights.set(token, { weight: this.#weightOf(token) + step });
    return Math.abs(worth - expected);
  }

  /** Learns that a visit has led to `found` URLs that were not known. */
  learnBreadth(features: LinkFeatures, found: number): void {
    if (found)
      for (const group of siblingGroupsOf(features))
        this.#add(group, { ...NO_YIELD, breadth: found / (found + HALF_BREADTH_URLS) });
  }

  #add(group: string, more: Yield): void {
    const { visits, worth, breadth } = this.learned.groupYields.get(group) ?? NO_YIELD;
    this.learned.groupYields.set(group, {
      visits: visits + more.visits,
      worth: Math.max(0, worth + more.worth),
      breadth: breadth + more.breadth,
    });
  }

  /** How likely a page is to open up a part of the site. It decides while no link says much about the topic. */
  #hubness(url: string, depth: number, siblings: readonly string[]): number {
    let breadth = PRIOR.breadth;
    for (const group of siblings) {
      const { visits, breadth: sum } = this.learned.groupYields.get(group) ?? NO_YIELD;
      breadth = Math.min(1, (sum + breadth) / (visits + 1));
    }
    const isIndex = /\/(index\.\w+)?$/.test(url);
    return HUB.breadth * breadth + (depth === 1 ? HUB.isSection : 0) + (isIndex ? HUB.isIndex / (depth || 1) : 0);
  }

  /** The mean worth of the narrowest group, drawn towards that of the wider ones while it has had few visits. */
  #expected(groups: readonly string[], priorVisits: number): number {
    let mean = PRIOR.worth;
    for (const group of groups) {
      const known = this.learned.groupYields.get(group);
      if (!known) return (mean + Math.max(mean, PRIOR.worth)) / 2;
      mean = (known.worth + priorVisits * mean) / (known.visits + priorVisits);
    }
    return Math.min(mean, 1);
  }

  #weightOf(token: string): number {
    return this.learned.tokenWeights.get(token)?.weight ?? 0;
  }

  #fromWords(tokens: readonly string[]): number {
    const sum = tokens.reduce((total, token) => total + this.#weightOf(token), 0);
    return 1 / (1 + ((1 - PRIOR.worth) / PRIOR.worth) * Math.exp(-sum));
  }
}
