/** What the latest recrawl found. */
import type { ReactNode } from 'react';
import type { Change } from '../../../query/changes.js';
import type { ChangeList } from '../../api/pages.js';
import { Card, Empty, Loaded } from '../parts/notes.js';
import { Pager, useOffset } from '../parts/table.js';
import { languageOf } from '../parts/text.js';
import { PageLink, useCrawl, useCrawlData } from './context.js';

const SHOWN = 20;
const COLOURS = { new: 'done', changed: 'waiting', gone: 'failed' };
const LINE_KINDS: Readonly<Record<string, string>> = { '+': 'added', '-': 'removed', '@': 'faint' };

function ChangeEntry({ change: { kind, url, message, diff } }: { change: Change }): ReactNode {
  return (
    <li>
      <div className="row">
        <span className={`badge ${COLOURS[kind]}`}>{kind}</span>
        <PageLink url={url} />
        <span className="faint">{message}</span>
      </div>
      {diff && (
        <pre className="lines" lang={languageOf(diff)}>
          {[...diff.matchAll(/.+/g)].map(({ 0: line, index }) => (
            <div key={index} className={LINE_KINDS[line.charAt(0)]}>
              {line}
            </div>
          ))}
        </pre>
      )}
    </li>
  );
}

export function Changes(): ReactNode {
  const { recrawls, isRecrawling } = useCrawl();
  const answer = useCrawlData<ChangeList>('changes', { offset: useOffset(), limit: SHOWN }, Number.POSITIVE_INFINITY);
  if (!recrawls)
    return (
      <Empty title={isRecrawling ? 'The recrawl has not ended yet' : 'No recrawl yet'}>
        A recrawl visits the pages again, and lists here those that are new, changed or gone.
      </Empty>
    );
  return (
    <Loaded answer={answer}>
      {({ total, changes }) =>
        total ? (
          <Card title={`Found by recrawl ${recrawls}`} flush>
            <ul className="entries">
              {changes.map((change) => (
                <ChangeEntry key={change.url} change={change} />
              ))}
            </ul>
            <Pager total={total} size={SHOWN} />
          </Card>
        ) : (
          <Empty title="Nothing has changed">Recrawl {recrawls} found no page that is new, changed or gone.</Empty>
        )
      }
    </Loaded>
  );
}
