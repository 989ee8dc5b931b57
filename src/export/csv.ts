import { type Options, stringify } from 'csv-stringify/sync';
import type { PageRecord } from '../model.js';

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

/** Excel spills a cell of over 32,767 characters into the rows below. */
const CELL_CHARS = 32_000;
/** Every text is quoted, since Excel splits at semicolons in some regions, and that could begin a formula. */
const DIALECT: Options = { escape_formulas: true, quoted_string: true, record_delimiter: 'windows' };

function cellOf(value: string | number | readonly string[] | null | undefined): string | number | undefined {
  if (typeof value === 'number') return value;
  const text = (typeof value === 'string' ? value : (value?.join('; ') ?? '')).replace(/[^\P{Cc}\n\t]/gu, '').trim();
  return (text.length > CELL_CHARS ? `${text.slice(0, CELL_CHARS).replace(/\p{Cs}$/u, '')}…` : text) || undefined;
}

/** `fieldNames` are those of `--extract`. The byte order mark makes Excel read the file as UTF-8. */
export function* csv(records: Iterable<PageRecord>, fieldNames: readonly string[]): Generator<string> {
  yield stringify([[...COLUMNS, ...fieldNames.map((name) => `fields.${name}`)]], {
    bom: true,
    record_delimiter: 'windows',
    quoted_match: /[^\w.]/,
  });
  for (const record of records) {
    const values = [...COLUMNS.map((name) => record[name]), ...fieldNames.map((name) => record.fields?.[name])];
    yield stringify([values.map(cellOf)], DIALECT);
  }
}
