/** Predicts from its clues what a URL will be worth, and learns from each visit which kinds of link pay. */
import { type ClueFinder, type Clues, wordsOfUrl } from './clues.js';
import type { ScoreParts, Standing } from './importance.js';
import type { Memory } from './memory.js';
import { isNumeric } from './passages.js';

/** The visits to a group of URLs: how many, and what they were worth together. */
type Yield = readonly [visits: number, worth: number];

/** The most that each part adds to a score. */
export const W = {
  anchor: 0.2,
  context: 0.04,
  trail: 0.14,
  title: 0.04,
  url: 0.08,
  parent: 0.14,
  siblings: 0.12,
  folder: 0.14,
  inlinks: 0.02,
  depth: 0.02,
  learned: 0.06,
};
export const P = { prior: 0.2, shrinkF: 2, shrinkS: 2, rate: 0.3, decay: 1, index: 0 };

/** What a page of this relevance is worth to the crawl, from 0 to 1. */
export const worthOf = (relevance: number): number => Math.min(1, relevance / 0.4);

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

const kinOf = ({ hub, section }: Clues): string[] => (hub === undefined ? [] : [`on ${hub}`, `on ${hub} ${section}`]);

function tokensOf(url: string, { words = [] }: Clues): string[] {
  const inUrl = new Set(wordsOfUrl(url).filter((word) => !isNumeric(word)));
  return [...[...inUrl].slice(-MOST_URL_WORDS).map((word) => `url ${word}`), ...words.map((word) => `anchor ${word}`)];
}

export class Predictor {
  constructor(
    private readonly finder: ClueFinder,
    private readonly memory: Memory,
  ) {}

  partsOf({ url, depth, inlinks }: Standing, clues: Clues): ScoreParts {
    const match = (set: number): number => this.finder.match(set);
    const own = clues.anchor | clues.url;
    return {
      anchor: W.anchor * match(clues.anchor),
      context: W.context * match(clues.context | clues.anchor),
      trail: W.trail * match(clues.trail | own),
      title: W.title * match(clues.title | clues.trail | own),
      url: W.url * match(clues.url),
      parent: W.parent * clues.inherited,
      siblings: W.siblings * this.#expected(kinOf(clues), P.shrinkS),
      folder: W.folder * this.#expected(placesOf(url), P.shrinkF),
      learned: W.learned * this.#learned(tokensOf(url, clues)),
      inlinks: (W.inlinks * inlinks) / (inlinks + 3),
      depth: W.depth / (1 + depth / 2) + (/(\/|index\.html)$/.test(url) ? P.index : 0),
    };
  }

  /** Learns what a visit was worth. If it was learned from before, only the difference is. */
  learn(url: string, clues: Clues, worth: number): number {
    const surprise = Math.abs(
      worth - Math.min(this.#expected(kinOf(clues), P.shrinkS), this.#expected(placesOf(url), P.shrinkF)),
    );
    const isFirst = clues.paid === undefined;
    const gain = worth - (clues.paid ?? 0);
    for (const group of [...placesOf(url), ...kinOf(clues)]) {
      const [visits, sum] = this.memory.get<Yield>(group) ?? [0, 0];
      const keep = isFirst ? P.decay : 1;
      this.memory.set(group, [visits * keep + Number(isFirst), Math.max(0, sum * keep + gain)]);
    }
    // A step of logistic regression over the words of the address and the anchor.
    const tokens = tokensOf(url, clues);
    const step = (P.rate * 4 * (isFirst ? worth - this.#learned(tokens) : gain)) / Math.sqrt(tokens.length);
    for (const token of tokens) this.memory.set(token, (this.memory.get<number>(token) ?? 0) + step);
    return surprise;
  }

  /** The mean worth of the narrowest group, drawn towards that of the wider ones while it has had few visits. */
  #expected(groups: readonly string[], shrink: number): number {
    let mean = P.prior;
    for (const group of groups) {
      const known = this.memory.get<Yield>(group);
      if (!known) return (mean + Math.max(mean, P.prior)) / 2;
      mean = (known[1] + shrink * mean) / (known[0] + shrink);
    }
    return Math.min(mean, 1);
  }

  #learned(tokens: readonly string[]): number {
    const sum = tokens.reduce((total, token) => total + (this.memory.get<number>(token) ?? 0), 0);
    return 1 / (1 + ((1 - P.prior) / P.prior) * Math.exp(-sum));
  }
}
