/** What failed, grouped by cause, with the evidence of each one's last attempt. */
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { ReasonCount } from '../../../store/crawl-stats.js';
import type { PageRow } from '../../../store/listing.js';
import type { PageDetail } from '../../api/pages.js';
import type { Table } from '../../table.js';
import { counted, number } from '../format.js';
import { reworded } from '../labels.js';
import { REASONS, StateBadge } from '../parts/marks.js';
import { Card, Empty, Loaded } from '../parts/notes.js';
import { lastOffset, Pager, useOffset } from '../parts/table.js';
import { Foreign } from '../parts/text.js';
import { useViewState } from '../view-state.js';
import { PageLink, useCrawl, useCrawlData } from './context.js';
import { RetryButton } from './controls.js';
import { Evidence } from './evidence.js';

const SHOWN = { amongOthers: 3, alone: 20 };

function Failure({ page: { url, reason, message = '', screenshot } }: { page: PageRow }): ReactNode {
  const attempts = useCrawlData<PageDetail>('page', { url }, 10_000).data?.explanation.attempts;
  const diagnostics = attempts?.at(-1)?.diagnostics;
  return (
    <li>
      <Evidence
        {...{ url, screenshot }}
        diagnostics={diagnostics && reason !== 'timeout' ? { ...diagnostics, waitedFor: [] } : diagnostics}
      >
        <div className="row spread">
          <div>
            <PageLink url={url} />
            <div className="faint wraps">
              <Foreign text={reworded(message)} />
              {attempts && ` · ${counted(attempts.length, 'attempt')}`}
              {attempts?.at(-1)?.fetchedBy === 'http' && ' · fetched without the browser, so there is no screenshot'}
            </div>
          </div>
          <RetryButton url={url}>Retry</RetryButton>
        </div>
      </Evidence>
    </li>
  );
}

function Cause({ cause: { reason, count }, isAlone }: { cause: ReasonCount; isAlone: boolean }): ReactNode {
  const limit = isAlone ? SHOWN.alone : SHOWN.amongOthers;
  const askedOffset = useOffset();
  // Retrying takes rows away, so the address may name a page that has gone, or one of a cause that has.
  const offset = isAlone ? Math.min(askedOffset, lastOffset(count, limit)) : 0;
  const answer = useCrawlData<Table>('pages', { state: 'failed', reason, offset, limit }, 3000);
  const title = (
    <>
      {REASONS[reason]} <StateBadge state="failed" reason={reason} />
    </>
  );
  const retryAll = count > 1 && <RetryButton reason={reason}>{`Retry all ${number(count)}`}</RetryButton>;
  return (
    <Card title={title} aside={retryAll} flush>
      <Loaded answer={answer}>
        {({ pages }) => (
          <ul className="entries">
            {pages.map((page) => (
              <Failure key={page.url} page={page} />
            ))}
          </ul>
        )}
      </Loaded>
      {isAlone && <Pager total={count} size={limit} shownOffset={offset} />}
      {!isAlone && count > limit && (
        <div className="pager">
          <Link to={`?reason=${reason}`}>Show all {number(count)}</Link>
        </div>
      )}
    </Card>
  );
}

export function Failures(): ReactNode {
  const { reason } = useViewState().query;
  const causes = useCrawl().reasons.filter(({ state }) => state === 'failed');
  const chosen = causes.find((cause) => cause.reason === reason);
  if (!causes.length)
    return <Empty title="No failures">A page that cannot be fetched is shown here, with its evidence.</Empty>;
  return (
    <>
      {chosen && causes.length > 1 && <Link to="?">← Every cause</Link>}
      {(chosen ? [chosen] : causes).map((cause) => (
        <Cause key={cause.reason} cause={cause} isAlone={cause === chosen} />
      ))}
    </>
  );
}
