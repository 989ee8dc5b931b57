/** Puts a table together by clicks on a loaded page. */

import type { ReactNode } from 'react';
import { useState } from 'react';
import useSWR from 'swr';
import { linkOfRow } from '../../../content/lists/row-link.js';
import type { Item } from '../../../model.js';
import type { Preview } from '../../api/previews.js';
import type { Answer } from '../api.js';
import { post, useAction } from '../api.js';
import { cellText, counted } from '../format.js';
import { Button } from '../parts/button.js';
import { Card, Empty, Problem } from '../parts/notes.js';
import { Columns, PreviewRows } from './columns.js';
import type { Column, TableDraft } from './draft.js';
import { fieldsOf, freeName } from './draft.js';
import { MarkedSnapshot } from './marked-snapshot.js';
import { nameFor, selectorInPage, selectorInRow } from './selectors.js';

function useRows(
  preview: Preview | undefined,
  item: string | undefined,
  columns: readonly Column[],
): Answer<{ rows: Item[] }> {
  const asked =
    preview && columns.length
      ? ([`/previews/${preview.id}/rows`, { item, extract: fieldsOf(columns) }] as const)
      : null;
  return useSWR(asked, ([path, body]) => post<{ rows: Item[] }>(path, body), { keepPreviousData: true });
}

const showPicker = (box: HTMLElement | null): void => void box?.scrollIntoView();

export function TablePicker({ table, start }: { table: TableDraft; start(): Promise<void> }): ReactNode {
  const { item, columns, setColumns } = table;
  const preview = table.preview as Preview;
  const [rowPage, setRowPage] = useState<Preview>();
  const [isOnRowPage, setIsOnRowPage] = useState(false);
  const [hint, setHint] = useState<string>();
  const [loading, starting] = [useAction(), useAction()];
  const listed = useRows(
    preview,
    item,
    columns.filter(({ isOfRowPage }) => !isOfRowPage),
  );
  const ofRowPage = useRows(
    rowPage,
    undefined,
    columns.filter(({ isOfRowPage }) => isOfRowPage),
  );
  const rows = (listed.data?.rows ?? []).map((row, at) => (at ? row : { ...row, ...ofRowPage.data?.rows[0] }));
  const link = listed.data?.rows[0] && linkOfRow(listed.data.rows[0]);
  const lacksLink = !link && columns.some(({ isOfRowPage }) => isOfRowPage);

  function pick(element: Element): void {
    const other = preview.lists.find((list) => list.item !== item && element.closest(list.item));
    const found = isOnRowPage
      ? selectorInPage(element)
      : element.closest(item ?? '') || !other
        ? selectorInRow(element, item ?? '')
        : undefined;
    const selector = element.localName === 'img' ? `${found}@src` : found;
    const known = columns.find((each) => each.selector === selector && Boolean(each.isOfRowPage) === isOnRowPage);
    setHint(
      known ? `That is the column “${known.name}”.` : found || other ? undefined : 'That is in none of the rows.',
    );
    if (!found && other) table.choose(other);
    if (!found || !selector || known) return;
    const key = freeName(
      nameFor(element),
      columns.flatMap((each) => [each.key, each.name]),
    );
    setHint(`Added the column “${key}”.`);
    setColumns([...columns, { key, name: key, selector, isOfRowPage: isOnRowPage }]);
  }

  async function showRowPage(): Promise<void> {
    if (link && rowPage?.url !== link) setRowPage(await table.loadOther(link));
    setIsOnRowPage(true);
  }

  if (!item)
    return (
      <Empty title="No list was found on this page">Check the address, and whether the page needs a sign-in.</Empty>
    );
  const shown = (isOnRowPage && rowPage) || preview;
  const views = isOnRowPage ? (
    <Button onPress={() => setIsOnRowPage(false)}>Back to the list</Button>
  ) : (
    link && (
      <Button isBusy={loading.isBusy} onPress={() => loading.run(showRowPage)}>
        Add from a row’s own page
      </Button>
    )
  );
  return (
    <>
      <div className="columns picker" ref={showPicker}>
        <Card title={isOnRowPage ? 'The first row’s own page' : 'The page'} aside={views} flush>
          <p className="aside faint" role="status">
            {hint ??
              (isOnRowPage
                ? 'Click a value to add it as a column.'
                : 'Click a value in a marked row to add it as a column.')}
          </p>
          <Problem error={loading.error} />
          <MarkedSnapshot key={shown.id} preview={shown} marked={isOnRowPage ? undefined : item} pick={pick} />
        </Card>
        <Card title="Columns" aside={`${counted(rows.length, 'row')} on this page`} flush>
          {preview.lists.length > 1 && (
            <select
              className="list-choice"
              aria-label="List"
              value={item}
              onChange={({ target }) => {
                table.choose(preview.lists[target.selectedIndex]);
                setIsOnRowPage(false);
              }}
            >
              {preview.lists.map((list) => (
                <option key={list.item} value={list.item}>
                  {counted(list.rows.length, 'row')}:{' '}
                  {cellText(list.rows[0]?.title ?? Object.values(list.rows[0] ?? {})[0]).slice(0, 40)}, …
                </option>
              ))}
            </select>
          )}
          <Columns {...{ columns, rows, setColumns }} />
          <Problem
            error={
              lacksLink
                ? { message: 'a column from a row’s page needs the column with the row’s address' }
                : (starting.error ?? listed.error)
            }
          />
          <div className="pager">
            <button
              type="button"
              className="button primary"
              aria-busy={starting.isBusy}
              aria-disabled={lacksLink}
              onClick={() => lacksLink || starting.run(start)}
            >
              Start the crawl
            </button>
            <span className="faint wraps">It follows the list to its last page.</span>
          </div>
        </Card>
      </div>
      <div className="picker">
        <Card title="The first rows" flush>
          <PreviewRows {...{ columns, rows }} />
        </Card>
      </div>
    </>
  );
}
