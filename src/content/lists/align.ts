/** Aligns the trees of a list's records level by level, and so finds their columns (partial tree alignment, as in DEPTA). Pure. */
import type { AnyNode, Element } from 'domhandler';
import { isTag, isText } from 'domhandler';
import { findAll, findOne, textContent } from 'domutils';
import { UNSEEN } from '../../extract/notes.js';
import { squeeze } from '../../extract/outline.js';
import type { Regions } from '../../extract/regions.js';
import { classesOf, tagOf } from './selectors.js';

/** The elements that stand at one place in each record. */
export type Cells = readonly (readonly Element[])[];

export interface Column {
  /** From the record down. Each step has its combinator, such as `> a.title` or `+ tr`. */
  readonly path: readonly string[];
  readonly cells: Cells;
  /** Without one, the column is its cells' words. */
  readonly attribute?: string;
  /** Words that stand before it alike in all records, such as "Price:". */
  readonly label?: string;
}

/** A column that fewer of the records than this have is one record's own. */
const MIN_FILL = 0.25;
const MAX_DEPTH = 20;
const PICTURE_ADDRESSES = ['data-src', 'data-original', 'data-lazy-src', 'src'];

export const fillOf = (cells: Cells): number => cells.filter((cell) => cell.length).length / cells.length;

const ownTextOf = ({ children }: Element): string =>
  squeeze(children.map((node) => (isText(node) ? node.data : ' ')).join(''));

export class Aligner {
  readonly columns: Column[] = [];

  constructor(private readonly regions: Regions) {}

