import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { number } from '../format.js';
import { useViewState } from '../view-state.js';

interface TableProps {
  readonly label: string;
  /** A name that begins with # heads a column of figures. */
  readonly columns: readonly string[];
  readonly children: ReactNode;
}

export function Table({ label, columns, children }: TableProps): ReactNode {
  return (
    <div className="scrolls">
      <table aria-label={label}>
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

/** `isCapped` says that there are more than `total`, which cannot be reached. */
export function Pager({ total, size, isCapped }: { total: number; size: number; isCapped?: boolean }): ReactNode {
  const { linkTo } = useViewState();
  const offset = useOffset();
  const last = Math.max(0, Math.ceil(total / size) - 1) * size;
  const steps = { First: 0, Previous: offset - size, Next: offset + size, Last: last };
  const step = ([name, wanted]: [string, number]): ReactNode => {
    const to = Math.max(0, Math.min(wanted, last));
    return (
      <Link key={name} className="button" aria-disabled={to === offset} to={linkTo({ offset: to || undefined })}>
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
