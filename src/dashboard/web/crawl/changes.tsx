/** What the latest recrawl found. */
import type { ReactNode } from 'react';
import type { Change } from '../../../query/changes.js';
import type { ChangeList } from '../../api/pages.js';
import { counted, number } from '../format.js';
import { Card, Empty, Loaded } from '../parts/notes.js';
import { Pager, useOffset } from '../parts/table.js';
import { Foreign, languageOf } from '../parts/text.js';
import { PageLink, useCrawl, useCrawlData } from './context.js';

const SHOWN = 20;
const COLOURS = { new: 'done', changed: 'waiting', restyled: 'processing', gone: 'failed' };
const LINE_KINDS: Readonly<Record<string, string>> = { '+': 'added', '-': 'removed', '@': 'faint' };

function ChangeEntry({ change: { kind, url, message, diff } }: { change: Change }): ReactNode {
  return (
    <li>
      <div className="row wrapping">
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

function UncheckedPages({ list: { unchecked, uncheckedTotal } }: { list: ChangeList }): ReactNode {
  const { isRecrawling } = useCrawl();
  if (!uncheckedTotal) return null;
  const title = `${counted(uncheckedTotal, 'page')} ${isRecrawling ? 'not checked yet' : 'could not be checked'}`;
  const advice = `The earlier version is kept. ${isRecrawling ? 'The recrawl has not ended.' : 'Recrawl to try again.'}`;
  return (
    <Card title={title} aside={advice} flush>
      <ul className="entries">
        {unchecked.map(({ url, message }) => (
          <li key={url}>
            <PageLink url={url} />
            <div className="faint wraps">
              <Foreign text={message} />
            </div>
          </li>
        ))}
        {uncheckedTotal > unchecked.length && (
          <li className="faint">and {number(uncheckedTotal - unchecked.length)} more</li>
        )}
      </ul>
    </Card>
  );
}

function Findings({ list: { total, changes, uncheckedTotal } }: { list: ChangeList }): ReactNode {
  const { recrawls, isRecrawling } = useCrawl();
  if (total)
    return (
      <Card title={`Found by recrawl ${recrawls}`} flush>
        <ul className="entries">
          {changes.map((change) => (
            <ChangeEntry key={change.url} change={change} />
          ))}
        </ul>
        <Pager total={total} size={SHOWN} />
      </Card>
    );
  if (isRecrawling || !recrawls)
    return (
      <Empty title={isRecrawling ? 'The recrawl has not ended yet' : 'No recrawl yet'}>
        A recrawl visits the pages again, and when it ends lists here those that are new, changed or gone.
      </Empty>
    );
  if (uncheckedTotal)
    return <p className="faint">Recrawl {recrawls} found no change in any page that it could check.</p>;
  return <Empty title="Nothing has changed">Recrawl {recrawls} found no page that is new, changed or gone.</Empty>;
}

export function Changes(): ReactNode {
  return (
    <Loaded answer={useCrawlData<ChangeList>('changes', { offset: useOffset(), limit: SHOWN }, 3000)}>
      {(list) => (
        <>
          <UncheckedPages list={list} />
          <Findings list={list} />
        </>
      )}
    </Loaded>
  );
}
