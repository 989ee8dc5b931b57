/** Tells when the exploring of a crowded page has stopped paying. There, each press costs a redrawing of it all. Pure. */

/** A page with fewer controls than this is explored for as long as it has any left. */
const CROWD = 1000;
/** As shares of `--explore-time`: how long any page is given, and how long a stretch of moves is judged. */
const GIVEN = 1 / 4;
const STRETCH = 1 / 40;
/** One slow move says nothing of the next. */
const LEAST_MOVES = 2;
/** A stretch that adds less than this share to the page's distinct text, and no link, has not paid. */
const LEAST_GROWTH = 0.005;

/** How much a page had shown at a time, which is counted from the start of its exploring. */
export interface Progress {
  readonly ms: number;
  readonly chars: number;
  readonly links: number;
}

export class Returns {
  #history: Progress[] = [];

  constructor(private readonly exploreTime: number) {}

  /** Only the moves from now on are judged. */
  forget(now: Progress): void {
    this.#history = [now];
  }

  /** Notes a move, on a page with so many controls. After a lapse, the moves are judged afresh. */
  haveLapsed(now: Progress, controls: number): boolean {
    this.#history.push(now);
    if (controls < CROWD || now.ms < GIVEN * this.exploreTime) return false;
    const before = this.#history.slice(0, -LEAST_MOVES).findLast(({ ms }) => ms <= now.ms - STRETCH * this.exploreTime);
    if (!before || now.links > before.links || now.chars >= (1 + LEAST_GROWTH) * before.chars) return false;
    this.forget(now);
    return true;
  }
}
