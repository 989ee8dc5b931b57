/** Finds the selectors and rules that matched nothing in a whole crawl, which is most likely a mistake in them. */
import { extractionOf, type Selectors } from '../config/extraction.js';
import type { Options } from '../config/options.js';
import { rulesFor } from '../config/rules.js';
import { selectorOfField } from '../config/selectors.js';
import type { PageRecord } from '../model.js';
import type { Store } from '../store/store.js';

/** The selectors of one rule, or those of the flags, and which of them have yet to match. */
class Group {
  #isApplied = false;
  #lacksItem: boolean;
  #fields: string[];

  constructor(
    private readonly selectors: Selectors,
    readonly match = '',
  ) {
    this.#lacksItem = Boolean(selectors.item);
    this.#fields = Object.keys(selectors.fields);
  }

  get hasAllMatched(): boolean {
    return !this.#lacksItem && !this.#fields.length;
  }

  see({ items = [], fields = {} }: PageRecord): void {
    const rows = this.selectors.item ? items : [fields];
    this.#isApplied = true;
    this.#lacksItem &&= !items.length;
    this.#fields = this.#fields.filter((name) => rows.every((row) => (row[name] ?? null) === null));
  }

  /** An item that is missing stands for its fields. */
  unmatched(): string[] {
    const { item, fields } = this.selectors;
    const names = this.#lacksItem
      ? [`item ${item}`]
      : this.#fields.map((name) => `extract ${name}=${selectorOfField(fields[name] ?? '')}`);
    return this.#isApplied ? names.map((name) => (this.match ? `${name} of the rule ${this.match}` : `--${name}`)) : [];
  }
}

/** A rule that matched no page stands for its selectors. */
export function unmatchedIn({ records, stats }: Store, options: Options): string[] {
  if (!stats.states().done) return [];
  const extraction = extractionOf(options);
  const general = new Group(extraction);
  const ruled = (extraction.rules ?? []).map((each) => new Group(each, each.match));
  const groups = [general, ...ruled];
  let unusedRules = options.rules;
  for (const id of records.ids({ states: ['done', 'failed'] })) {
    if (!unusedRules.length && groups.every(({ hasAllMatched }) => hasAllMatched)) break;
    const record = records.withoutText(id) as PageRecord;
    const addresses = [record.finalUrl ?? record.url, record.url];
    const used = addresses.flatMap((url) => rulesFor(unusedRules, url));
    unusedRules = unusedRules.filter((rule) => !used.includes(rule));
    if (record.fields) (addresses.flatMap((url) => rulesFor(ruled, url))[0] ?? general).see(record);
  }
  return [...unusedRules.map(({ match }) => `the rule ${match}`), ...groups.flatMap((group) => group.unmatched())];
}
