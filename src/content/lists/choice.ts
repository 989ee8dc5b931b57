/** Which list `--item auto` reads from a page. The first choice for a template holds for all its pages. Pure. */
import type { Element } from 'domhandler';
import { isText } from 'domhandler';
import { matches } from '../../extract/fields.js';
import { regionOf } from '../../extract/regions.js';
import type { Reading } from '../page.js';
import { findLists } from './find.js';
import { classesOf, isSameSet, parentOf, tagOf } from './selectors.js';

export interface ListChoice {
  readonly item: string;
  readonly extract: Readonly<Record<string, string>>;
  /** Where on its page the list stands. */
  readonly template: string;
}

/** A page that the user has not named is a listing only with this many rows. */
const MIN_ROWS = 3;

/** The page's own heading and text come first, and the list under a heading of its own, as "You may also like" does. */
function followsLead(first: Element, { elements, regions }: Reading): boolean {
  const around = new Set<Element | undefined>();
  for (let box = parentOf(first); box; box = parentOf(box)) around.add(box);
  const before = elements
    .slice(0, elements.indexOf(first))
    .filter((each) => !around.has(each) && regionOf(each, regions) === 'content');
  const [title, heading] = [/^h1$/, /^h[2-6]$/].map((pattern) =>
    before.findLastIndex(({ name }) => pattern.test(name)),
  ) as [number, number];
  const hasWords = (each: Element): boolean => each.children.some((node) => isText(node) && /\S/.test(node.data));
  const isInTitle = (each: Element | undefined): boolean =>
    each !== undefined && (each.name === 'h1' || isInTitle(parentOf(each)));
  return title >= 0 && before.slice(title, Math.max(title, heading)).some((each) => hasWords(each) && !isInTitle(each));
}

function templateOf(first: Element, page: Reading): string {
  const steps: string[] = [];
  for (let box = parentOf(first); box && box.name !== 'body'; box = parentOf(box))
    steps.push(`${tagOf(box)}.${classesOf(box)[0] ?? ''}`);
  return `${steps.slice(0, 3)}${followsLead(first, page) ? ' after the lead' : ''}`;
}

/** Gives one of `known`, a new choice, or nothing for a page that is no listing. */
export function chooseList(page: Reading, known: readonly ListChoice[], isSeed: boolean): ListChoice | undefined {
  const fitting = known.find(({ item, template }) => {
    const [first] = matches(item, page.document);
    return first && templateOf(first, page) === template;
  });
  if (fitting) return fitting;
  const [best] = findLists(page);
  const first = best?.records[0];
  if (!best || !first || regionOf(first, page.regions) === 'navigation') return undefined;
  if (!isSeed && (!best.isMain || best.records.length < MIN_ROWS || followsLead(first, page))) return undefined;
  // The same records in another template keep their columns.
  const { item, extract } =
    known.find((each) => isSameSet(matches(each.item, page.document), new Set(best.records))) ?? best;
  return { item, extract, template: templateOf(first, page) };
}
