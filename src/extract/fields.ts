/** Reads the user's selectors: a page's fields, or its items. Pure. */
import { selectAll } from 'css-select';
import { type AnyNode, type Document, type Element, isTag } from 'domhandler';
import { textContent } from 'domutils';
import type { Selectors } from '../config/extraction.js';
import { parseFieldRule } from '../config/selectors.js';
import type { Content } from '../model.js';
import { UNSEEN } from './notes.js';
import { outline, squeeze } from './outline.js';
import { type Regions, regionOf } from './regions.js';
import { type Base, resolveLink } from './resolve.js';

const PAGE_ADDRESS = /^(href|src)$/;
/** An item leaves its page, so the addresses that lazy loaders and scripts read are made absolute too. */
const ITEM_ADDRESS = /^(href|src|poster|action|data-(href|url|src|lazy-src|original))$/;

/** With its context as a list, a selector may begin with the item's own, as in `.card h2`. */
const matches = (selector: string, root: Document | Element): Element[] =>
  selectAll<AnyNode, Element>(selector, root, isTag(root) ? { context: [root] } : {});

/** A document with the labels that say what it hides. */
interface Labelled {
  readonly document: Document;
  readonly regions: Regions;
}

/** An element's words as the page shows them, on one line. A script, a title or a hidden element has its own text. */
function wordsOf(element: Element, regions: Regions): string {
  if (UNSEEN.has(element.name)) return squeeze(textContent(element));
  const isHidden = regions.get(element) === 'hidden';
  const { lines } = outline([element], regions, (region) => isHidden || region !== 'hidden');
  return squeeze(lines.map(({ mainText }) => mainText).join(' '));
}

/** A template may hold every state of a thing, and show one. */
function preferShown(elements: Element[], regions: Regions): Element[] {
  const shown = elements.filter((element) => regionOf(element, regions) !== 'hidden');
  return shown.length ? shown : elements;
}

/** Null for no match, a text for one, a list for several. */
function fieldsOf(
  rules: Selectors['fields'],
  { document, regions }: Labelled,
  base: Base,
  item?: Element,
): Content['fields'] {
  const field = (rule: string): string | string[] | null => {
    const { selector = ':scope', attribute } = parseFieldRule(rule);
    const name = attribute?.toLowerCase();
    const elements = item && selector === ':scope' ? [item] : matches(selector, item ?? document);
    const values = (name ? elements : preferShown(elements, regions)).flatMap((element) => {
      const value = name ? element.attribs[name] : wordsOf(element, regions);
      if (value === undefined) return [];
      return (item ? ITEM_ADDRESS : PAGE_ADDRESS).test(name ?? '') ? (resolveLink(value, base) ?? value) : value;
    });
    return values.length > 1 ? values : (values[0] ?? null);
  };
  return Object.fromEntries(Object.entries(rules).map(([name, rule]) => [name, field(rule)]));
}

/** An item with no fields named has its words as `text`. */
export function selected(page: Labelled, { item, fields }: Selectors, base: Base): Pick<Content, 'fields' | 'items'> {
  if (!item) return { fields: fieldsOf(fields, page, base) };
  const rules = Object.keys(fields).length ? fields : { text: ':scope' };
  return { fields: {}, items: matches(item, page.document).map((element) => fieldsOf(rules, page, base, element)) };
}
/** The words of each item, in the order of `selected`. */
export const wordsOfItems = (document: Document, regions: Regions, item: string): string[] =>
  matches(item, document).map((element) => wordsOf(element, regions));
