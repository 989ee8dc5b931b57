/** What a crawl has learned about which actions are worth trying on a site. */
import { hash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { hashText } from '../../text/hash.js';
import type { Control } from '../page/agent/explore/controls.js';
import type { Scroller } from '../page/agent/explore/scrolling.js';
import { charsOf, type Gain } from './findings.js';

interface Lesson {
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
const ASKED_WASTE = 0.1;
/** An action that has been given up is still tried on one page in this many. */
const RETRY_EVERY = 25;
/** Shorter text that comes on every page is a notice, not content. */
const NOTICE_CHARS = 40;

export class ActionStats {
  readonly #lessons = new LRUCache<string, Lesson>({ max: 20_000 });
  /** The lines and links that exploring has revealed on any page. */
  readonly #revealed = new LRUCache<number, true>({ max: 50_000 });

  /** Gives one answer about each action however often it is asked. Unless `isFree`, only `--click` is favoured. */
  forPage(url: string, isFree: boolean): PageActionStats {
    const { origin } = new URL(url);
    return new PageActionStats(isFree, this.#revealed, (name) => {
      const key = hash('sha1', `${origin} ${name}`, 'base64');
      const lesson = this.#lessons.get(key) ?? { waste: 0, skips: 0 };
      this.#lessons.set(key, lesson);
      return lesson;
    });
  }
}

export class PageActionStats {
  readonly #answers = new Map<string, boolean>();

  constructor(
    private readonly isFree: boolean,
    private readonly revealed: LRUCache<number, true>,
    private readonly lessonOf: (name: string) => Lesson,
  ) {}

  favours({ kind, label, nature }: Control): boolean {
    if (nature === 'chosen') return true;
    const isKindWorthIt = nature === 'onward' || this.#isWorthIt(kind, MOST_WASTE.kind);
    return isKindWorthIt && this.#isWorthIt(`${kind} ${label}`, MOST_WASTE.control);
  }

  favoursScrolling({ kind }: Scroller): boolean {
    return this.#isWorthIt(`scroll ${kind}`, MOST_WASTE.scroller);
  }

  learn({ kind, label, nature, inMenu }: Control, gain: Gain, hasAsked: boolean): void {
    const own = this.lessonOf(`${kind} ${label}`);
    const texts = gain.lines.map(({ text }) => text);
    const digest = hash('sha1', JSON.stringify([texts, gain.links.map(({ url }) => url)]), 'base64');
    const isContent = !inMenu && (nature === 'open' || nature === 'switch') && charsOf(texts) > NOTICE_CHARS;
    // The first find proves nothing yet: it may be the menu that every page has.
    const isNews = !this.#isKnownMenu(gain) && gain.isReal && own.lastGain !== undefined && digest !== own.lastGain;
    const isFirst = gain.isReal && own.lastGain === undefined;
    if (gain.isReal) own.lastGain = digest;
    for (const lesson of [own, this.lessonOf(kind)]) {
      if (isNews || isContent) lesson.waste = -CREDIT;
      else if (isFirst) lesson.waste = Math.min(lesson.waste, 0);
      else lesson.waste += hasAsked && !inMenu ? ASKED_WASTE : 1;
    }
  }

  learnScrolling({ kind }: Scroller, hasGained: boolean, hasAsked: boolean): void {
    const lesson = this.lessonOf(`scroll ${kind}`);
    lesson.waste = hasGained ? Number.NEGATIVE_INFINITY : lesson.waste + (hasAsked ? ASKED_WASTE : 1);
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
      const lesson = this.lessonOf(name);
      this.#answers.set(name, lesson.waste < mostWaste || ++lesson.skips % RETRY_EVERY === 0);
    }
    return this.#answers.get(name) as boolean;
  }
}
