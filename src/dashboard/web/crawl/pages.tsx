/** Every URL that a crawl knows, a screenful at a time. */
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { Table as Rows } from '../../table.js';
import { readableName } from '../format.js';
import { reworded } from '../labels.js';
import { Meter, StateBadge } from '../parts/marks.js';
import { Empty, Loaded } from '../parts/notes.js';
import { Pager, Table, useOffset } from '../parts/table.js';
import { Foreign, Highlighted } from '../parts/text.js';
import { useViewState } from '../view-state.js';
import { PageName, useCrawl, useCrawlData } from './context.js';
import { Filters, stateFilter } from './filters.js';
import { Glossary } from './glossary.js';

const ROWS = 50;

function PageRow({ page, hasTopic }: { page: Rows['pages'][number]; hasTopic: boolean }): ReactNode {
  const { snippet, highlights = [], message, language } = page;
  const { q } = useViewState().query;
  return (
    <tr>
      <td className="wide">
        <PageName {...page} title={page.name} shownUrl={page.state === 'done' ? page.finalUrl : undefined} q={q} />
        {snippet && (
          <p className="snippet wraps">
            <Highlighted {...{ snippet, highlights, language }} />
          </p>
        )}
        {message && (
          <div className="faint clipped" title={reworded(message)}>
            <Foreign text={reworded(message)} />
          </div>
        )}
      </td>
      <td>
        <StateBadge {...page} />
      </td>
      <td className="figure" data-label="HTTP">
        {page.status}
      </td>
      <td className="figure" data-label="Depth">
        {page.depth}
      </td>
      <td className="figure" data-label="Score">
        {page.score.toFixed(2)}
      </td>
      {hasTopic && (
        <td className="figure" data-label="Relevance">
          <Meter value={page.relevance} />
        </td>
      )}
    </tr>
  );
}

export function Pages(): ReactNode {
  const { q, urlContains, folder, state, reason, minRelevance, sort } = useViewState().query;
  const filter = { q, urlContains, folder, reason, minRelevance, ...stateFilter(state) };
  const answer = useCrawlData<Rows>('pages', { ...filter, sort, offset: useOffset(), limit: ROWS }, 2000);
  const hasTopic = useCrawl().harvestRate !== undefined;
  const none = Object.values(filter).some(Boolean) ? (
    <Empty title="No page matches">
      <Link to="?">Clear the filters</Link>
    </Empty>
  ) : (
    <Empty title="No URLs yet">They are listed here as the crawl finds them.</Empty>
  );
  return (
    <>
      <Filters />
      {folder && (
        <p className="faint wraps">
          In the folder <Foreign text={readableName(folder)} /> · <Link to="?">Show all</Link>
        </p>
      )}
      <Glossary />
      <Loaded answer={answer}>
        {({ total, isCapped, pages }) =>
          total ? (
            <section className="card flush">
              <Table
                stacks
                label="Pages"
                columns={['Page', 'State', '#HTTP', '#Depth', '#Score', ...(hasTopic ? ['#Relevance'] : [])]}
              >
                {pages.map((page) => (
                  <PageRow key={page.url} {...{ page, hasTopic }} />
                ))}
              </Table>
              <Pager {...{ total, isCapped }} size={ROWS} />
            </section>
          ) : (
            none
          )
        }
      </Loaded>
    </>
  );
}
