/** The columns of a table, to rename, retype or drop, and the rows that they give. */

import type { ReactNode } from 'react';
import { useEffect, useRef } from 'react';
import type { FieldType } from '../../../config/selectors.js';
import type { Item } from '../../../model.js';
import { cellText } from '../format.js';
import { Foreign } from '../parts/text.js';
import type { Column, TableDraft } from './draft.js';

const TYPES: Readonly<Record<FieldType, string>> = {
  text: 'Text',
  number: 'Number',
  list: 'List',
  url: 'Address',
  html: 'HTML',
};
const ROWS_SHOWN = 8;

interface Props {
  readonly columns: readonly Column[];
  /** By the columns' keys. */
  readonly rows: readonly Item[];
}

export function Columns({ columns, rows, setColumns }: Props & Pick<TableDraft, 'setColumns'>): ReactNode {
  const list = useRef<HTMLUListElement>(null);
  const shown = useRef(columns.length);
  useEffect(() => {
    if (columns.length === shown.current + 1) list.current?.scrollTo(0, list.current.scrollHeight);
    shown.current = columns.length;
  }, [columns.length]);
  const change = (column: Column, changes: Partial<Column>): void =>
    setColumns(columns.map((each) => (each === column ? { ...each, ...changes } : each)));
  return (
    <ul ref={list} className="entries columns-list" aria-label="Columns">
      {columns.map((column) => (
        <li key={column.key}>
          <input
            aria-label={`Name of ${column.key}`}
            value={column.name}
            spellCheck={false}
            onKeyDown={(event) => event.key === 'Enter' && event.preventDefault()}
            onChange={({ target }) => change(column, { name: target.value.replace(/[=:]/g, '') })}
          />
          <select
            aria-label={`Type of ${column.key}`}
            value={column.type ?? ''}
            onChange={({ target }) => change(column, { type: (target.value || undefined) as FieldType })}
          >
            <option value="">As found</option>
            {Object.entries(TYPES).map(([type, name]) => (
              <option key={type} value={type}>
                {name}
              </option>
            ))}
          </select>
          <button
            type="button"
            className="button"
            aria-label={`Drop ${column.key}`}
            onClick={() => setColumns(columns.filter((each) => each !== column))}
          >
            Drop
          </button>
          <span className="faint clipped" title={column.selector}>
            {column.isOfRowPage && "From the row's page: "}
            <Foreign
              text={cellText(rows.map((row) => row[column.key]).find((value) => cellText(value))) || 'No value'}
            />
          </span>
        </li>
      ))}
    </ul>
  );
}

export function PreviewRows({ columns, rows }: Props): ReactNode {
  return (
    <div className="scrolls">
      <table aria-label="Rows" className="items">
        <thead>
          <tr>
            {columns.map(({ key, name }) => (
              <th key={key} scope="col">
                <Foreign text={name} />
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {[...rows.slice(0, ROWS_SHOWN).entries()].map(([place, row]) => (
            <tr key={place}>
              {columns.map(({ key }) => (
                <td key={key} title={cellText(row[key])}>
                  <Foreign text={cellText(row[key])} />
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
