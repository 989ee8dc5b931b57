/** What a crawl has learned about which actions are worth trying on a site. */
import { hash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { Link } from '../../model.js';
import { hashText } from '../../text/hash.js';
import type { Control } from '../page/agent/explore/controls.js';
import type { Scroller } from '../page/agent/explore/scrolling.js';
import { charsOf, type Gain } from './findings.js';

interface ActionStat {
  waste: number;
  skips: number;
  /** What the action last showed, to tell news from the same menu on every page. */
  lastGain?: string;
  /** It has shown the same links on two pages, as a menu does, though nothing marks it as one. */
  isMenu?: boolean;
}

/** How much waste ends the trying: of one control, of a whole kind whatever its labels, and of scrolling. */
const MAX_WASTE = { control: 4, kind: 40, scroller: 3 };
/** One find pays for this many tries in vain. */
const CREDIT = 20;
/** An action that asked the server for data may find some on the next page, so its failure counts for little. */
const FETCHED_WASTE = 0.1;
/** A menu is the same on every page, so a control in one is given up after two pages. */
const MENU_WASTE = 2;
/** Scrolling that has found something is never given up. */
const SCROLL_CREDIT = 1e9;
/** An action that has been given up is still tried on one page in this many. */
const RETRY_EVERY = 25;
/** Shorter text that comes on every page is a notice, not content. */
const NOTICE_CHARS = 40;

/** Is told of the links that a press has revealed, with the name of the control. */
type LinkListener = (control: string, links: readonly Link[]) => void;

export class ActionStats {
  readonly #stats = new LRUCache<string, ActionStat>({ max: 20_000 });
  /** The lines and links that exploring has revealed on any page. */
  readonly #revealed = new LRUCache<number, true>({ max: 50_000 });

  /** For one page. Unless `isFree`, only `--click` is favoured. */
  forPage(url: string, isFree: boolean, onLinks?: LinkListener): PageActionStats {
    const { origin } = new URL(url);
    const statOf = (name: string): ActionStat => {
      const key = hash('sha1', `${origin} ${name}`, 'base64');
      const stat = this.#stats.get(key) ?? { waste: 0, skips: 0 };
      this.#stats.set(key, stat);
      return stat;
    };
    return new PageActionStats(isFree, this.#revealed, statOf, onLinks);
  }
}

export class PageActionStats {
  /** An answer is final if the action had been given up when it was made. */
  readonly #answers = new Map<string, { stat: ActionStat; isWorthIt: boolean; isFinal: boolean }>();
  hasPassedOverMenu = false;

  constructor(
    private readonly isFree: boolean,
    private readonly revealed: LRUCache<number, true>,
    private readonly statOf: (name: string) => ActionStat,
    private readonly onLinks?: LinkListener,
  ) {}

  favours({ kind, label, role, inMenu }: Control): boolean {
    if (role === 'chosen') return true;
    const isKindWorthIt = role === 'onward' || this.#isWorthIt(kind, MAX_WASTE.kind);
    const isWorthIt = isKindWorthIt && this.#isWorthIt(`${kind} ${label}`, MAX_WASTE.control, inMenu);
    this.hasPassedOverMenu ||= inMenu && this.isFree && !isWorthIt;
    return isWorthIt;
  }

  /** The names of the actions that this page offered and that were not tried. */
  get passedOver(): string[] {
    return [...this.#answers].flatMap(([name, { isWorthIt }]) => (isWorthIt ? [] : name));
  }

  /** A page is scrolled while any of its features is too new to have been given up. */
  favoursScrolling({ features }: Scroller): boolean {
    const [box, ...others] = features.map((feature) => `scroll ${feature}`);
    const isNew = (name: string): boolean => this.statOf(name).waste < MAX_WASTE.scroller;
    return this.#isWorthIt(box ?? '', MAX_WASTE.scroller) || (this.isFree && others.some(isNew));
  }

  /** `controls` are of one kind, and were pressed together. */
  learn(controls: readonly Control[], gain: Gain, hasFetched: boolean): void {
    const [{ kind, role, inMenu }] = controls as [Control];
    const texts = gain.lines.map(({ text }) => text);
    const digest = hash('sha1', JSON.stringify([texts, gain.links.map(({ url }) => url)]), 'base64');
    const isContent = !inMenu && (role === 'open' || role === 'switch') && charsOf(gain.lines) > NOTICE_CHARS;
    const isKnownMenu = this.#isKnownMenu(gain);
    const cost = inMenu ? MENU_WASTE : hasFetched ? FETCHED_WASTE : 1;
    for (const [index, label] of [...new Set(controls.map((control) => control.label))].entries()) {
      const own = this.statOf(`${kind} ${label}`);
      // The first find proves nothing yet: it may be the menu that every page has.
      const isFirst = gain.isReal && own.lastGain === undefined;
      const isNews = gain.isReal && !isFirst && !isKnownMenu && digest !== own.lastGain;
      const isSameAgain = gain.isReal && !isFirst && !isNews;
      if (gain.isReal) own.lastGain = digest;
      if (gain.links.length) this.onLinks?.(`${kind} ${label}`, gain.links);
      for (const stat of index ? [own] : [own, this.statOf(kind)]) {
        if (isNews || isContent) stat.waste = -CREDIT;
        else if (isFirst) stat.waste = Math.min(stat.waste, 0);
        else if (isSameAgain && isKnownMenu && stat === own)
          Object.assign(stat, { waste: MAX_WASTE.control, isMenu: true });
        else stat.waste += stat === own || !inMenu ? cost : 1;
      }
    }
  }

  learnScrolling({ features }: Scroller, hasGained: boolean, hasFetched: boolean): void {
    const stats = features.map((feature) => this.statOf(`scroll ${feature}`));
    // What pages with no feed have had is not the feed, unless this page has nothing else.
    const suspects = stats.filter(({ waste }) => waste < MAX_WASTE.scroller);
    if (hasGained) for (const stat of suspects.length ? suspects : stats) stat.waste = -SCROLL_CREDIT;
    else for (const stat of stats) stat.waste += hasFetched ? FETCHED_WASTE : 1;
  }

  /** Whether other pages have revealed all these links and lines, as they have a tree in the sidebar. Notes them. */
  #isKnownMenu({ lines, links }: Gain): boolean {
    const pieces = links.length ? [...lines.map(({ text }) => text), ...links.map(({ url }) => url)].map(hashText) : [];
    const isKnown = pieces.length > 0 && pieces.every((piece) => this.revealed.has(piece));
    for (const piece of pieces) this.revealed.set(piece, true);
    return isKnown;
  }

  /** The answer holds for the whole page, but a menu's control is dropped as soon as any tab finds it useless. */
  #isWorthIt(name: string, maxWaste: number, inMenu = false): boolean {
    if (!this.isFree) return false;
    const known = this.#answers.get(name);
    const stat = known?.stat ?? this.statOf(name);
    const isSpent = stat.waste >= maxWaste;
    if (known && (known.isFinal || !isSpent || !(inMenu || stat.isMenu))) return known.isWorthIt;
    const isWorthIt = !isSpent || ++stat.skips % RETRY_EVERY === 0;
    this.#answers.set(name, { stat, isWorthIt, isFinal: isSpent });
    return isWorthIt;
  }
}
