/** What a view shows in place of its data: that it is loading, that there is none, or what went wrong. */
import type { ReactNode } from 'react';
import type { Answer } from '../api.js';
import { sentence } from '../format.js';
import { reworded } from '../labels.js';

export function Empty({ title, children }: { title: string; children?: ReactNode }): ReactNode {
  return (
    <section className="empty">
      <h2>{title}</h2>
      {children}
    </section>
  );
}

export function Problem({ error }: { error?: { readonly message: string } }): ReactNode {
  return (
    error && (
      <p role="alert" className="note bad">
        {sentence(reworded(error.message))}
      </p>
    )
  );
}

/** While the dashboard is out of reach, the latest data stays on show. The view around it says so, once. */
export function Loaded<T>({ answer, children }: { answer: Answer<T>; children(data: T): ReactNode }): ReactNode {
  const { data, error } = answer;
  if (error?.status) return <Problem error={error} />;
  return (
    <>
      <div className="offline">
        <Problem error={error} />
      </div>
      {data === undefined ? !error && <p className="loading">Loading…</p> : children(data)}
    </>
  );
}

interface CardProps {
  readonly title: ReactNode;
  readonly aside?: ReactNode;
  /** Its content reaches its edges, as a table's does. */
  readonly flush?: boolean;
  readonly children: ReactNode;
}

export function Card({ title, aside, flush, children }: CardProps): ReactNode {
  return (
    <section className={flush ? 'card flush' : 'card'}>
      <header>
        <h2>{title}</h2>
        {aside && <div className="faint">{aside}</div>}
      </header>
      {children}
    </section>
  );
}

/** Leaves out the facts that have no value. */
export function Facts({ facts }: { facts: Readonly<Record<string, ReactNode>> }): ReactNode {
  return (
    <dl className="facts">
      {Object.entries(facts).map(
        ([name, value]) =>
          (value || value === 0) && (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}
