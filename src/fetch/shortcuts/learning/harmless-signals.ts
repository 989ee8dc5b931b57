/** Which signals of one site's HTML have been seen to make its scripts add nothing. Pure. */

/** A slot takes any value once it has held this many, or a new one on each of this many pages. */
const TO_OPEN = { values: 10, pages: 3 };
const MAX_SIGNALS = 20_000;
const MAX_DIFFERENCES = 200;

const slotOf = (signal: string): string => signal.slice(0, signal.indexOf('\n'));

/** A page that scripts changed. */
export interface Difference {
  /** The page's signals that no matching page has shown. One of them is the cause. */
  candidates: readonly string[];
  /** Those that matter on some pages and not on others, so that no match can clear them. */
  suspects: readonly string[];
}

interface Slot {
  values: number;
  /** The pages that gave it a new value, or -1 once a page has given it none. */
  pages: number;
}

export interface SavedSignals {
  readonly harmless: readonly string[];
  readonly slots: readonly (readonly [string, Slot])[];
  readonly differences: readonly Difference[];
}

export class HarmlessSignals {
  readonly #harmless: Set<string>;
  readonly #slots: Map<string, Slot>;
  #differences: Difference[];
  #blamed = new Set<string>();

  constructor(saved?: SavedSignals) {
    this.#harmless = new Set(saved?.harmless);
    this.#slots = new Map(saved?.slots);
    this.#differences = [...(saved?.differences ?? [])];
    this.#blame();
  }

  /** Those of `signals` that only the browser can judge. */
  unknownOf(signals: Iterable<string>): string[] {
    return [...signals].filter(
      (signal) => this.#blamed.has(signal) || !(this.#harmless.has(signal) || this.#isOpen(signal)),
    );
  }

  /** A page with these signals was the same with and without its scripts. */
  noteMatch(signals: ReadonlySet<string>): void {
    for (const difference of this.#differences) {
      const rest = difference.candidates.filter((signal) => !signals.has(signal));
      if (!rest.length && difference.candidates.length)
        difference.suspects = [...difference.suspects, ...difference.candidates];
      difference.candidates = rest;
    }
    this.#blame();
    const newValues = new Map<string, number>();
    for (const signal of signals) {
      if (this.#isOpen(signal) || this.#harmless.size >= MAX_SIGNALS) continue;
      const slot = slotOf(signal);
      if (slot.startsWith('*')) newValues.set(slot, (newValues.get(slot) ?? 0) + Number(!this.#harmless.has(signal)));
      this.#harmless.add(structuredClone(signal));
    }
    for (const [name, count] of newValues) {
      const { values, pages } = this.#slots.get(name) ?? { values: 0, pages: 0 };
      this.#slots.set(structuredClone(name), { values: values + count, pages: count && pages >= 0 ? pages + 1 : -1 });
    }
  }

  /** Scripts changed a page with these signals, and drew in those of `filled`. */
  noteDifference(signals: ReadonlySet<string>, filled: readonly string[]): Difference {
    const difference = structuredClone({ candidates: this.unknownOf(signals), suspects: this.unknownOf(filled) });
    if (this.#differences.push(difference) > MAX_DIFFERENCES) this.#differences.shift();
    this.#blame();
    return difference;
  }

  /** The difference has turned out to be the same on every page. */
  excuse(difference: Difference): void {
    this.#differences = this.#differences.filter((each) => each !== difference);
    this.#blame();
  }

  save(): SavedSignals {
    return { harmless: [...this.#harmless], slots: [...this.#slots], differences: this.#differences };
  }

  #blame(): void {
    this.#blamed = new Set(this.#differences.flatMap(({ candidates, suspects }) => [...candidates, ...suspects]));
  }

  #isOpen(signal: string): boolean {
    const slot = signal.startsWith('*') ? this.#slots.get(slotOf(signal)) : undefined;
    return slot !== undefined && (slot.values >= TO_OPEN.values || slot.pages >= TO_OPEN.pages);
  }
}
