/** What a crawl has learned about which actions are worth trying on a site. */
import { hash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { hashText } from '../../text/hash.js';
import type { Control } from '../page/agent/explore/controls.js';
import type { Scroller } from '../page/agent/explore/scrolling.js';
import { charsOf, type Gain } from './findings.js';

interface ActionStat {
  waste: number;
  skips: number;
  /** What the action last showed, to tell news from the same menu on every page. */
  lastGain?: string;
}

/** How much waste ends the trying: of one control, of a whole kind whatever its labels, and of scrolling. */
const MOST_WASTE = { control: 4, kind: 40, scroller: 5 };
/** One find pays for this many tries in vain. */
const CREDIT = 20;
/** An action that asked the server for data may find some on the next page, so its failure counts for little. */
const FETCHED_WASTE = 0.1;
/** An action that has been given up is still tried on one page in this many. */
const RETRY_EVERY = 25;
/** Shorter text that comes on every page is a notice, not content. */
const NOTICE_CHARS = 40;

export class ActionStats {
  readonly #stats = new LRUCache<string, ActionStat>({ max: 20_000 });
  /** The lines and links that exploring has revealed on any page. */
  readonly #revealed = new LRUCache<number, true>({ max: 50_000 });

  /** Gives one answer about each action however often it is asked. Unless `isFree`, only `--click` is favoured. */
  forPage(url: string, isFree: boolean): PageActionStats {
    const { origin } = new URL(url);
    return new PageActionStats(isFree, this.#revealed, (name) => {
      const key = hash('sha1', `${origin} ${name}`, 'base64');
      const stat = this.#stats.get(key) ?? { waste: 0, skips: 0 };
      this.#stats.set(key, stat);
      return stat;
    });
  }
}

export class PageActionStats {
  readonly #answers = new Map<string, boolean>();

  constructor(
    private readonly isFree: boolean,
    private readonly revealed: LRUCache<number, true>,
    private readonly statOf: (name: string) => ActionStat,
  ) {}

  favours({ kind, label, role }: Control): boolean {
    if (role === 'chosen') return true;
    const isKindWorthIt = role === 'onward' || this.#isWorthIt(kind, MOST_WASTE.kind);
    return isKindWorthIt && this.#isWorthIt(`${kind} ${label}`, MOST_WASTE.control);
  }

  favoursScrolling({ kind }: Scroller): boolean {
    return this.#isWorthIt(`scroll ${kind}`, MOST_WASTE.scroller);
  }

  learn({ kind, label, role, inMenu }: Control, gain: Gain, hasFetched: boolean): void {
    const own = this.statOf(`${kind} ${label}`);
    const texts = gain.lines.map(({ text }) => text);
    const digest = hash('sha1', JSON.stringify([texts, gain.links.map(({ url }) => url)]), 'base64');
    const isContent = !inMenu && (role === 'open' || role === 'switch') && charsOf(gain.lines) > NOTICE_CHARS;
    // The first find proves nothing yet: it may be the menu that every page has.
    const isNews = !this.#isKnownMenu(gain) && gain.isReal && own.lastGain !== undefined && digest !== own.lastGain;
    const isFirst = gain.isReal && own.lastGain === undefined;
    if (gain.isReal) own.lastGain = digest;
    for (const stat of [own, this.statOf(kind)]) {
      if (isNews || isContent) stat.waste = -CREDIT;
      else if (isFirst) stat.waste = Math.min(stat.waste, 0);
      else stat.waste += hasFetched && !inMenu ? FETCHED_WASTE : 1;
    }
  }

  learnScrolling({ kind }: Scroller, hasGained: boolean, hasFetched: boolean): void {
    const stat = this.statOf(`scroll ${kind}`);
    stat.waste = hasGained ? Number.NEGATIVE_INFINITY : stat.waste + (hasFetched ? FETCHED_WASTE : 1);
  }

  /** Whether other pages have revealed all these links and lines, as they have a tree in the sidebar. Notes them. */
  #isKnownMenu({ lines, links }: Gain): boolean {
    const pieces = links.length ? [...lines.map(({ text }) => text), ...links.map(({ url }) => url)].map(hashText) : [];
    const isKnown = pieces.length > 0 && pieces.every((piece) => this.revealed.has(piece));
    for (const piece of pieces) this.revealed.set(piece, true);
    return isKnown;
  }

  #isWorthIt(name: string, mostWaste: number): boolean {
    if (!this.isFree) return false;
    if (!this.#answers.has(name)) {
      const stat = this.statOf(name);
      this.#answers.set(name, stat.waste < mostWaste || ++stat.skips % RETRY_EVERY === 0);
    }
    return this.#answers.get(name) as boolean;
  }
}
