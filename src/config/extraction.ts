/** Which fields and items the options ask of a page. */
import type { Options } from './options.js';
import { type Rule, rulesFor } from './rules.js';
import type { FieldRules } from './selectors.js';

/** With `item`, the fields are those of each item. Otherwise they are the page's. */
export interface Selectors {
  readonly item?: string;
  readonly fields: FieldRules;
}

/** The selectors of the first of `rules` that matches a page, or else these. */
export interface Extraction extends Selectors {
  readonly rules?: readonly (Selectors & Pick<Rule, 'match'>)[];
  /** The parts of every page that are no content. */
  readonly drop?: readonly string[];
}

export const NO_EXTRACTION: Extraction = { fields: {} };

/** Also takes the stored options of a crawl that is older than items. */
export function extractionOf({ item, extract = {}, rules = [], drop }: Partial<Options>): Extraction {
  const reading = rules.filter((rule) => rule.item || rule.extract);
  return {
    item,
    fields: extract,
    drop,
    rules: reading.map((rule) => ({ match: rule.match, item: rule.item, fields: rule.extract ?? extract })),
  };
}

export const selectorsAt = ({ rules = [], ...general }: Extraction, url: string): Selectors =>
  rulesFor(rules, url)[0] ?? general;

/** For a page that was asked for at `url`, whatever address its scripts then give it. */
export const extractionFor = (extraction: Extraction, url: string): Extraction => {
  const [rule] = rulesFor(extraction.rules ?? [], url);
  return rule ? { ...rule, drop: extraction.drop } : extraction;
};

/** The names that a record's `fields` may have. */
export function pageFieldNames(extraction: Extraction): string[] {
  const ofPages = [extraction, ...(extraction.rules ?? [])].filter(({ item }) => !item);
  return [...new Set(ofPages.flatMap(({ fields }) => Object.keys(fields)))];
}
