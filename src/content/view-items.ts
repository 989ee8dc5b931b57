/** Tells the items that came again in another view from those that only look alike: two in one view stay two. Pure. */
import { type Extraction, NO_EXTRACTION, selectorsAt } from '../config/extraction.js';
import { AUTO } from '../config/selectors.js';
import { wordsOfItems } from '../extract/fields.js';
import type { Content, Item, PageCapture } from '../model.js';
import { maskRelativeTimes } from '../text/relative-times.js';
import { type Reading, readHtml, type Source } from './page.js';

interface Keyed {
  readonly item: Item;
  /** Its fields and all its words, since the fields alone may not tell two rows apart. */
  readonly key: string;
  /** 1 for the first of its page with this key. */
  readonly nth: number;
}

/** "11 minutes ago" may have turned to 12 between two views. */
export const stableKeyOf = (row: unknown): string =>
  JSON.stringify(row, (_name, value) => (typeof value === 'string' ? maskRelativeTimes(value) : value));

function keyed({ content, document, regions }: Reading, selector: string): Keyed[] {
  const words = wordsOfItems(document, regions, selector);
  const counts = new Map<string, number>();
  return (content.items ?? []).map((item, index) => {
    const key = stableKeyOf([item, words[index]]);
    const nth = (counts.get(key) ?? 0) + 1;
    counts.set(key, nth);
    return { item, key, nth };
  });
}

/**
 * Reads a composed document. A row that a filter has moved to another box stands in it twice, which only the
 * views themselves can show. They are read only as far as some item is in doubt.
 */
export function contentOfViews(source: Source, views: Iterable<string>, extraction = NO_EXTRACTION): Content {
  const composed = readHtml(source, extraction);
  const { item: selector } = selectorsAt(extraction, source.url);
  if (!selector || selector === AUTO) return composed.content;
  const all = keyed(composed, selector);
  const mostAtOnce = new Map<string, number>();
  let inDoubt = all.filter(({ nth }) => nth > 1);
  for (const html of inDoubt.length ? views : []) {
    for (const { key, nth } of keyed(readHtml({ ...source, html }, extraction), selector))
      mostAtOnce.set(key, Math.max(nth, mostAtOnce.get(key) ?? 0));
    inDoubt = inDoubt.filter(({ key, nth }) => nth > (mostAtOnce.get(key) ?? 0));
    if (!inDoubt.length) break;
  }
  const items = all.filter(({ key, nth }) => nth <= (mostAtOnce.get(key) ?? nth)).map(({ item }) => item);
  return { ...composed.content, items };
}

/** The items of several whole pages, such as the results of several searches. */
export function itemsOfPages(pages: readonly PageCapture[], encoding: string, extraction: Extraction): Item[] {
  const kept = new Map<string, Item>();
  for (const { html, url, content } of pages) {
    const { item: selector = '' } = selectorsAt(extraction, url);
    const keys = new Map<string, string[]>();
    for (const { item, key, nth } of keyed(readHtml({ html, url, encoding }, extraction), selector)) {
      const json = JSON.stringify(item);
      if (!keys.get(json)?.push(`${nth} ${key}`)) keys.set(json, [`${nth} ${key}`]);
    }
    for (const item of content.items ?? []) kept.set(keys.get(JSON.stringify(item))?.shift() ?? `${kept.size}`, item);
  }
  return [...kept.values()];
}
