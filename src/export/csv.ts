import { type Options, stringify } from 'csv-stringify/sync';
import type { Item, PageRecord } from '../model.js';

const COLUMNS = [
  'url',
  'finalUrl',
  'state',
  'reason',
  'message',
  'status',
  'contentType',
  'fetchedAt',
  'fetchedBy',
  'depth',
  'parent',
  'score',
  'relevance',
  'duplicateOf',
  'title',
  'description',
  'keywords',
  'language',
  'summary',
  'file',
  'screenshot',
  'mainText',
] as const satisfies readonly (keyof PageRecord)[];
/** These follow the fields, so that a program which reads the columns above by their position finds its fields too. */
const LAST_COLUMNS = ['kind', 'author', 'publishedAt', 'modifiedAt'] as const;

/** Excel spills a cell of over 32,767 characters into the rows below. */
const CELL_CHARS = 32_000;
/** Every text is quoted, since Excel splits at semicolons in some regions, and that could begin a formula. */
const DIALECT: Options = {
  escape_formulas: true,
  quoted_string: true,
  record_delimiter: 'windows',
  // A negative number is no formula.
  cast: { string: (value) => ({ value, escape_formulas: !/^-\d[\d.,]*%?$/.test(value) }) },
};

function textOf(value: unknown): string {
  if (typeof value !== 'object' || !value) return String(value ?? '');
  const isFlatList = Array.isArray(value) && value.every((each) => typeof each !== 'object');
  return isFlatList ? value.join('; ') : JSON.stringify(value);
}

function cellOf(value: unknown): string | number | undefined {
  if (typeof value === 'number' && value >= 0) return value;
  const text = textOf(value)
    .replace(/[^\P{Cc}\n\t]/gu, '')
    .trim();
  return (text.length > CELL_CHARS ? `${text.slice(0, CELL_CHARS).replace(/\p{Cs}$/u, '')}…` : text) || undefined;
}

/** The byte order mark makes Excel read the file as UTF-8. */
const headerOf = (names: readonly string[]): string =>
  stringify([names.map(cellOf)], { ...DIALECT, bom: true, quoted_string: false, quoted_match: /[^\w.]/ });

const rowOf = (values: readonly unknown[]): string => stringify([values.map(cellOf)], DIALECT);

/** `fieldNames` are those of `--extract`. */
export function* csv(records: Iterable<PageRecord>, fieldNames: readonly string[]): Generator<string> {
  yield headerOf([...COLUMNS, ...fieldNames.map((name) => `fields.${name}`), ...LAST_COLUMNS]);
  for (const record of records)
    yield rowOf([
      ...COLUMNS.map((name) => record[name]),
      ...fieldNames.map((name) => record.fields?.[name]),
      ...LAST_COLUMNS.map((name) => record[name]),
    ]);
}

export function* itemsCsv(items: Iterable<Item>, columns: readonly string[]): Generator<string> {
  yield headerOf(columns);
  for (const item of items) yield rowOf(columns.map((name) => (Object.hasOwn(item, name) ? item[name] : null)));
}