  /** Adds the columns within these cells. Gives their text if that is a label, the same in every record. */
  align(cells: Cells, path: readonly string[], label?: string): string | undefined {
    const all = cells.flat();
    const [first] = all;
    if (!first || fillOf(cells) < MIN_FILL || path.length > MAX_DEPTH) return undefined;
    const add = (attribute?: string): unknown => this.columns.push({ path, cells, attribute, label });
    const varies = (read: (element: Element) => string | undefined): boolean =>
      cells.length === 1 || fillOf(cells) < 1 || new Set(all.map(read)).size > 1;
    const own = all.map(ownTextOf);
    const ownChars = own.join('').replace(/[^\p{L}\p{N}]/gu, '').length;
    const hasOwnWords = ownChars > 0 && (new Set(own).size > 1 || !all.some(({ children }) => children.some(isTag)));
    const isValue = hasOwnWords && varies(ownTextOf);
    // A cell of a table is one value, however it is marked up.
    const isCell = /^(td|th)$/.test(first.name) && path.length === 1 && all.some((each) => textContent(each).trim());
    const isProse = isValue && 2 * own.join('').length > squeeze(textContent(all)).length;
    if (isValue && !isCell) add();
    if (isCell && (first.name === 'td' || varies(textContent))) add();
    const address =
      first.name === 'a'
        ? 'href'
        : first.name === 'img'
          ? PICTURE_ADDRESSES.find((name) => first.attribs[name])
          : undefined;
    if (address && varies(({ attribs }) => attribs[address])) add(address);
    if (!isValue && first.attribs.datetime && !isCell && !all.some((each) => textContent(each).trim())) add('datetime');
    const before = this.columns.length;
    let next = ownChars && !isValue ? own[0] : undefined;
    for (const [step, inner] of isProse ? [] : this.#childrenByStep(cells))
      next = this.align(inner, [...path, step], next ?? (isValue ? undefined : label));
    // What lies within a value repeats it, but for addresses.
    const inner = this.columns.slice(before);
    const isWhole = isCell && inner.filter(({ attribute }) => !attribute).length < 3;
    if (isWhole) this.columns.splice(before, Infinity, ...inner.filter(({ attribute }) => attribute));
    return !isValue && !isCell && !inner.length && ownChars ? own[0] : undefined;
  }

  #isShown = (node: AnyNode): node is Element =>
    isTag(node) && !UNSEEN.has(node.name) && node.name !== 'svg' && this.regions.get(node) !== 'hidden';

  /** Children are matched across records by their tag and their commonest class, and then by their place. */
  #childrenByStep(cells: Cells): Map<string, Cells> {
    const rows = cells.map((cell) => cell.flatMap(({ children }) => children.filter(this.#isShown)));
    const [inRecords, inAll] = [new Map<string, number>(), new Map<string, number>()];
    for (const row of rows) {
      const names = row.flatMap((child) => classesOf(child).map((name) => `${tagOf(child)}.${name}`));
      for (const name of names) inAll.set(name, (inAll.get(name) ?? 0) + 1);
      for (const name of new Set(names)) inRecords.set(name, (inRecords.get(name) ?? 0) + 1);
    }
    const kindOf = (child: Element): string => {
      if (/^(td|th)$/.test(child.name))
        return `:nth-child(${(child.parent?.children.filter(isTag).indexOf(child) ?? 0) + 1})`;
      const names = classesOf(child).map((name) => `${tagOf(child)}.${name}`);
      const shared = names.filter(
        (name) => (inRecords.get(name) ?? 0) >= Math.min(cells.length, Math.max(2, MIN_FILL * cells.length)),
      );
      const count = (counts: typeof inAll, name: string): number => counts.get(name) ?? 0;
      return (
        shared.sort((a, b) => count(inRecords, b) - count(inRecords, a) || count(inAll, a) - count(inAll, b))[0] ??
        tagOf(child)
      );
    };
    const byKind = new Map<string, Element[][]>();
    for (const [at, row] of rows.entries()) {
      for (const child of row) {
        const kind = kindOf(child);
        if (!byKind.has(kind))
          byKind.set(
            kind,
            rows.map(() => []),
          );
        byKind.get(kind)?.[at]?.push(child);
      }
    }
    const steps = [...byKind].flatMap(([kind, inner]) => stepsOf(kind, inner));
    // A label comes before its value, so the steps keep the order of the fullest record.
    const fullest = rows.reduce((a, b) => (b.length > a.length ? b : a));
    const placeOfStep = ([, inner]: [string, Cells]): number =>
      fullest.findIndex((child) => inner[rows.indexOf(fullest)]?.includes(child));
    return new Map(steps.sort((a, b) => (placeOfStep(a) + 1 || Infinity) - (placeOfStep(b) + 1 || Infinity) || 0));
  }
}

const nthOfType = (element: Element): number =>
  (element.parent?.children.filter((each) => isTag(each) && each.name === element.name).indexOf(element) ?? 0) + 1;

/** Siblings of one kind are a list, such as tags, unless every record has as many: then each is a field. */
function stepsOf(kind: string, cells: Cells): [string, Cells][] {
  const counts = new Set(cells.map(({ length }) => length).filter(Boolean));
  const places = new Set(cells.flat().map(nthOfType));
  const [count = 0] = counts;
  const sharesTag =
    !/[.:]/.test(kind) &&
    cells
      .flat()
      .some((each) => each.parent?.children.some((other) => other !== each && isTag(other) && other.name === kind));
  const areFields =
    counts.size === 1 && places.size === count && (count > 1 || sharesTag) && !cells.flat().some(isRecordLike);
  if (!areFields) return [[`> ${kind}`, cells]];
  return [...places].map((nth) => [
    `> ${kind}:nth-of-type(${nth})`,
    cells.map((cell) => cell.filter((each) => nthOfType(each) === nth)),
  ]);
}

/** A card in a row of cards has a sibling built as it is, with several parts. */
function isRecordLike(element: Element): boolean {
  const shapeOf = (each: Element): string =>
    findAll(() => true, each.children)
      .map((inner) => `${inner.name}.${classesOf(inner)[0]}`)
      .join();
  const twin = element.parent?.children.find(
    (each): each is Element => each !== element && isTag(each) && each.name === element.name,
  );
  const isLinked = findOne(({ name }) => name === 'a' || name === 'img' || /^h\d$/.test(name), [element]) !== null;
  return twin !== undefined && isLinked && shapeOf(element).includes(',') && shapeOf(twin) === shapeOf(element);
}
