/** What the options of `Dataset.getData` make of one stored item. */
import type { DatasetDataOptions } from '@crawlee/core';

export type DatasetItem = Record<string, unknown>;

/** Crawlee's type leaves out `omit`, but passes it on, and its hosted storage obeys it. */
export type ListOptions = DatasetDataOptions & { readonly omit?: readonly string[] };

const isObject = (value: unknown): value is DatasetItem =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** The parts that replace a field. A value that cannot be merged into its parent stays under the field's name. */
function partsOf(field: string, value: unknown): DatasetItem[] {
  return (Array.isArray(value) ? value : [value]).map((part) => (isObject(part) ? part : { [field]: part }));
}

function unwound(item: DatasetItem, { unwind, omit = [] }: ListOptions): { row: DatasetItem; merged: string[] }[] {
  if (unwind === undefined || !Object.hasOwn(item, unwind) || omit.includes(unwind)) return [{ row: item, merged: [] }];
  const { [unwind]: value, ...parent } = item;
  return partsOf(unwind, value).map((part) => ({ row: { ...parent, ...part }, merged: Object.keys(part) }));
}

/** In `fields`, the name of the unwound field stands for all that was merged from it. */
export function applyOptions(item: DatasetItem, options: ListOptions): DatasetItem[] {
  const { fields, omit = [], unwind, clean, skipHidden, skipEmpty } = options;
  const isDropped = (key: string): boolean => omit.includes(key) || Boolean((clean || skipHidden) && key[0] === '#');
  const rows = unwound(item, options).map(({ row, merged }) => {
    const keys = fields?.flatMap((field) => (field === unwind ? merged : [field])) ?? Object.keys(row);
    return Object.fromEntries(
      keys.filter((key) => Object.hasOwn(row, key) && !isDropped(key)).map((key) => [key, row[key]]),
    );
  });
  return clean || skipEmpty ? rows.filter((row) => Object.keys(row).length > 0) : rows;
}
