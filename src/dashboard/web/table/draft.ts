/** The table that the user is putting together: a loaded page, one of its lists, and the columns. */

import { useState } from 'react';
import type { FieldRules, FieldType } from '../../../config/selectors.js';
import type { Suggestion } from '../../../content/lists/suggest.js';
import type { Preview } from '../../api/previews.js';
import { post } from '../api.js';
import type { Values } from '../form/values.js';
import { linesOfFields } from '../form/values.js';

export interface Column {
  /** Stays the same when the column is renamed. */
  readonly key: string;
  readonly name: string;
  readonly selector: string;
  readonly type?: FieldType;
  /** It is read from the page that each row links to. */
  readonly isOfRowPage?: boolean;
}

export interface TableDraft {
  readonly preview?: Preview;
  readonly item?: string;
  readonly columns: readonly Column[];
  /** The options that scrape it, as a form holds them. */
  readonly values: Values;
  load(): Promise<void>;
  /** Loads another page with the same options, such as the sign-in. */
  loadOther(url: string): Promise<Preview>;
  choose(list?: Suggestion): void;
  setColumns(columns: readonly Column[]): void;
}

export const fieldsOf = (columns: readonly Column[], nameOf = ({ key }: Column): string => key): FieldRules =>
  Object.fromEntries(
    columns.map((column) => [
      nameOf(column),
      column.type ? { selector: column.selector, type: column.type } : column.selector,
    ]),
  );

/** `name`, or `name_2` and so on if that is taken. */
export function freeName(name: string, taken: readonly string[]): string {
  let free = name;
  for (let number = 2; taken.includes(free); number++) free = `${name}_${number}`;
  return free;
}

/** No column is lost to an empty or a repeated name. */
function withOwnNames(columns: readonly Column[]): Column[] {
  const taken: string[] = [];
  return columns.map((column) => {
    taken.push(freeName(column.name.trim() || 'text', taken));
    return { ...column, name: taken.at(-1) as string };
  });
}

/** `options` are those of the form, as the API takes them. */
export function useTableDraft(options: Record<string, unknown>): TableDraft {
  const [preview, setPreview] = useState<Preview>();
  const [item, setItem] = useState<string>();
  const [columns, setColumns] = useState<readonly Column[]>([]);
  const choose = (list?: Suggestion): void => {
    setItem(list?.item);
    setColumns(Object.entries(list?.extract ?? {}).map(([name, selector]) => ({ key: name, name, selector })));
  };
  const linesOf = (isOfRowPage: boolean): string =>
    linesOfFields(
      fieldsOf(
        withOwnNames(columns).filter((each) => Boolean(each.isOfRowPage) === isOfRowPage),
        ({ name }) => name,
      ),
    );
  return {
    ...{ preview, item, columns, choose, setColumns },
    values: item ? { item, extract: linesOf(false), rowExtract: linesOf(true) } : {},
    loadOther: (url) => post('/previews', { ...options, seeds: [url] }),
    async load(): Promise<void> {
      const loaded = await post<Preview>('/previews', options);
      setPreview(loaded);
      choose(loaded.lists[0]);
    },
  };
}
