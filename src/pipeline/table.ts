/** Makes a crawl's table: finds the list of `--item auto`, and keeps to a listing and the pages of its rows. */

import type { Extraction } from '../config/extraction.js';
import { extractionOf, selectorsAt } from '../config/extraction.js';
import type { Options } from '../config/options.js';
import type { FieldRules } from '../config/selectors.js';
import { AUTO } from '../config/selectors.js';
import { chooseList } from '../content/lists/choice.js';
import { linkOfRow } from '../content/lists/row-link.js';
import { distinctRows } from '../content/lists/suggest.js';
import type { Source } from '../content/page.js';
import { readHtml } from '../content/page.js';
import { selected } from '../extract/fields.js';
import { turnsListing } from '../extract/pagers.js';
import type { Item, Link, PageCapture } from '../model.js';
import type { Meta } from '../store/meta.js';
import type { UrlRow } from '../store/urls.js';
import { addressOf } from '../store/urls.js';
import { targetOf } from '../urls/places.js';

export type TableRules = Pick<Options, 'item' | 'extract' | 'rowExtract' | 'rules' | 'drop' | 'scope'>;

/** The data with which the page of a row is enqueued. */
const ROW_PAGE = JSON.stringify({ isPageOfRow: true });

const MAX_TEMPLATES = 50;

export class Table {
  readonly #extraction: Extraction;

  constructor(
    private readonly meta: Meta,
    private readonly rules: TableRules,
  ) {
    this.#extraction = extractionOf(rules);
  }

  /** Whether any page of the crawl is changed by `apply`. */
  static isWanted({ item, rules, rowExtract, scope }: TableRules): boolean {
    return (
      [item, ...rules.map((rule) => rule.item)].includes(AUTO) ||
      scope === 'listing' ||
      Object.keys(rowExtract).length > 0
    );
  }

  apply(row: UrlRow, page: PageCapture): PageCapture {
    const { scope, rowExtract, drop } = this.rules;
    const source = { html: page.html, url: page.url, encoding: 'utf-8' };
    const hasRowPages = Object.keys(rowExtract).length > 0;
    let { content, enqueued } = page;
    if (row.data === ROW_PAGE) {
      const { fields } = readHtml(source, { fields: rowExtract, drop }).content;
      content = { ...content, fields, items: undefined, links: scope === 'listing' ? [] : content.links };
    } else {
      const selectors = selectorsAt(this.#extraction, addressOf(row));
      if (selectors.item === AUTO)
        content = {
          ...content,
          items: [...this.#rowsOf(source, selectors.fields, row.via === 'seed'), ...(content.items ?? [])],
        };
      const rowUrls = new Set(content.items?.flatMap((item) => linkOfRow(item) ?? []).map(targetOf));
      const isPager = (link: Link): boolean => turnsListing(link, page.url) && !rowUrls.has(targetOf(link.url));
      if (scope === 'listing') content = { ...content, links: content.links.filter(isPager) };
      if (hasRowPages) enqueued = [...(enqueued ?? []), ...[...rowUrls].map((url) => ({ url, data: ROW_PAGE }))];
    }
    // An analysis that came with the page was of its content as it was.
    return { ...page, content, enqueued, analysis: undefined } as PageCapture;
  }

  /** `added` are the user's own fields, which join those that are found. */
  #rowsOf(source: Source, added: FieldRules, isSeed: boolean): Item[] {
    const page = readHtml(source, { fields: {}, drop: this.rules.drop });
    const known = this.meta.get('lists') ?? [];
    const choice = chooseList(page, known, isSeed);
    if (!choice) return [];
    if (!known.includes(choice)) this.meta.set({ lists: [...known, choice].slice(0, MAX_TEMPLATES) });
    const selectors = { item: choice.item, fields: { ...choice.extract, ...added } };
    return distinctRows(selected(page, selectors, { ...source, url: page.baseUrl }).items);
  }
}
