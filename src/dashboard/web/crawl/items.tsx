/** The crawl's items as a table, and its download. */
import type { ReactNode } from 'react';
import type { ItemTable } from '../../../query/item-table.js';
import { crawlPath } from '../api.js';
import { cellText } from '../format.js';
import { Empty, Loaded } from '../parts/notes.js';
import { Pager, useOffset } from '../parts/table.js';
import { Foreign } from '../parts/text.js';
import { useViewState } from '../view-state.js';
import { PageLink, useCrawl, useCrawlData } from './context.js';
import { isUnderWay } from './phase.js';

const ROWS = 50;
const DOWNLOADS = { csv: 'CSV', json: 'JSON', jsonl: 'JSON Lines' };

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
                <td key={name} title={cellText(row.get(name))}>
                  <Foreign text={cellText(row.get(name))} />
                </td>
              ))}
              <td>
                <PageLink url={cellText(row.get('pageUrl'))} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

export function Items(): ReactNode {
  const crawl = useCrawl();
  const { id } = crawl;
  const {
    query: { uniqueBy },
    change,
  } = useViewState();
  const answer = useCrawlData<ItemTable>('items', { uniqueBy, offset: useOffset(), limit: ROWS }, 2000);
  return (
    <Loaded answer={answer}>
      {(table) =>
        table.total ? (
          <>
            <div className="filters">
              {Object.entries(DOWNLOADS).map(([format, name]) => (
                <a
                  key={format}
                  className="button"
                  download
                  href={`/api${crawlPath(id, 'export', { format, items: true, uniqueBy })}`}
                >
                  Download {name}
                </a>
              ))}
              <select
                aria-label="Repeated rows"
                value={uniqueBy ?? ''}
                onChange={({ target }) => change({ uniqueBy: target.value })}
              >
                <option value="">Every row</option>
                {table.columns.slice(0, -1).map((name) => (
                  <option key={name} value={name}>
                    One row for each {name}
                  </option>
                ))}
              </select>
            </div>
            <section className="card flush">
              <Rows {...table} />
              <Pager total={table.total} size={ROWS} />
            </section>
          </>
        ) : (
          <Empty title={isUnderWay(crawl) ? 'No rows yet' : 'No rows'}>
            {crawl.purpose === 'table'
              ? 'They are listed here as their pages are saved.'
              : 'To get a table, start a crawl with “Scrape a table”.'}
          </Empty>
        )
      }
    </Loaded>
  );
}
