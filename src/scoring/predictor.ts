/** Predicts from its clues what a URL will be worth, and learns from each visit which kinds of link pay. */
import { LRUCache } from 'lru-cache';
import type { Memory } from '../text/memory.js';
import { isNumeric } from '../text/passages.js';
import type { GraphFeatures, ScoreParts } from './importance.js';
import { type LinkFeatureExtractor, type LinkFeatures, wordsOfUrl } from './link-features.js';

/** The visits to a group of URLs: how many, what they were worth together, and how much they widened the crawl. */
type Yield = readonly [visits: number, worth: number, breadth: number];

/** What is learned from in an address. */
interface Traits {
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
const TRUST_IN_WIDER = { folder: 2, siblings: 1.4 };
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

const kinOf = ({ hub, section }: LinkFeatures): string[] =>
  hub === undefined ? [] : [`on ${hub}`, `on ${hub} ${section}`];

function traitsOf(url: string): Traits {
  const words = new Set(wordsOfUrl(url).filter((word) => !isNumeric(word)));
  return { places: placesOf(url), tokens: [...words].slice(-MOST_URL_WORDS).map((word) => `url ${word}`) };
}

const tokensOf = ({ tokens }: Traits, { words = [] }: LinkFeatures): string[] => [
  ...tokens,
  ...words.map((word) => `anchor ${word}`),
];

export class Predictor {
  /** The URLs at the head of the line are scored again after every visit. */
  readonly #traits = new LRUCache<string, Traits>({ max: 5000, memoMethod: traitsOf });

  constructor(
    private readonly finder: LinkFeatureExtractor,
    private readonly memory: Memory,
  ) {}

  partsOf({ url, depth, inlinks }: GraphFeatures, clues: LinkFeatures): ScoreParts {
    const match = (set: number): number => this.finder.match(set);
    const own = clues.anchor | clues.url;
    const [traits, kin] = [this.#traits.memo(url), kinOf(clues)];
    return {
      anchor: WEIGHTS.anchor * match(clues.anchor),
      context: WEIGHTS.context * match(clues.context | clues.anchor),
      trail: WEIGHTS.trail * match(clues.trail | own),
      title: WEIGHTS.title * match(clues.title | clues.trail | own),
      url: WEIGHTS.url * match(clues.url),
      parent: WEIGHTS.parent * clues.inherited,
      siblings: WEIGHTS.siblings * this.#expected(kin, TRUST_IN_WIDER.siblings),
      folder: WEIGHTS.folder * this.#expected(traits.places, TRUST_IN_WIDER.folder),
      learned: WEIGHTS.learned * this.#learned(tokensOf(traits, clues)),
      hub: WEIGHTS.hub * this.#hubness(url, depth, kin),
      inlinks: (WEIGHTS.inlinks * inlinks) / (inlinks + 3),
      depth: WEIGHTS.depth / (1 + depth / 2),
    };
  }

  /** Learns what a visit was worth, and gives how far off the prediction was. A second lesson teaches the difference. */
  learn(url: string, clues: LinkFeatures, worth: number): number {
    const [traits, kin] = [this.#traits.memo(url), kinOf(clues)];
    const { places } = traits;
    const expected = Math.min(
      this.#expected(kin, TRUST_IN_WIDER.siblings),
      this.#expected(places, TRUST_IN_WIDER.folder),
    );
    const isFirst = clues.paid === undefined;
    const gain = worth - (clues.paid ?? 0);
    for (const group of [...places, ...kin]) this.#add(group, [Number(isFirst), gain, 0]);
    // A step of logistic regression over the words of the address and the anchor.
    const tokens = tokensOf(traits, clues);
    const step = (LEARNING_RATE * (isFirst ? worth - this.#learned(tokens) : gain)) / Math.sqrt(tokens.length);
    for (const token of tokens) this.memory.set(token, (this.memory.get<number>(token) ?? 0) + step);
    return Math.abs(worth - expected);
  }

  /** Learns that a visit has led to `found` URLs that were not known. */
  learnBreadth(clues: LinkFeatures, found: number): void {
    if (found) for (const group of kinOf(clues)) this.#add(group, [0, 0, found / (found + HALF_BREADTH_URLS)]);
  }

  #add(group: string, more: Yield): void {
    const [visits, worth, breadth] = this.memory.get<Yield>(group) ?? [0, 0, 0];
    this.memory.set(group, [visits + more[0], Math.max(0, worth + more[1]), breadth + more[2]]);
  }

  /** How likely a page is to open up a part of the site. It decides while no link says much about the topic. */
  #hubness(url: string, depth: number, kin: readonly string[]): number {
    let breadth = PRIOR.breadth;
    for (const group of kin) {
      const [visits, , sum] = this.memory.get<Yield>(group) ?? [0, 0, 0];
      breadth = Math.min(1, (sum + breadth) / (visits + 1));
    }
    const isIndex = /\/(index\.\w+)?$/.test(url);
    return HUB.breadth * breadth + (depth === 1 ? HUB.isSection : 0) + (isIndex ? HUB.isIndex / (depth || 1) : 0);
  }

  /** The mean worth of the narrowest group, drawn towards that of the wider ones while it has had few visits. */
  #expected(groups: readonly string[], trust: number): number {
    let mean = PRIOR.worth;
    for (const group of groups) {
      const known = this.memory.get<Yield>(group);
      if (!known) return (mean + Math.max(mean, PRIOR.worth)) / 2;
      mean = (known[1] + trust * mean) / (known[0] + trust);
    }
    return Math.min(mean, 1);
  }

  #learned(tokens: readonly string[]): number {
    const sum = tokens.reduce((total, token) => total + (this.memory.get<number>(token) ?? 0), 0);
    return 1 / (1 + ((1 - PRIOR.worth) / PRIOR.worth) * Math.exp(-sum));
  }
}
