/** The crawl's items as a table, and its download. */
import type { ReactNode } from 'react';
import type { ItemTable } from '../../api/pages.js';
import { crawlPath } from '../api.js';
import { Empty, Loaded } from '../parts/notes.js';
import { Pager, useOffset } from '../parts/table.js';
import { Foreign } from '../parts/text.js';
import { PageLink, useCrawl, useCrawlData } from './context.js';

const ROWS = 50;
const DOWNLOADS = { csv: 'CSV', jsonl: 'JSON Lines' };

function textOf(value: unknown): string {
  if (Array.isArray(value)) return value.map(textOf).join('; ');
  return typeof value === 'object' && value ? JSON.stringify(value) : String(value ?? '');
}

function Rows({ columns, rows }: ItemTable): ReactNode {
  const offset = useOffset();
  const fields = columns.filter((name) => name !== 'pageUrl');
  const numbered = rows.map((row, index) => ({ row: new Map(Object.entries(row)), place: offset + index }));
  return (
    <div className="scrolls">
      <table aria-label="Items" className="items">
        <thead>
          <tr>
            {fields.map((name) => (
              <th key={name} scope="col">
                <Foreign text={name} />
              </th>
            ))}
            <th scope="col">Page</th>
          </tr>
        </thead>
        <tbody>
          {numbered.map(({ row, place }) => (
            <tr key={place}>
              {fields.map((name) => (
                <td key={name} title={textOf(row.get(name))}>
                  <Foreign text={textOf(row.get(name))} />
                </td>
              ))}
              <td>
                <PageLink url={textOf(row.get('pageUrl'))} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

export function Items(): ReactNode {
  const { id } = useCrawl();
  const answer = useCrawlData<ItemTable>('items', { offset: useOffset(), limit: ROWS }, 2000);
  return (
    <Loaded answer={answer}>
      {(table) =>
        table.total ? (
          <>
            <div className="row">
              {Object.entries(DOWNLOADS).map(([format, name]) => (
                <a
                  key={format}
                  className="button"
                  download
                  href={`/api${crawlPath(id, 'export', { format, items: true })}`}
                >
                  Download {name}
                </a>
              ))}
            </div>
            <section className="card flush">
              <Rows {...table} />
              <Pager total={table.total} size={ROWS} />
            </section>
          </>
        ) : (
          <Empty title="No items">A crawl with Item and Extract, under Scraping, gives a row for each match.</Empty>
        )
      }
    </Loaded>
  );
}
