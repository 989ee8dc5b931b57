/** Which marks of one site's HTML have been seen to make its scripts add nothing. Pure. */

/** A slot takes any value once it has held this many, or a new one on each of this many pages. */
const TO_OPEN = { values: 10, pages: 3 };
const MOST_MARKS = 20_000;
const MOST_DIFFERENCES = 200;

const slotOf = (mark: string): string => mark.slice(0, mark.indexOf('\n'));

/** A page that scripts changed. */
export interface Difference {
  /** The page's marks that no matching page has shown. One of them is the cause. */
  candidates: readonly string[];
  /** Those that matter on some pages and not on others, so that no match can clear them. */
  suspects: readonly string[];
}

interface Slot {
  values: number;
  /** The pages that gave it a new value, or -1 once a page has given it none. */
  pages: number;
}

export interface SavedMarks {
  readonly harmless: readonly string[];
  readonly slots: readonly (readonly [string, Slot])[];
  readonly differences: readonly Difference[];
}

export class HarmlessMarks {
  readonly #harmless: Set<string>;
  readonly #slots: Map<string, Slot>;
  #differences: Difference[];
  #blamed = new Set<string>();

  constructor(saved?: SavedMarks) {
    this.#harmless = new Set(saved?.harmless);
    this.#slots = new Map(saved?.slots);
    this.#differences = [...(saved?.differences ?? [])];
    this.#blame();
  }

  /** Those of `marks` that only the browser can judge. */
  unknownOf(marks: Iterable<string>): string[] {
    return [...marks].filter((mark) => this.#blamed.has(mark) || !(this.#harmless.has(mark) || this.#isOpen(mark)));
  }

  /** A page with these marks was the same with and without its scripts. */
  noteMatch(marks: ReadonlySet<string>): void {
    for (const difference of this.#differences) {
      const rest = difference.candidates.filter((mark) => !marks.has(mark));
      if (!rest.length && difference.candidates.length)
        difference.suspects = [...difference.suspects, ...difference.candidates];
      difference.candidates = rest;
    }
    this.#blame();
    const newValues = new Map<string, number>();
    for (const mark of marks) {
      if (this.#isOpen(mark) || this.#harmless.size >= MOST_MARKS) continue;
      const slot = slotOf(mark);
      if (slot.startsWith('*')) newValues.set(slot, (newValues.get(slot) ?? 0) + Number(!this.#harmless.has(mark)));
      this.#harmless.add(structuredClone(mark));
    }
    for (const [name, count] of newValues) {
      const { values, pages } = this.#slots.get(name) ?? { values: 0, pages: 0 };
      this.#slots.set(structuredClone(name), { values: values + count, pages: count && pages >= 0 ? pages + 1 : -1 });
    }
  }

  /** Scripts changed a page with these marks, and drew in those of `filled`. */
  noteDifference(marks: ReadonlySet<string>, filled: readonly string[]): Difference {
    const difference = structuredClone({ candidates: this.unknownOf(marks), suspects: this.unknownOf(filled) });
    if (this.#differences.push(difference) > MOST_DIFFERENCES) this.#differences.shift();
    this.#blame();
    return difference;
  }

  /** The difference has turned out to be the same on every page. */
  excuse(difference: Difference): void {
    this.#differences = this.#differences.filter((each) => each !== difference);
    this.#blame();
  }

  save(): SavedMarks {
    return { harmless: [...this.#harmless], slots: [...this.#slots], differences: this.#differences };
  }

  #blame(): void {
    this.#blamed = new Set(this.#differences.flatMap(({ candidates, suspects }) => [...candidates, ...suspects]));
  }

  #isOpen(mark: string): boolean {
    const slot = mark.startsWith('*') ? this.#slots.get(slotOf(mark)) : undefined;
    return slot !== undefined && (slot.values >= TO_OPEN.values || slot.pages >= TO_OPEN.pages);
  }
}
