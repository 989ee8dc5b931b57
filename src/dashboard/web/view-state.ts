/** What a view shows is kept in its address, so that it can be linked to and gone back to. */
import { useSearchParams } from 'react-router';
import { type Query, withQuery } from './api.js';

export interface ViewState {
  readonly query: Readonly<Record<string, string | undefined>>;
  /** The address of this view with some values changed. It is back at its first row, unless they say otherwise. */
  linkTo(changes: Query): string;
  /** Goes there without adding to the history. */
  change(changes: Query): void;
}

export function useViewState(): ViewState {
  const [params, setParams] = useSearchParams();
  const changed = (from: URLSearchParams, changes: Query): string =>
    withQuery('', { ...Object.fromEntries(from), offset: undefined, ...changes }) || '?';
  return {
    query: Object.fromEntries(params),
    linkTo: (changes) => changed(params, changes),
    // The address is read anew, since a change may be made from a timer.
    change: (changes) => setParams(changed(new URLSearchParams(location.search), changes), { replace: true }),
  };
}
