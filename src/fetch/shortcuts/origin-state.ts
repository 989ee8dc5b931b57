/** How plain HTTP stands at one origin. */

import { availableParallelism } from 'node:os';
import { serialize } from 'node:v8';
import { LRUCache } from 'lru-cache';
import type { Extraction } from '../../config/extraction.js';
import type { MenuLinks } from '../../content/menu-links.js';
import type { ReadTask } from '../http/reader-thread.js';
import { HitRates } from './hit-rates.js';
import { MAX_TEMPLATES } from './learning/inputs.js';
import { type Finding, type SavedSite, SiteModel } from './learning/site-model.js';
import { LoadQueue } from './load-queue.js';

/** One load keeps one core busy. */
const LOADS_AT_ONCE = Math.max(2, availableParallelism());
/** A site that has let the browser in this often, after turning plain HTTP away, is left to the browser. */
const MAX_BLOCKS = 3;
/** The site's visits wait for its first loads until this many have been made, or this many have differed. */
const PATIENCE = { loads: 8, differences: 3 };
/** A saved state of another version is passed over, and the site is learned anew. */
const STATE_VERSION = 3;
/** The state is saved after each of the first findings, and then after one in this many. */
const SAVE_EVERY = 16;

export class OriginState {
  readonly model: SiteModel;
  readonly hitRates = new HitRates();
  /** Holds all visits back while the first few loads show whether they need a tab. */
  readonly firstLoads = new LoadQueue(() =>
    this.isEarning ? Math.min(this.#loadsWanted, LOADS_AT_ONCE) : Number.POSITIVE_INFINITY,
  );
  /** For the pages that plain HTTP has sent to the browser. */
  readonly laterLoads = new LoadQueue(() => LOADS_AT_ONCE);
  blocks = 0;
  /** Why its latest page that was examined needed the browser. */
  why?: string;
  /** The templates that the site has served to the browser itself. It may give other clients other pages. */
  readonly browsersTemplates = new LRUCache<string, true>({ max: MAX_TEMPLATES });
  #inspector?: ReadTask['inspector'];
  #hasEarned = false;
  #loads = 0;
  #findings = 0;
  #differences = 0;

  constructor(
    private readonly origin: string,
    extraction: Extraction,
    menus: MenuLinks,
    saved = '{}',
  ) {
    const { version, site } = JSON.parse(saved) as { version?: number; site?: SavedSite };
    this.model = new SiteModel(origin, extraction, menus, version === STATE_VERSION ? site : undefined);
  }

  get isBlocked(): boolean {
    return this.blocks >= MAX_BLOCKS;
  }

  /** Its visits are waiting for the first loads. */
  get isEarning(): boolean {
    return this.#loadsWanted > 0;
  }

  /** A name for what the model now knows. */
  get knowledge(): string {
    return `${this.origin} ${this.model.version}`;
  }

  /** For the threads, which share its bytes. */
  get inspector(): ReadTask['inspector'] {
    if (this.#inspector?.name !== this.knowledge) {
      const copy = serialize(this.model.copyOfInspector());
      const bytes = new Uint8Array(new SharedArrayBuffer(copy.length));
      bytes.set(copy);
      this.#inspector = { name: this.knowledge, bytes };
    }
    return this.#inspector;
  }

  /** A visit in the browser has ended, whatever it gave. */
  noteLoad(): void {
    this.#loads++;
  }

  noteFinding(address: URL, finding: Finding, wasMissed: boolean): void {
    const { assessment, wasServable, isServerRendered } = finding;
    const saysLittle = isServerRendered && finding.isFirstOfTemplate;
    this.#findings++;
    this.browsersTemplates.set(finding.template, true);
    const isMatch = assessment.kind === 'match';
    this.why = isMatch ? undefined : assessment.why;
    if (assessment.kind === 'differs' && !saysLittle)
      this.#differences += isServerRendered ? 1 : PATIENCE.differences - 1;
    if (!this.#hasEarned && this.model.matchesMissing === 0) {
      this.#hasEarned = true;
      this.hitRates.restart();
    } else if (isMatch && (wasMissed || wasServable)) this.hitRates.note(address, wasMissed ? 'cleared' : 'servable');
    else if (!isMatch && !wasMissed) this.hitRates.note(address, saysLittle ? 'differedAtFirst' : 'differed');
  }

  /** What a later run can start from, if it is time to save it. */
  stateToSave(isUrgent: boolean): string | undefined {
    const isDue = isUrgent || this.#findings < SAVE_EVERY || this.#findings % SAVE_EVERY === 0;
    return isDue ? JSON.stringify({ version: STATE_VERSION, site: this.model.save() }) : undefined;
  }

  get #loadsWanted(): number {
    const isOver = this.#hasEarned || this.#loads >= PATIENCE.loads || this.#differences >= PATIENCE.differences;
    return isOver ? 0 : this.model.matchesMissing;
  }
}
