/** What scripts add alike to every page of a template, such as a sidebar or a "Copy" button, and where. Pure. */
import type { Element } from 'domhandler';
import { type Fragment, pagesLinkedBy, place } from './fragments.js';
import { neighbourOf, tagOf, traitsOf } from './traits.js';

/** One page's addition may be its own content. */
const PAGES_TO_CONFIRM = 2;
const MOST_RULES = 50;
const MOST_TRAITS = 20_000;
const MOST_CHARS = 1_000_000;
/** Of the elements with one trait: none got anything, each got something or stood beside it, or only some did. */
const [NOTHING, SOMETHING, MIXED] = ['', '+', '?'];

interface Rule {
  readonly tag: string;
  readonly fragments: readonly Fragment[];
  /** What all the elements that got these fragments have in common. */
  readonly traits: readonly string[];
  readonly pages: number;
}

export interface SavedAdditions {
  readonly rules: readonly (readonly [string, Rule])[];
  readonly outcomes: readonly (readonly [string, string])[];
}

/** What each element of a page got. `undefined` stands for a change that tells nothing. */
export type Observation = ReadonlyMap<Element, readonly Fragment[] | undefined>;

const neighboursOf = (anchor: Element, fragments: readonly Fragment[] = []): Element[] =>
  fragments.flatMap(({ position }) => neighbourOf(anchor, position) ?? []);

export class Additions {
  readonly #rules: Map<string, Rule>;
  /** For each trait, the rule that all its elements followed, or NOTHING, SOMETHING or MIXED. */
  readonly #outcomes: Map<string, string>;
  /** Those that any addition has been tied to. */
  #tags?: ReadonlySet<string>;
  #targets?: ReadonlySet<string>;

  constructor(saved?: SavedAdditions) {
    this.#rules = new Map(saved?.rules);
    this.#outcomes = new Map(saved?.outcomes);
  }

  /** The rules that enough pages have shown and none has contradicted. */
  get confirmed(): string[] {
    const holds = ([id, { pages, traits }]: [string, Rule]): boolean =>
      pages >= PAGES_TO_CONFIRM && traits.some((trait) => this.#outcomes.get(trait) === id);
    return [...this.#rules].filter(holds).map(([id]) => id);
  }

  /** The pages that the confirmed rules add links to. */
  get targets(): ReadonlySet<string> {
    this.#targets ??= new Set(this.confirmed.flatMap((id) => pagesLinkedBy((this.#rules.get(id) as Rule).fragments)));
    return this.#targets;
  }

  /** A copy that has also learned from one more page. */
  with(elements: readonly Element[], observation: Observation): Additions {
    const next = new Additions(this.save());
    const counted = new Set<string>();
    const neighbours = new Set([...observation].flatMap(([anchor, added]) => neighboursOf(anchor, added)));
    for (const element of elements) {
      const fragments = observation.get(element);
      if (!fragments && observation.has(element)) continue;
      const without = neighbours.has(element) ? SOMETHING : NOTHING;
      const id = fragments ? `${element.name} ${fragments.map(({ digest }) => digest)}` : without;
      const traits = traitsOf(element);
      for (const trait of traits) next.#noteOutcome(trait, id);
      if (fragments) next.#noteRule(id, { tag: element.name, fragments, traits, pages: counted.has(id) ? 0 : 1 });
      counted.add(id);
    }
    return next;
  }

  /** Adds to the tree, and gives how many elements got something. Gives nothing, and adds nothing, where it is in doubt. */
  applyTo(elements: readonly Element[]): number | undefined {
    const rules = this.confirmed.map((id) => [id, this.#rules.get(id) as Rule] as const);
    if (!rules.length) return 0;
    this.#tags ??= new Set([...this.#outcomes].flatMap(([trait, id]) => (id && id !== MIXED ? tagOf(trait) : [])));
    const found: [Element, Rule][] = [];
    const expectingSomething: Element[] = [];
    for (const element of elements) {
      if (!this.#tags.has(element.name)) continue;
      const traits = traitsOf(element);
      for (const [id, rule] of rules) {
        if (rule.tag !== element.name) continue;
        const shared = rule.traits.filter((trait) => traits.includes(trait));
        if (shared.length === rule.traits.length) found.push([element, rule]);
        else if (shared.some((trait) => this.#outcomes.get(trait) === id)) return undefined;
      }
      if (traits.some((trait) => this.#outcomes.get(trait) === SOMETHING)) expectingSomething.push(element);
    }
    const covered = new Set(found.flatMap(([anchor, { fragments }]) => [anchor, ...neighboursOf(anchor, fragments)]));
    if (expectingSomething.some((element) => !covered.has(element))) return undefined;
    for (const [element, { fragments }] of found) for (const fragment of fragments) place(fragment, element);
    return found.length;
  }

  save(): SavedAdditions {
    return { rules: [...this.#rules], outcomes: [...this.#outcomes] };
  }

  #noteOutcome(trait: string, id: string): void {
    const known = this.#outcomes.get(trait);
    if (known !== undefined && known !== id)
      this.#outcomes.set(trait, known && id && known !== MIXED ? SOMETHING : MIXED);
    else if (known === undefined && this.#outcomes.size < MOST_TRAITS) this.#outcomes.set(structuredClone(trait), id);
  }

  #noteRule(id: string, seen: Rule): void {
    const known = this.#rules.get(id);
    if (known) {
      const traits = known.traits.filter((trait) => seen.traits.includes(trait));
      this.#rules.set(id, { ...known, traits, pages: known.pages + seen.pages });
      return;
    }
    if (seen.fragments.some(({ html }) => html.length > MOST_CHARS)) return;
    // Most of what is seen once is a page's own, so the oldest of those makes room.
    const [oldest] = [...this.#rules].find(([, { pages }]) => pages < PAGES_TO_CONFIRM) ?? [];
    if (this.#rules.size >= MOST_RULES && oldest) this.#rules.delete(oldest);
    if (this.#rules.size < MOST_RULES) this.#rules.set(id, structuredClone(seen));
  }
}
