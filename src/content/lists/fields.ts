/** Gives each column of a list a name and a short selector. Pure. */
import type { Element } from 'domhandler';
import { isTag } from 'domhandler';
import { findOne, textContent } from 'domutils';
import { matches } from '../../extract/fields.js';
import { squeeze } from '../../extract/outline.js';
import { maskRelativeTimes } from '../../text/relative-times.js';
import type { Column } from './align.js';
import { fillOf } from './align.js';
import { classesOf, isSameSet, parentOf, tagOf } from './selectors.js';

const PRICE = /^\D{0,12}(\p{Sc}\s?\d[\d.,\s]*|\d[\d.,\s]*\s?(\p{Sc}|元|円|USD|EUR|GBP|CHF|kr|zł))\D{0,12}$/u;
const DATE =
  /\b\d{4}[-/.]\d\d?[-/.]\d|\d\d?[./]\d\d?[./]\d{4}\b|\d+年\d+月|\p{L}{3}\.? \d\d?,? \d{4}\b|\b\d\d?\.? \p{L}{3,}\.? \d{4}\b/u;
/** These words of a class say how a thing looks, and not what it is. */
const LOOK =
  /^(text|item|flex|grid|block|inline|small|large|bold|muted|light|dark|left|right|center|link|content|body|main|inner|wrapper|container|root|primary|secondary|icon|mini|tiny|basic|gray|grey|font|list|card|base|full|line|auto|wrap|ellipsis|truncate|underline|gutters)$/;
const MAX_LABEL_CHARS = 30;
const DESCRIPTION_CHARS = 50;

const textsOf = ({ cells }: Column): string[] => cells.flatMap(([first]) => (first ? squeeze(textContent(first)) : []));
const meanLength = (column: Column): number => textsOf(column).join('').length / textsOf(column).length;
const mostAre = (column: Column, test: (text: string) => boolean): boolean =>
  2 * textsOf(column).filter(test).length > textsOf(column).length;

/** The column's first element and those around it, up to its record. */
function ancestryOf({ cells, path }: Column): Element[] {
  const found = cells.flat().slice(0, 1);
  for (let outer = found[0] && parentOf(found[0]); outer && found.length < path.length; outer = parentOf(outer))
    found.push(outer);
  return found;
}

function tableHeadOf(column: Column): string | undefined {
  const cell = column.path.length ? ancestryOf(column).at(-1) : undefined;
  if (!cell || !/^(td|th)$/.test(cell.name)) return undefined;
  const cellsOf = (row?: Element | null): Element[] =>
    row?.children
      .filter(isTag)
      .flatMap((each) => Array<Element>(Math.min(Number(each.attribs.colspan) || 1, 100)).fill(each)) ?? [];
  const table = [parentOf(cell)].map((row) => row && parentOf(row)).map((body) => body && parentOf(body))[0];
  const isHead = (row: Element): boolean =>
    row.name === 'tr' && (parentOf(row)?.name === 'thead' || cellsOf(row).every(({ name }) => name === 'th'));
  const head = cellsOf(table && findOne(isHead, table.children))[cellsOf(parentOf(cell)).indexOf(cell)];
  return cell.attribs['data-label'] ?? (head && squeeze(textContent(head)));
}

/** What the page itself calls the column. */
function declaredName(column: Column): string | undefined {
  const inText = /^([^:：\d]{2,20})[:：]/.exec(textsOf(column)[0] ?? '')?.[1];
  const names = [
    tableHeadOf(column),
    ancestryOf(column).find(({ attribs }) => attribs.itemprop)?.attribs.itemprop,
    /[:：]$/.test(column.label ?? '') ? column.label : undefined,
    inText && textsOf(column).every((text) => text.startsWith(inText)) ? inText : undefined,
  ];
  const name = names.find((each) => each && /\p{L}/u.test(each) && each.length <= MAX_LABEL_CHARS);
  return name?.replace(/[=:：]|[^\p{L}\p{N})%]+$/gu, '').trim();
}

