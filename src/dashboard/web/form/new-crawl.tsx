/** The form that starts a crawl. `?from=` names a crawl whose options it begins with. */
import type { KeyboardEvent, ReactNode } from 'react';
import { useNavigate } from 'react-router';
import type { CrawlSettings } from '../../../workspace/remote-options.js';
import type { CrawlSummary } from '../../../workspace/workspace.js';
import { crawlPath, post, useAction, useApi } from '../api.js';
import { Card, Loaded } from '../parts/notes.js';
import { useViewState } from '../view-state.js';
import { CrawlCommand } from './crawl-command.js';
import { useDraft } from './draft.js';
import { type Editing, Field, Fields, Form, useFormSchema } from './fields.js';
import { Credentials, LeftOut } from './not-copied.js';
import { bodyOf, labelOf, seedsOf, valuesOf } from './values.js';

const SEEDS = {
  key: 'seeds',
  flag: '<url>',
  group: '',
  help: 'where the crawl starts. Put a space, a comma or Shift+Enter between several',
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

function CrawlForm({ from = '', original }: { from?: string; original?: CrawlSettings }): ReactNode {
  const { options } = useFormSchema();
  const navigate = useNavigate();
  const action = useAction();
  const { values, set, discard } = useDraft(`new ${from}`, options, valuesOf(options, original?.options ?? {}));
  const editing: Editing = { values, set, errors: action.error?.fields ?? {} };
  const credentials = options.filter(({ key }) => original?.credentials.includes(key));
  const first = FIRST_KEYS.flatMap((key) => options.filter((option) => option.key === key));
  const rest = options.filter((option) => !first.includes(option) && !credentials.includes(option));
  async function submit(): Promise<void> {
    const { id } = await post<CrawlSummary>('/crawls', { seeds: seedsOf(values), ...bodyOf(options, values) });
    discard();
    await navigate(crawlPath(id));
  }
  return (
    <Form {...{ action, submit }} keys={['seeds', ...options.map(({ key }) => key)]}>
      <section className="card stack">
        <Field option={SEEDS} label="URL" onKeyDown={submitAtEnter} editing={editing} />
        <Fields options={first} editing={editing} />
        <Credentials options={credentials} editing={editing} />
        <LeftOut names={original?.leftOut ?? []} />
        <div>
          <button type="submit" className="button primary" aria-busy={action.isBusy}>
            Start the crawl
          </button>
        </div>
      </section>
      <section className="card flush" aria-label="More options">
        {[...new Set(rest.map(({ group }) => group))].map((group) => {
          const members = rest.filter((option) => option.group === group);
          const given = members.filter(({ key }) => values[key]).length;
          return (
            <details key={group} className="fold">
              <summary>
                <b>{group}</b>
                <span className="faint clipped">{members.map(labelOf).join(', ')}</span>
                {given > 0 && <span className="badge processing">{given} set</span>}
              </summary>
              <Fields options={members} editing={editing} />
            </details>
          );
        })}
      </section>
      <Card title="The same crawl as a command">
        <CrawlCommand options={[...first, ...credentials, ...rest]} values={values} />
      </Card>
    </Form>
  );
}

export function NewCrawl(): ReactNode {
  const { from } = useViewState().query;
  const answer = useApi<CrawlSettings>(from && crawlPath(from, 'options'));
  return (
    <div className="stack form-page">
      <title>New crawl · Dowser</title>
      <h1>New crawl</h1>
      {from ? (
        <Loaded answer={answer}>
          {(original) => <CrawlForm key={JSON.stringify(original)} {...{ from, original }} />}
        </Loaded>
      ) : (
        <CrawlForm />
      )}
    </div>
  );
}
