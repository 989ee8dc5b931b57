/** Reads the user's selectors: a page's fields, or its items. Pure. */

import { selectAll } from 'css-select';
import { type AnyNode, type Document, type Element, isTag } from 'domhandler';
import { findOne, getInnerHTML, textContent } from 'domutils';
import type { Selectors } from '../config/extraction.js';
import type { FieldRule, FieldRules } from '../config/selectors.js';
import { AUTO, parseFieldRule, selectorOfField } from '../config/selectors.js';
import type { Content, FieldValue } from '../model.js';
import { numberIn } from '../text/numbers.js';
import { UNSEEN } from './notes.js';
import { outline, squeeze } from './outline.js';
import { type Regions, regionOf } from './regions.js';
import { type Base, resolveLink } from './resolve.js';

const PAGE_ADDRESS = /^(href|src)$/;
/** An item leaves its page, so the addresses that lazy loaders and scripts read are made absolute too. */
const ITEM_ADDRESS = /^(href|src|poster|action|data-(href|url|src|lazy-src|original))$/;

/** With its context as a list, a selector may begin with the item's own, as in `.card h2`. */
export const matches = (selector: string, root: Document | Element): Element[] =>
  selectAll<AnyNode, Element>(selector, root, isTag(root) ? { context: [root] } : {});

/** A document with the labels that say what it hides. */
export interface Labelled {
  readonly document: Document;
  readonly regions: Regions;
}

/** An element's words as the page shows them, on one line. A script, a title or a hidden element has its own text. */
export function wordsOfElement(element: Element, regions: Regions): string {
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

const ADDRESSES = ['href', 'data-src', 'src'];

/** The address of a link or a picture, or else of the first one within the element. */
function addressIn(element: Element): string | undefined {
  const holder = findOne(({ attribs }) => ADDRESSES.some((name) => attribs[name]), [element]);
  return ADDRESSES.map((name) => holder?.attribs[name]).find(Boolean);
}

const languageOf = ({ children }: Document): string => children.find(isTag)?.attribs.lang ?? '';

/** With no type: null for no match, a text for one, a list for several. Any type but `list` takes the first match. */
function valueOfField(rule: FieldRule, { document, regions }: Labelled, base: Base, item?: Element): FieldValue {
  const { selector = ':scope', attribute } = parseFieldRule(selectorOfField(rule));
  const type = typeof rule === 'string' ? undefined : rule.type;
  const name = attribute?.toLowerCase();
  const read = (element: Element): string | undefined => {
    if (name) return element.attribs[name];
    if (type === 'html')
      return getInnerHTML(element, { encodeEntities: 'utf8' }).replace(/ data-dowser-[\w-]+(="[^"]*")?/g, '');
    return type === 'url' ? addressIn(element) : wordsOfElement(element, regions);
  };
  const isAddress = type === 'url' || (item ? ITEM_ADDRESS : PAGE_ADDRESS).test(name ?? '');
  const elements = item && selector === ':scope' ? [item] : matches(selector, item ?? document);
  const values = (name ? elements : preferShown(elements, regions))
    .flatMap((element) => read(element) ?? [])
    .map((value) => (isAddress ? (resolveLink(value, base) ?? value) : value));
  if (type === 'list' || (!type && values.length > 1)) return values;
  return type === 'number' ? numberIn(values[0] ?? '', languageOf(document)) : (values[0] ?? null);
}

const fieldsOf = (rules: FieldRules, page: Labelled, base: Base, item?: Element): Content['fields'] =>
  Object.fromEntries(Object.entries(rules).map(([name, rule]) => [name, valueOfField(rule, page, base, item)]));

/** An item with no fields named has its words as `text`. */
export function selected(page: Labelled, { item, fields }: Selectors, base: Base): Pick<Content, 'fields' | 'items'> {
  // That list is found when the page is processed, by what the crawl has chosen for its template.
  if (item === AUTO) return { fields: {} };
  if (!item) return { fields: fieldsOf(fields, page, base) };
  const rules = Object.keys(fields).length ? fields : { text: ':scope' };
  return { fields: {}, items: matches(item, page.document).map((element) => fieldsOf(rules, page, base, element)) };
}
/** The words of each item, in the order of `selected`. */
export const wordsOfItems = (document: Document, regions: Regions, item: string): string[] =>
  matches(item, document).map((element) => wordsOfElement(element, regions));
