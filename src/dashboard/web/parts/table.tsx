import type { MouseEvent, ReactNode } from 'react';
import { Link } from 'react-router';
import { number } from '../format.js';
import { useViewState } from '../view-state.js';

interface TableProps {
  readonly label: string;
  /** A name that begins with # heads a column of figures. */
  readonly columns: readonly string[];
  /** On a narrow screen each row becomes a block, where it would otherwise scroll sideways. */
  readonly stacks?: boolean;
  readonly children: ReactNode;
}

export function Table({ label, columns, stacks, children }: TableProps): ReactNode {
  return (
    <div className="scrolls">
      <table aria-label={label} className={stacks ? 'stacks' : undefined}>
        <thead>
          <tr>
            {columns.map((name) => (
              <th key={name} scope="col" className={name.startsWith('#') ? 'figure' : undefined}>
                {name.replace('#', '')}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>{children}</tbody>
      </table>
    </div>
  );
}

export const useOffset = (): number => Math.max(0, Math.trunc(Number(useViewState().query.offset)) || 0);

/** The offset of the last page of rows. */
export const lastOffset = (total: number, size: number): number => Math.max(0, Math.ceil(total / size) - 1) * size;

/** The rows are what stands before the pager in its parent. */
const showFirstRow = ({ currentTarget }: MouseEvent): void =>
  currentTarget.closest('nav')?.parentElement?.scrollIntoView();

interface PagerProps {
  readonly total: number;
  readonly size: number;
  /** Of the rows on show, if it is not the one in the address. */
  readonly shownOffset?: number;
  /** There are more than `total`, which cannot be reached. */
  readonly isCapped?: boolean;
}

export function Pager({ total, size, shownOffset, isCapped }: PagerProps): ReactNode {
  const { linkTo } = useViewState();
  const askedOffset = useOffset();
  const offset = shownOffset ?? askedOffset;
  const last = lastOffset(total, size);
  const steps = { First: 0, Previous: offset - size, Next: offset + size, Last: last };
  const step = ([name, wanted]: [string, number]): ReactNode => {
    const to = Math.max(0, Math.min(wanted, last));
    return (
      <Link
        key={name}
        className="button"
        aria-disabled={to === offset}
        to={linkTo({ offset: to || undefined })}
        onClick={to === offset ? undefined : showFirstRow}
      >
        {name}
      </Link>
    );
  };
  const shown = offset < total ? `${number(offset + 1)}–${number(Math.min(total, offset + size))}` : 'None';
  return (
    <nav className="pager" aria-label="Rows">
      <span className="faint" role="status">
        {shown} of {isCapped && 'the best '}
        {number(total)}
      </span>
      {(total > size || offset > 0) && Object.entries(steps).map(step)}
    </nav>
  );
}
