/** The form that starts a crawl. `?from=` names a crawl whose options it begins with. */
import { type KeyboardEvent, type ReactNode, useState } from 'react';
import { useNavigate } from 'react-router';
import type { CrawlSummary } from '../../../workspace/workspace.js';
import { crawlPath, post, useAction, useApi } from '../api.js';
import { Card, Loaded } from '../parts/notes.js';
import { Command } from '../parts/text.js';
import { useViewState } from '../view-state.js';
import { type Editing, Field, Fields, Form, useOptions } from './fields.js';
import { bodyOf, commandOf, labelOf, seedsOf, type Values, valuesOf } from './values.js';

const SEEDS = {
  key: 'seeds',
  flag: '<url>',
  group: '',
  help: 'where the crawl starts. For several, paste them or press Shift+Enter',
  shown: 'https://example.com',
  repeatable: true,
};
const FIRST_KEYS: readonly string[] = ['topic', 'maxPages', 'timeLimit'];

/** The field looks like a single line, so Enter does what it does in one. */
function submitAtEnter(event: KeyboardEvent<HTMLTextAreaElement>): void {
  if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
  event.preventDefault();
  event.currentTarget.form?.requestSubmit();
}

function CrawlForm({ initial }: { initial: Values }): ReactNode {
  const options = useOptions();
  const navigate = useNavigate();
  const action = useAction();
  const [values, setValues] = useState(initial);
  const editing: Editing = {
    values,
    errors: action.error?.fields ?? {},
    set: (key, value) => setValues({ ...values, [key]: value }),
  };
  const first = FIRST_KEYS.flatMap((key) => options.filter((option) => option.key === key));
  const rest = options.filter((option) => !first.includes(option));
  async function submit(): Promise<void> {
    const { id } = await post<CrawlSummary>('/crawls', { seeds: seedsOf(values), ...bodyOf(options, values) });
    await navigate(crawlPath(id));
  }
  return (
    <Form {...{ action, submit }} keys={['seeds', ...options.map(({ key }) => key)]}>
      <section className="card stack">
        <Field option={SEEDS} label="URL" onKeyDown={submitAtEnter} editing={editing} />
        <Fields options={first} editing={editing} />
        <div>
          <button type="submit" className="button primary" aria-busy={action.isBusy}>
            Start the crawl
          </button>
        </div>
      </section>
      <section className="card flush" aria-label="More options">
        {[...new Set(rest.map(({ group }) => group))].map((group) => {
          const members = rest.filter((option) => option.group === group);
          const set = members.filter(({ key }) => values[key]).length;
          return (
            <details key={group} className="fold">
              <summary>
                <b>{group}</b>
                <span className="faint clipped">{members.map(labelOf).join(', ')}</span>
                {set > 0 && <span className="badge processing">{set} set</span>}
              </summary>
              <Fields options={members} editing={editing} />
            </details>
          );
        })}
      </section>
      <Card title="The same crawl as a command">
        <Command text={commandOf([...first, ...rest], values)} />
      </Card>
    </Form>
  );
}

export function NewCrawl(): ReactNode {
  const { from } = useViewState().query;
  const options = useOptions();
  const answer = useApi<{ options: Record<string, unknown> }>(from && crawlPath(from, 'options'));
  return (
    <div className="stack form-page">
      <title>New crawl · Dowser</title>
      <h1>New crawl</h1>
      {from ? (
        <Loaded answer={answer}>{(stored) => <CrawlForm initial={valuesOf(options, stored.options)} />}</Loaded>
      ) : (
        <CrawlForm initial={{}} />
      )}
    </div>
  );
}
