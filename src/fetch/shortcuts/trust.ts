/** How far one shortcut can be relied on for one template: earned by matches, checked on a sample, lost at a difference. */

/** The first check comes after this many pages, and each later one after twice as many, up to the longest gap. */
const CHECK_GAPS = { first: 10, longest: 50 };
/** How many of the latest pages are fetched again after a difference. */
const MOST_REDONE = 1000;

export class Trust {
  isDropped = false;
  #matches = 0;
  #gap = CHECK_GAPS.first;
  #sinceCheck = 0;
  #served: number[] = [];

  constructor(private readonly matchesNeeded: number) {}

  get isEarned(): boolean {
    return !this.isDropped && this.#matches >= this.matchesNeeded;
  }

  /** Counts a page. True if it is the one that must be loaded in full, as the sample. */
  picksForCheck(): boolean {
    if (++this.#sinceCheck <= this.#gap) return false;
    this.#sinceCheck = 0;
    this.#gap = Math.min(2 * this.#gap, CHECK_GAPS.longest);
    return true;
  }

  noteMatch(): void {
    this.#matches++;
  }

  noteServed(visitId: number): void {
    if (this.#served.push(visitId) > MOST_REDONE) this.#served.shift();
  }

  /** Gives the visits to repeat. They reach back past the last good check, which vouched only for its own page. */
  drop(): number[] {
    this.isDropped = true;
    return this.#served.splice(0);
  }
}
