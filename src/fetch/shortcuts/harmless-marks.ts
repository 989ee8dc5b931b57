/** Which marks of one site's HTML have been seen to make its scripts add nothing. Pure. */
import { slotOf } from './features.js';

/** A slot that has held this many harmless values is taken to be harmless with any. */
const VALUES_TO_OPEN = 10;
const MOST_MARKS = 20_000;
const MOST_DIFFERENCES = 200;

interface Difference {
  /** The page's marks that no matching page has shown. One of them is the cause. */
  candidates: readonly string[];
  readonly cause?: string;
}

export class HarmlessMarks {
  readonly #harmless = new Set<string>();
  readonly #suspect = new Set<string>();
  readonly #valuesBySlot = new Map<string, number>();
  #differences: Difference[] = [];

  cover(marks: ReadonlySet<string>): boolean {
    for (const mark of marks) if (!this.#isHarmless(mark)) return false;
    return true;
  }

  suspectsAnyOf(marks: ReadonlySet<string>): boolean {
    for (const mark of this.#suspect) if (marks.has(mark)) return true;
    return false;
  }

  /** A page with these marks was the same with and without its scripts. */
  noteMatch(marks: ReadonlySet<string>): void {
    this.#differences = this.#differences.filter((difference) => {
      const rest = difference.candidates.filter((mark) => !marks.has(mark));
      // With nothing else to tell the two pages apart, these marks matter on some pages and not on others.
      if (!rest.length) this.suspect(difference.candidates);
      difference.candidates = rest;
      return rest.length > 0;
    });
    for (const mark of marks) {
      if (this.#harmless.has(mark) || this.#isOpen(mark) || this.#harmless.size >= MOST_MARKS) continue;
      this.#harmless.add(mark);
      if (mark.startsWith('*')) this.#valuesBySlot.set(slotOf(mark), (this.#valuesBySlot.get(slotOf(mark)) ?? 0) + 1);
    }
  }

  /** Scripts changed a page with these marks. `cause` names the change, if it may yet be excused. */
  noteDifference(marks: ReadonlySet<string>, cause?: string): void {
    const candidates = [...marks].filter((mark) => !this.#isHarmless(mark));
    if (this.#differences.push({ candidates, cause }) > MOST_DIFFERENCES) this.#differences.shift();
  }

  excuse(cause: string): void {
    this.#differences = this.#differences.filter((difference) => difference.cause !== cause);
  }

  suspect(marks: Iterable<string>): void {
    for (const mark of marks) if (this.#suspect.size < MOST_MARKS) this.#suspect.add(mark);
  }

  #isOpen(mark: string): boolean {
    return mark.startsWith('*') && (this.#valuesBySlot.get(slotOf(mark)) ?? 0) >= VALUES_TO_OPEN;
  }

  #isHarmless(mark: string): boolean {
    return !this.#suspect.has(mark) && (this.#harmless.has(mark) || this.#isOpen(mark));
  }
}
