/** How far one shortcut can be relied on for one kind of page: earned by matches, checked on a sample, lost at a difference. */
import { type SavedScriptVersions, type ScriptDigests, ScriptVersions } from './script-versions.js';

/** The first check comes after this many pages, and each later one after twice as many, up to the longest gap. */
const CHECK_GAPS = { first: 10, longest: 160 };

export interface SavedTrust {
  readonly matches: number;
  readonly isDropped: boolean;
  readonly scripts?: SavedScriptVersions;
}

export interface LoadedScripts {
  readonly digests: ScriptDigests;
  /** When the page began to load, by `performance.now()`. */
  readonly beganAt: number;
  /** The browser had every one of them in its cache, and asked the site for none. */
  readonly areCached?: boolean;
}

export class Trust {
  isDropped: boolean;
  /** A full load would run the scripts that the last one ran, whatever the site now serves. */
  hasCachedScripts = false;
  #matches: number;
  #gap = CHECK_GAPS.first;
  #sinceCheck = 0;
  readonly #scripts: ScriptVersions;
  /** The visits that it has served since its scripts were last seen unchanged. */
  #unconfirmed: { readonly id: number; readonly at: number }[] = [];

  /** `name` is stored with each page that is served. Trust from an earlier run needs one more match: sites change. */
  constructor(
    readonly name: string,
    private readonly matchesNeeded: number,
    saved?: SavedTrust,
  ) {
    this.#matches = Math.min(saved?.matches ?? 0, matchesNeeded - 1);
    this.isDropped = saved?.isDropped ?? false;
    this.#scripts = new ScriptVersions(saved?.scripts);
  }

  get matchesMissing(): number {
    return Math.max(0, this.matchesNeeded - this.#matches);
  }

  get hasMatched(): boolean {
    return this.#matches > 0;
  }

  get isEarned(): boolean {
    return !this.isDropped && this.matchesMissing === 0;
  }

  /** Counts a page. True if it is the one that must be loaded in full, as the sample. */
  picksForCheck(): boolean {
    if (++this.#sinceCheck <= this.#gap) return false;
    this.#sinceCheck = 0;
    this.#gap = Math.min(2 * this.#gap, CHECK_GAPS.longest);
    return true;
  }

  /** A page that is loaded in full for any other reason serves as a check too. */
  noteFullLoad(): void {
    this.#sinceCheck = 0;
  }

  noteServed(visitId: number): void {
    this.#unconfirmed.push({ id: visitId, at: performance.now() });
  }

  /** If the site has replaced a script, the trust must be earned anew, and this gives the visits that may have missed the change. */
  noteScripts({ digests, beganAt, areCached = false }: LoadedScripts): number[] | undefined {
    this.hasCachedScripts = areCached;
    const served = this.#unconfirmed;
    const isReplaced = this.#scripts.note(digests);
    this.#unconfirmed = isReplaced ? [] : served.filter(({ at }) => at >= beganAt);
    if (!isReplaced) return undefined;
    this.forgetMatches();
    return served.map(({ id }) => id);
  }

  noteMatch(): void {
    this.#matches++;
    this.noteFullLoad();
  }

  forgetMatches(): void {
    this.#matches = 0;
  }

  /** Gives the name whose pages must be fetched again: all of them, since a good check vouched only for its own page. */
  drop(): string {
    this.isDropped = true;
    return this.name;
  }

  save(): SavedTrust {
    return { matches: this.#matches, isDropped: this.isDropped, scripts: this.#scripts.save() };
  }
}
