/** What a recrawl found. */
import type { ReactNode } from 'react';
import type { Change } from '../../../query/changes.js';
import type { ChangeList } from '../../api/pages.js';
import { filePath, useAction } from '../api.js';
import { RepeatChoice, setRepeat } from '../form/repeat-choice.js';
import { counted, dateTime, number, sentence } from '../format.js';
import { Card, Empty, Loaded, Problem } from '../parts/notes.js';
import { Pager, useOffset } from '../parts/table.js';
import { Foreign } from '../parts/text.js';
import { useViewState } from '../view-state.js';
import { PageLink, useCrawl, useCrawlData } from './context.js';
import { TextDiff } from './text-diff.js';

const SHOWN = 20;
const COLOURS = { new: 'done', changed: 'waiting', restyled: 'processing', gone: 'failed' };
const PICTURES = ['before', 'after', 'difference'] as const;

/** How much of the page is shown above the first difference. */
const LEAD_PIXELS = 60;

function Pictures({ change }: { change: Change }): ReactNode {
  const { id } = useCrawl();
  const showDifference = (image: HTMLImageElement): void =>
    image
      .closest('.comparison')
      ?.scrollTo(0, ((change.differsFromY ?? 0) * image.width) / image.naturalWidth - LEAD_PIXELS);
  return (
    <div className="comparison">
      {PICTURES.map((name) => (
        <figure key={name}>
          <figcaption className="faint">{sentence(name)}</figcaption>
          <a href={filePath(id, change[name] ?? '')} target="_blank" rel="noreferrer" title="Open in full size">
            <img
              src={filePath(id, change[name] ?? '')}
              alt={`${sentence(name)}: ${change.url}`}
              loading="lazy"
              onLoad={({ currentTarget }) => showDifference(currentTarget)}
            />
          </a>
        </figure>
      ))}
    </div>
  );
}

function RecrawlSchedule(): ReactNode {
  const { id, repeat } = useCrawl();
  const { run, error } = useAction();
  return (
    <div className="fields">
      <RepeatChoice everyMs={String(repeat?.everyMs ?? '')} choose={(everyMs) => run(() => setRepeat(id, everyMs))} />
      {repeat?.dueAt && <p className="faint due">The next is at {dateTime(new Date(repeat.dueAt).toISOString())}</p>}
      <Problem error={error} />
    </div>
  );
}

function ChangeEntry({ change }: { change: Change }): ReactNode {
  const { kind, url, message, diff, difference, differingShare } = change;
  const share = differingShare?.toLocaleString('en-US', { style: 'percent', maximumSignificantDigits: 2 });
  return (
    <li>
      <div className="row wrapping">
        <span className={`badge ${COLOURS[kind]}`}>{kind}</span>
        <PageLink url={url} />
        <span className="faint">{message ?? (share && `${share} of the pixels differ`)}</span>
      </div>
      {diff && <TextDiff diff={diff} />}
      {difference && <Pictures change={change} />}
    </li>
  );
}

function RecrawlChoice({ list: { recrawl, recrawls } }: { list: ChangeList }): ReactNode {
  const { change } = useViewState();
  if (recrawls.length < 2) return null;
  return (
    <label className="row">
      Recrawl
      <select value={recrawl} onChange={({ target }) => change({ recrawl: target.value })}>
        {recrawls.toReversed().map((each) => (
          <option key={each.recrawl} value={each.recrawl}>
            {each.recrawl} · {dateTime(each.endedAt)}
          </option>
        ))}
      </select>
    </label>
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

function Findings({ list: { recrawl, total, changes, uncheckedTotal } }: { list: ChangeList }): ReactNode {
  const { recrawls, isRecrawling } = useCrawl();
  if (total)
    return (
      <Card title={`Found by recrawl ${recrawl}`} flush>
        <ul className="entries">
          {changes.map((change) => (
            <ChangeEntry key={change.url} change={change} />
          ))}
        </ul>
        <Pager total={total} size={SHOWN} />
      </Card>
    );
  const isLatest = recrawl === recrawls;
  if (!recrawl || (isRecrawling && isLatest))
    return (
      <Empty title={isRecrawling ? 'The recrawl has not ended yet' : 'No recrawl yet'}>
        A recrawl visits the pages again, and when it ends lists here those that are new, changed, restyled or gone.
      </Empty>
    );
  if (uncheckedTotal && isLatest)
    return <p className="faint">Recrawl {recrawl} found no change in any page that it could check.</p>;
  return (
    <Empty title="Nothing has changed">Recrawl {recrawl} found no page that is new, changed, restyled or gone.</Empty>
  );
}

export function Changes(): ReactNode {
  const { recrawl } = useViewState().query;
  return (
    <Loaded answer={useCrawlData<ChangeList>('changes', { recrawl, offset: useOffset(), limit: SHOWN }, 3000)}>
      {(list) => (
        <>
          <RecrawlSchedule />
          <RecrawlChoice list={list} />
          {list.recrawl === list.recrawls.at(-1)?.recrawl && <UncheckedPages list={list} />}
          <Findings list={list} />
        </>
      )}
    </Loaded>
  );
}
