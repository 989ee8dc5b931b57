/** The inputs that narrow the table of pages. Each keeps its value in the address. */
import { type ReactNode, useEffect, useRef } from 'react';
import { useLocation, useNavigationType } from 'react-router';
import type { Sort } from '../../../store/listing.js';
import type { Query } from '../api.js';
import { label, number } from '../format.js';
import { useViewState } from '../view-state.js';
import { useCrawl } from './context.js';

const TYPING_PAUSE_MS = 250;

/** Chosen like states. `saved` differs from `done` in a recrawl, when saved pages wait to be checked. */
export const SAVED = 'saved';
export const CUT_SHORT = 'cut-short';

/** The API's filter for what was chosen as the state. */
export function stateFilter(state?: string): Query {
  if (state === SAVED) return { isSaved: true };
  return state === CUT_SHORT ? { isCutShort: true } : { state };
}

const SORTS: Readonly<Record<Exclude<Sort, 'visit'>, string>> = {
  latest: 'Latest first',
  relevance: 'Most relevant first',
  score: 'Best score first',
  depth: 'Shallowest first',
  url: 'By URL',
};

/** Waits for a pause in the typing, and for an input method to finish its word. */
export function TextFilter({ name, label }: { name: string; label: string }): ReactNode {
  const { query, change } = useViewState();
  const input = useRef<HTMLInputElement>(null);
  const timer = useRef<number>(undefined);
  const value = query[name] ?? '';
  const { key: historyEntry } = useLocation();
  const isFromFilter = useNavigationType() === 'REPLACE';
  // A filter's own change must not undo what has been typed since. After any other, such as Back, the address wins.
  useEffect(() => {
    if (!input.current || (isFromFilter && timer.current !== undefined)) return;
    clearTimeout(timer.current);
    input.current.value = value;
  }, [value, historyEntry, isFromFilter]);
  useEffect(() => () => clearTimeout(timer.current), []);
  const typed = (isComposing: boolean): void => {
    clearTimeout(timer.current);
    if (!isComposing)
      timer.current = window.setTimeout(() => change({ [name]: input.current?.value.trim() }), TYPING_PAUSE_MS);
  };
  return (
    <input
      ref={input}
      type="search"
      name={name}
      aria-label={label}
      placeholder={label}
      onChange={({ nativeEvent }) => typed((nativeEvent as InputEvent).isComposing)}
      onCompositionEnd={() => typed(false)}
    />
  );
}

interface ChoiceProps {
  readonly name: string;
  readonly label: string;
  /** What it shows while nothing is chosen. */
  readonly unset: string;
  readonly choices: readonly (readonly [value: string, name: string])[];
}

function Choice({ name, label, unset, choices }: ChoiceProps): ReactNode {
  const { query, change } = useViewState();
  return (
    <select aria-label={label} value={query[name] ?? ''} onChange={({ target }) => change({ [name]: target.value })}>
      <option value="">{unset}</option>
      {choices.map(([value, text]) => (
        <option key={value} value={value}>
          {text}
        </option>
      ))}
    </select>
  );
}

export function SortChoice(): ReactNode {
  if (useViewState().query.q) return <span className="faint">Best match first</span>;
  return <Choice name="sort" label="Order" unset="In order of visit" choices={Object.entries(SORTS)} />;
}

export function Filters(): ReactNode {
  const { states, saved, omissions, reasons, harvestRate } = useCrawl();
  const chosen = useViewState().query.state;
  const cutShort = omissions.find(({ kind }) => kind === 'cut-short')?.count ?? 0;
  const counts = {
    ...states,
    ...((chosen === SAVED || saved !== states.done) && { [SAVED]: saved }),
    ...((chosen === CUT_SHORT || cutShort > 0) && { [CUT_SHORT]: cutShort }),
  };
  const stateChoices = Object.entries(counts).map(
    ([state, count]) => [state, `${label(state)} (${number(count)})`] as const,
  );
  const reasonChoices = [...new Set(reasons.map(({ reason }) => reason))].map((reason) => [reason, reason] as const);
  const shares = ['0.15', '0.3', '0.5', '0.7'].map((least) => [least, `Relevance from ${least}`] as const);
  return (
    <search className="filters">
      <TextFilter name="q" label="Search the text of the pages" />
      <TextFilter name="urlContains" label="URL contains" />
      <Choice name="state" label="State" unset="Any state" choices={stateChoices} />
      <Choice name="reason" label="Reason" unset="Any reason" choices={reasonChoices} />
      {harvestRate !== undefined && (
        <Choice name="minRelevance" label="Relevance" unset="Any relevance" choices={shares} />
      )}
      <SortChoice />
    </search>
  );
}
