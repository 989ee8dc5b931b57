/** Finds a page's lists: runs of siblings that one template has made (data regions, as in MDR), best first. Pure. */
import type { Element } from 'domhandler';
import { isTag } from 'domhandler';
import { existsOne, nextElementSibling, prevElementSibling, textContent } from 'domutils';
import { UNSEEN } from '../../extract/notes.js';
import { type Region, regionOf } from '../../extract/regions.js';
import { groupBy } from '../../group-by.js';
import type { Reading } from '../page.js';
import { Aligner, type Column, fillOf } from './align.js';
import { fieldsOfColumns } from './fields.js';
import { classesOf, parentOf, selectorFor, tagOf } from './selectors.js';

export interface FoundList {
  readonly item: string;
  readonly extract: Readonly<Record<string, string>>;
  readonly records: readonly Element[];
  /** It has several columns, and most of the page's content. */
  readonly isMain: boolean;
}

interface Candidate {
  readonly records: readonly Element[];
  readonly columns: readonly Column[];
  readonly chars: number;
  readonly score: number;
}

const WEIGHTS: Readonly<Record<Region, number>> = { content: 1, aside: 0.2, navigation: 0.02, control: 0, hidden: 0 };
/** So many records show what a list's columns are. */
const SAMPLE = 60;
/** A record spans at most so many siblings, as a term and its definitions do. */
const MAX_SPAN = 4;
const MAX_CANDIDATES = 300;
const MAX_LISTS = 5;
const MAIN_SHARE = 0.5;
const NEVER_RECORDS = /^(td|th|br|hr|option|head|body|thead|tbody|tfoot|col|colgroup|path|g|source)$/;

const kindOf = (element: Element): string => `${tagOf(element)}.${classesOf(element)[0] ?? ''}`;
const isFilled = (element: Element): boolean =>
  /\S/.test(textContent(element)) || existsOne(({ name }) => name === 'img', [element]);
const isHeadRow = ({ name, children }: Element): boolean =>
  name === 'tr' && !children.some((each) => isTag(each) && each.name === 'td');
const charsOf = (elements: readonly Element[]): number => textContent([...elements]).replace(/\s+/g, '').length;

/** The children that share a tag or a class. Those in boxes of one kind, as the rows of a grid, are one run. */
function runsIn({ elements, regions }: Reading): Element[][] {
  const runs = new Map<string, Element[]>();
  const paths = new Map<Element | undefined, number>();
  const pathIds = new Map<string, number>();
  for (const element of elements) {
    const parent = parentOf(element);
    const path = `${paths.get(parent)} ${kindOf(element)}`;
    paths.set(element, pathIds.get(path) ?? pathIds.set(path, pathIds.size).size - 1);
    if (!parent || NEVER_RECORDS.test(element.name) || UNSEEN.has(element.name) || isHeadRow(element)) continue;
    if (!WEIGHTS[regionOf(element, regions)]) continue;
    for (const name of ['', ...classesOf(element)]) {
      const key = `${paths.get(parent)} ${element.name} ${name}`;
      if (!runs.get(key)?.push(element)) runs.set(key, [element]);
    }
  }
  const distinct = new Map<Element | undefined, Element[][]>();
  for (const all of runs.values()) {
    const byBox = [...groupBy(all, parentOf).values()].filter(({ length }) => length > 1);
    // Two tables of one page are two lists.
    for (const run of all[0]?.name === 'tr' ? byBox : byBox.length ? [all] : []) {
      const known = distinct.get(run[0]) ?? [];
      if (!known.some(({ length }) => length === run.length)) distinct.set(run[0], [...known, run]);
    }
  }
  const longest = [...distinct.values()].flat().sort((a, b) => b.length - a.length);
  return longest
    .slice(0, MAX_CANDIDATES)
    .map((run) => run.filter(isFilled))
    .filter(({ length }) => length > 1);
}

/** For each record, the siblings between it and the next. Nothing unless nearly all have as many. */
function tailsOf(records: readonly Element[]): Element[][] {
  const all = new Set(records);
  const tails = records.map((record) => {
    const tail: Element[] = [];
    for (
      let next = nextElementSibling(record);
      next && !all.has(next) && tail.length < MAX_SPAN;
      next = nextElementSibling(next)
    )
      tail.push(next);
    return tail;
  });
  const span = Math.min(...tails.slice(0, -1).map(({ length }) => length));
  return tails.map((tail) => (span < MAX_SPAN ? tail.slice(0, span) : []));
}

function candidateOf(records: readonly Element[], { regions }: Reading): Candidate {
  const allTails = tailsOf(records);
  const [sample, tails] = [records.slice(0, SAMPLE), allTails.slice(0, SAMPLE)];
  const aligner = new Aligner(regions);
  aligner.align(
    sample.map((record) => [record]),
    [],
  );
  for (const [at, sibling] of (tails[0] ?? []).entries())
    aligner.align(
      tails.map((tail) => tail.slice(at, at + 1).filter(({ name }) => name === sibling.name)),
      [`${'+ * '.repeat(at)}+ ${tagOf(sibling)}`],
    );
  const { columns } = aligner;
  // A column that holds several values a record is a list within it, and one that few records have is little of a column.
  const width = columns.reduce(
    (sum, { cells, attribute }) =>
      sum + fillOf(cells) ** 3 * (attribute ? 0.5 : 1) * (cells.flat().length > 1.5 * cells.length ? 0.3 : 1),
    0,
  );
  const chars = charsOf([...records, ...allTails.flat()]);
  const weight = WEIGHTS[regionOf(records[0] as Element, regions)];
  // Of a record that spans siblings, the first has the fewest strays before it.
  const leads =
    prevElementSibling(records[0] as Element)?.name === tails[0]?.at(-1)?.name && tails[0]?.length ? 0.5 : 1;
  return {
    records,
    columns,
    chars,
    score: weight * leads * records.length ** 0.8 * Math.min(width, 10) ** 1.5 * Math.log(2 + chars / records.length),
  };
}

const isWithin = (element: Element | undefined, boxes: ReadonlySet<Element>): boolean =>
  element !== undefined && (boxes.has(element) || isWithin(parentOf(element), boxes));

export function findLists(page: Reading): FoundList[] {
  const candidates = runsIn(page)
    .map((run) => candidateOf(run, page))
    .filter(({ columns }) => columns.length);
  const contentChars = page.content.mainText.replace(/\s+/g, '').length;
  const lists: FoundList[] = [];
  const taken = new Set<Element>();
  for (const { records, columns, chars } of candidates.sort((a, b) => b.score - a.score)) {
    if (lists.length === MAX_LISTS) break;
    if (records.some((record) => isWithin(record, taken) || existsOne((each) => taken.has(each), record.children)))
      continue;
    const item = selectorFor(records, page.document);
    if (!item) continue;
    for (const element of [...records, ...tailsOf(records).flat()]) taken.add(element);
    const extract = fieldsOfColumns(columns, records.slice(0, SAMPLE));
    const isContent = regionOf(records[0] as Element, page.regions) === 'content';
    lists.push({
      item,
      extract,
      records,
      isMain: isContent && Object.keys(extract).length > 1 && chars > MAIN_SHARE * contentChars,
    });
  }
  return lists;
}
