/** What is wrong across the site: each cause once, with its pages and a screenshot. */
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { ProblemKind } from '../../../query/problems/problem.js';
import type { ProblemList } from '../../api/problems.js';
import { counted, number, readableUrl } from '../format.js';
import { reworded } from '../labels.js';
import { Card, Empty, Loaded } from '../parts/notes.js';
import { Pager, useOffset } from '../parts/table.js';
import { Foreign } from '../parts/text.js';
import { useViewState } from '../view-state.js';
import { PageLink, useCrawlData } from './context.js';
import { Evidence } from './evidence.js';

const KINDS: Readonly<Record<ProblemKind, string>> = {
  'script-error': 'Script error',
  blank: 'Blank page',
  incomplete: 'Incomplete page',
  'broken-link': 'Broken link',
  'failed-request': 'Failed request',
  'broken-anchor': 'Broken anchor',
  'console-error': 'Console error',
};
const LIMIT = 20;
const PAGES_UNFOLDED = 3;
const REFRESH_MS = 15_000;

function Entry({ problem }: { problem: ProblemList['problems'][number] }): ReactNode {
  const { kind, message, url, line, pages, pageCount, screenshot } = problem;
  return (
    <li>
      <Evidence url={pages[0] ?? ''} screenshot={screenshot}>
        <div className="wraps">
          <strong>{KINDS[kind]}: </strong>
          <Foreign text={message} />
        </div>
        {url && (
          <div className="faint wraps">
            <Foreign text={`${readableUrl(url)}${line ? `, line ${line}` : ''}`} />
          </div>
        )}
        {pageCount === 0 ? (
          <div className="faint">It is a seed, or in a sitemap.</div>
        ) : (
          <details open={pageCount <= PAGES_UNFOLDED}>
            <summary>On {counted(pageCount, 'page')}</summary>
            {pages.map((page) => (
              <div key={page}>
                <PageLink url={page} />
              </div>
            ))}
            {pageCount > pages.length && <div className="faint">and {number(pageCount - pages.length)} more</div>}
          </details>
        )}
      </Evidence>
    </li>
  );
}

function KindChoice({ kinds, chosen }: { kinds: ProblemList['kinds']; chosen?: string }): ReactNode {
  return (
    <nav className="row wrapping" aria-label="Kinds of problem">
      <Link className={chosen ? 'button' : 'button primary'} to="?" aria-current={!chosen}>
        All
      </Link>
      {Object.entries(kinds).map(([kind, count]) => (
        <Link
          key={kind}
          className={kind === chosen ? 'button primary' : 'button'}
          to={`?kind=${kind}`}
          aria-current={kind === chosen}
        >
          {KINDS[kind as ProblemKind]} ({number(count)})
        </Link>
      ))}
    </nav>
  );
}

export function Problems(): ReactNode {
  const { kind } = useViewState().query;
  const answer = useCrawlData<ProblemList>('problems', { kind, offset: useOffset(), limit: LIMIT }, REFRESH_MS);
  return (
    <Loaded answer={answer}>
      {({ total, kinds, problems, notLookedAt }) => (
        <>
          {(kind || Object.keys(kinds).length > 1) && <KindChoice kinds={kinds} chosen={kind} />}
          {total ? (
            <Card title={counted(total, 'problem')} flush>
              <ul className="entries">
                {problems.map((problem) => (
                  <Entry key={[problem.kind, problem.url, problem.line, problem.message].join()} problem={problem} />
                ))}
              </ul>
              <Pager total={total} size={LIMIT} />
            </Card>
          ) : (
            <Empty title="No problems found">Script errors, failed requests and broken links are shown here.</Empty>
          )}
          {notLookedAt.length > 0 && (
            <Card title="Not looked at" flush>
              <ul className="entries">
                {notLookedAt.map((gap) => (
                  <li key={gap} className="wraps">
                    <Foreign text={reworded(gap)} />
                  </li>
                ))}
              </ul>
            </Card>
          )}
        </>
      )}
    </Loaded>
  );
}
