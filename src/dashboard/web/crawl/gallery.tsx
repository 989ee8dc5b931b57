/** The pages that have a screenshot. */
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { Table } from '../../table.js';
import { crawlPath, filePath } from '../api.js';
import { shortUrl } from '../format.js';
import { Meter, StateBadge } from '../parts/marks.js';
import { Empty, Loaded } from '../parts/notes.js';
import { Pager, useOffset } from '../parts/table.js';
import { Foreign } from '../parts/text.js';
import { useViewState } from '../view-state.js';
import { useCrawl, useCrawlData } from './context.js';
import { SortChoice, TextFilter } from './filters.js';

const PICTURES = 24;

function Picture({ page }: { page: Table['pages'][number] }): ReactNode {
  const { id, seeds } = useCrawl();
  const { url, name: title, language, screenshot = '', state, relevance } = page;
  return (
    <Link className="card flush" to={crawlPath(id, 'page', { url })}>
      <img className="thumbnail" src={filePath(id, screenshot)} alt="" loading="lazy" decoding="async" />
      <div className="caption">
        <div className="strong clipped">
          <Foreign text={title || 'No title'} language={language} />
        </div>
        <div className="row spread">
          <span className="faint clipped">
            <Foreign text={shortUrl(url, seeds[0])} />
          </span>
          {state === 'done' ? <Meter value={relevance} /> : <StateBadge {...page} />}
        </div>
      </div>
    </Link>
  );
}

export function Gallery(): ReactNode {
  const { q, sort } = useViewState().query;
  const answer = useCrawlData<Table>(
    'pages',
    { q, sort, hasScreenshot: true, offset: useOffset(), limit: PICTURES },
    3000,
  );
  const none = q ? (
    <Empty title="No screenshot matches" />
  ) : (
    <Empty title="No screenshots">
      Start a crawl with “Screenshot”, under Captures, to get a picture of each page.
    </Empty>
  );
  return (
    <>
      <search className="filters">
        <TextFilter name="q" label="Search the text of the pages" />
        <SortChoice />
      </search>
      <Loaded answer={answer}>
        {({ total, isCapped, pages }) =>
          total ? (
            <div className="stack">
              <div className="gallery">
                {pages.map((page) => (
                  <Picture key={page.url} page={page} />
                ))}
              </div>
              <Pager {...{ total, isCapped }} size={PICTURES} />
            </div>
          ) : (
            none
          )
        }
      </Loaded>
    </>
  );
}
