/** What a crawl has learned about which actions are worth trying on a site. */
import { hash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { Link } from '../../model.js';
import { hashText } from '../../text/hash.js';
import { originOf } from '../../urls/parameters.js';
import type { Control } from '../page/agent/explore/controls.js';
import type { Scroller } from '../page/agent/explore/scrolling.js';
import type { Gain } from './findings.js';

interface ActionStat {
  /** On how many pages it found something that no other page had shown. */
  finds: number;
  /** The pages since then on which it found nothing. */
  misses: number;
  skips: number;
  /** It has shown something on some page, if only what other pages show too. */
  hasShown?: boolean;
}

/** What the presses of one control did on one page. */
interface Try {
  readonly kind: string;
  /** The hashes of the content and the links that they showed. */
  readonly pieces: number[];
  /** What it counts as if other pages have shown all of those. */
  miss: number;
}

/** The misses that end the trying of one control, of a kind that has never shown anything, and of scrolling. */
const MAX_MISSES = { control: 2, kind: 12, scroller: 3 };
/** One find may be the menu that every page has. An action with more is tried for this many further misses. */
const CREDIT = 20;
/** What a try counts as. An action that asked for data, or says that it shows more, may well do so on the next page. */
const MISS = { found: 0, fetched: 0.1, declared: 0.5, nothing: 1, sameAgain: 2 };
/** An action that has been given up is still tried on one page in this many. */
const RETRY_EVERY = 25;
const MAX_SAVED = 1000;
/** Shorter text that comes on every page is a notice, not content, unless a tab shows it. */
const NOTICE_CHARS = 40;

/** Is told of the links that a press has revealed, with the name of the control. */
type LinkListener = (control: string, links: readonly Link[]) => void;

/** The arrows of a tree all have one label, and are told apart by the entries beside them. */
const nameOf = ({ kind, label, place, inMenu }: Control): string =>
  `${kind} ${label.replace(/\d+/g, '0')} ${inMenu || !/\p{L}/u.test(label) ? place : ''}`;

/** What a press counts as if it adds no content and no link that is new to the site. */
function missOf(control: Control, texts: readonly string[], links: readonly Link[], hasFetched: boolean): number {
  const { role, inMenu, hasPopup, showsMore } = control;
  // Each page needs its own panel, even if that says what it does on every other.
  const minChars = role === 'switch' && showsMore ? 0 : NOTICE_CHARS;
  if (!inMenu && (role === 'open' || role === 'switch') && texts.join('').length > minChars) return MISS.found;
  if (links.length) return MISS.sameAgain;
  return inMenu || hasPopup ? MISS.nothing : hasFetched ? MISS.fetched : showsMore ? MISS.declared : MISS.nothing;
}

export class ActionStats {
  /** By origin, and then by a hash of the action's name. */
  readonly #sites = new LRUCache<string, LRUCache<string, ActionStat>>({
    max: 200,
    memoMethod: () => new LRUCache({ maxSize: 20_000, sizeCalculation: () => 1 }),
  });
  /** The lines and links that exploring has revealed on any page. */
  readonly #revealed = new LRUCache<number, true>({ max: 50_000 });

  /** For one page. Unless `isFree`, only `--click` is favoured. */
  forPage(url: string, isFree: boolean, onLinks?: LinkListener): PageActionStats {
    const stats = this.#sites.memo(originOf(url));
    const statOf = (name: string): ActionStat => {
      const key = hash('sha1', name, 'base64url').slice(0, 12);
      const stat = stats.get(key) ?? { finds: 0, misses: 0, skips: 0 };
      stats.set(key, stat);
      return stat;
    };
    return new PageActionStats(isFree, this.#revealed, statOf, onLinks);
  }

  /** The actions that have never shown anything, with their misses, for a later run. */
  save(origin: string): string {
    const stats = [...this.#sites.memo(origin)].filter(([, { misses, hasShown }]) => misses >= 1 && !hasShown);
    return JSON.stringify(stats.slice(0, MAX_SAVED).map(([key, { misses }]) => [key, misses]));
  }

  /** The site may have changed, so each action is tried at least once more. */
  restore(origin: string, saved = '[]'): void {
    for (const [key, misses] of JSON.parse(saved) as [string, number][])
      this.#sites.memo(origin).set(key, { finds: 0, misses, skips: RETRY_EVERY - 1 });
  }
}

export class PageActionStats {
  readonly #answers = new Map<string, { stat: ActionStat; isWorthIt: boolean; isRetry: boolean }>();
  readonly #tries = new Map<string, Try>();
  hasPassedOverMenu = false;

  constructor(
    private readonly isFree: boolean,
    private readonly revealed: LRUCache<number, true>,
    private readonly statOf: (name: string) => ActionStat,
    private readonly onLinks?: LinkListener,
  ) {}

  favours(control: Control): boolean {
    const { kind, role, inMenu } = control;
    if (role === 'chosen') return true;
    const isKindWorthIt = role === 'onward' || this.#isWorthIt(kind, MAX_MISSES.kind);
    const isWorthIt = isKindWorthIt && this.#isWorthIt(nameOf(control), MAX_MISSES.control);
    this.hasPassedOverMenu ||= inMenu && this.isFree && !isWorthIt;
    return isWorthIt;
  }

  /** The names of the actions that this page offered and that were not tried. */
  get passedOver(): string[] {
    return [...this.#answers].flatMap(([name, { isWorthIt }]) => (isWorthIt ? [] : name));
  }

  /** A page is scrolled while any of its features is too new to have been given up. */
  favoursScrolling({ features }: Scroller): boolean {
    const [box = '', ...others] = features.map((feature) => `scroll ${feature}`);
    const isNew = (name: string): boolean => this.statOf(name).misses < MAX_MISSES.scroller;
    return this.#isWorthIt(box, MAX_MISSES.scroller) || (this.isFree && others.some(isNew));
  }

  /** `controls` are of one kind, and were pressed together. */
  learn(controls: readonly Control[], gain: Gain, hasFetched: boolean): void {
    const texts = gain.isReal ? gain.lines.flatMap(({ mainText }) => mainText || []) : [];
    const pieces = [...texts, ...gain.links.map(({ url }) => url)].map(hashText);
    const miss = missOf(controls[0] as Control, texts, gain.links, hasFetched);
    for (const [name, { kind }] of new Map(controls.map((control) => [nameOf(control), control]))) {
      if (gain.links.length) this.onLinks?.(name, gain.links);
      const earlier = this.#tries.get(name);
      this.#tries.set(name, {
        kind,
        pieces: earlier?.pieces.concat(pieces) ?? pieces,
        miss: Math.min(miss, earlier?.miss ?? miss),
      });
    }
  }

  learnScrolling({ features }: Scroller, hasGained: boolean, hasFetched: boolean): void {
    const stats = features.map((feature) => this.statOf(`scroll ${feature}`));
    // The features that pages with no feed have had are not the feed, unless this page has no others.
    const suspects = stats.filter(({ misses }) => misses < MAX_MISSES.scroller);
    if (hasGained) for (const stat of suspects.length ? suspects : stats) stat.misses = Number.NEGATIVE_INFINITY;
    else for (const stat of stats) stat.misses += hasFetched ? MISS.fetched : MISS.nothing;
  }

  /**
   * Tells other pages what this one has learned. That waits for the end of its exploring, so that no tab leaves a branch
   * of a tree closed because another has only begun to open it.
   */
  share(): void {
    // The controls of a batch share one list.
    const lists = new Set([...this.#tries.values()].map(({ pieces }) => pieces));
    const withNews = new Set([...lists].filter((pieces) => pieces.some((piece) => !this.revealed.has(piece))));
    for (const pieces of withNews) for (const piece of pieces) this.revealed.set(piece, true);
    for (const [name, { kind, pieces, miss: ifKnown }] of this.#tries) {
      const miss = withNews.has(pieces) ? MISS.found : ifKnown;
      const [own, ofKind] = [this.statOf(name), this.statOf(kind)];
      if (pieces.length) for (const stat of [own, ofKind]) stat.hasShown = true;
      own.misses = miss === MISS.found ? -CREDIT * Math.min(own.finds++, 1) : own.misses + miss;
      // Another control of a kind that shows things may show others.
      if (miss === MISS.found || miss === MISS.sameAgain) ofKind.misses = -CREDIT;
      else ofKind.misses += miss;
    }
  }

  /** An action is dropped as soon as other pages have shown it to be useless, unless it has shown something here. */
  #isWorthIt(name: string, maxMisses: number): boolean {
    if (!this.isFree) return false;
    const known = this.#answers.get(name);
    const stat = known?.stat ?? this.statOf(name);
    const isSpent = stat.misses >= maxMisses;
    if (known && (known.isRetry || !isSpent || this.#tries.get(name)?.pieces.length)) return known.isWorthIt;
    const isWorthIt = !isSpent || ++stat.skips % RETRY_EVERY === 0;
    this.#answers.set(name, { stat, isWorthIt, isRetry: isSpent });
    return isWorthIt;
  }
}