function guessedName(column: Column): string {
  if (mostAre(column, (text) => PRICE.test(text))) return 'price';
  if (mostAre(column, (text) => /^v?\d+\.\d+\.\d+(-\S+)?$/.test(text) && !DATE.test(text))) return 'version';
  const isDate = (text: string): boolean =>
    text.length < DESCRIPTION_CHARS && (DATE.test(text) || maskRelativeTimes(text) !== text);
  if (ancestryOf(column)[0]?.attribs.datetime || mostAre(column, isDate)) return 'date';
  const words = ancestryOf(column)
    .slice(0, 2)
    .flatMap((each) => classesOf(each).flatMap((name) => name.split(/[-_]+/).reverse().slice(0, 1)));
  const word = words.find((each) => /^[a-z]{4,}$/.test(each) && /[aeiou]/.test(each) && !LOOK.test(each));
  return word ?? (meanLength(column) > DESCRIPTION_CHARS ? 'description' : 'text');
}

/** The words that name each record: a heading, or else the link that says the most. */
function titleAmong(columns: readonly Column[]): Column | undefined {
  const full = columns.filter(
    (each) => !each.attribute && fillOf(each.cells) > 0.7 && new Set(textsOf(each)).size > 0.6 * textsOf(each).length,
  );
  const within = (pattern: RegExp): Column[] =>
    full.filter((each) => ancestryOf(each).some(({ name }) => pattern.test(name)));
  const isNamed = (each: Column): boolean =>
    ancestryOf(each).some((element) => classesOf(element).some((name) => /title/i.test(name)));
  const linked = within(/^a$/)
    .filter((each) => guessedName(each) !== 'date')
    .sort((a, b) => meanLength(b) - meanLength(a));
  return (
    within(/^h\d$/)[0] ??
    linked.find(isNamed) ??
    linked[0] ??
    full.find(isNamed) ??
    full.find((each) => guessedName(each) === 'text')
  );
}

/** The shortest selector that finds just the column's cells in every record. */
function selectorOf({ path, cells }: Column, records: readonly Element[]): string {
  const [first = ''] = path;
  const sideways = first.startsWith('+') ? `${first} ` : '';
  const steps = path.slice(sideways ? 1 : 0).map((step) => step.slice(2));
  const sample = cells.flat()[0] as Element;
  const [last = '', ...outer] = steps.toReversed();
  const own = [last.replace(/^[\w-]+(?=\.)/, ''), last.startsWith(':') ? tagOf(sample) + last : last];
  const shorter = steps.length ? [...own, ...outer.map((step) => `${step.replace(/^[\w-]+(?=\.)/, '')} ${last}`)] : [];
  const holds = (selector: string): boolean =>
    records.every((record, at) => isSameSet(matches(selector, record), new Set(cells[at])));
  return (
    shorter
      .filter((each) => !each.startsWith(':'))
      .map((each) => sideways + each)
      .find(holds) ?? path.join(' ')
  );
}

/** Of the links, only the one that leads to the record's own page is kept. */
export function fieldsOfColumns(columns: readonly Column[], records: readonly Element[]): Record<string, string> {
  const title = titleAmong(columns);
  const links = columns.filter(({ attribute }) => attribute === 'href');
  const isAround = ({ path }: Column): boolean =>
    path.every((step, at) => title?.path[at] === step || at >= (title?.path.length ?? 0));
  const link = (title && links.find(isAround)) ?? links.find(({ cells }) => fillOf(cells) > 0.7);
  const fields = new Map<string, string>();
  const seen = new Set<string>();
  for (const column of columns) {
    const { attribute, path } = column;
    const values = JSON.stringify(
      column.cells.map((cell) =>
        cell.map((each) => (attribute ? each.attribs[attribute] : squeeze(textContent(each)))),
      ),
    );
    if ((attribute === 'href' && column !== link) || seen.size === seen.add(values).size) continue;
    const ofWords = (): string => declaredName(column) || (column === title ? 'title' : guessedName(column));
    const stem = attribute === 'href' ? 'link' : attribute && attribute !== 'datetime' ? 'image' : ofWords();
    let name = stem;
    for (let number = 2; fields.has(name); number++) name = `${stem}_${number}`;
    const selector = path.length ? selectorOf(column, records) : '';
    fields.set(name, attribute ? `${selector}@${attribute}` : selector || ':scope');
  }
  return Object.fromEntries(fields);
}
