/** The form that starts a crawl. `?from=` names a crawl whose options it begins with. */

import type { KeyboardEvent, ReactNode } from 'react';
import { useLocation, useNavigate } from 'react-router';
import type { Purpose } from '../../../workspace/folders.js';
import type { CrawlSettings, RemoteOption } from '../../../workspace/remote-options.js';
import type { CrawlSummary } from '../../../workspace/workspace.js';
import { crawlPath, post, useAction, useApi } from '../api.js';
import { Card, Loaded } from '../parts/notes.js';
import { useTableDraft } from '../table/draft.js';
import { TablePicker } from '../table/picker.js';
import { useViewState } from '../view-state.js';
import { CrawlCommand } from './crawl-command.js';
import { useDraft } from './draft.js';
import { type Editing, Field, Fields, Form, useEditing, useFormSchema } from './fields.js';
import { JobChoice } from './job-choice.js';
import { JOBS } from './jobs.js';
import { Credentials, LeftOut } from './not-copied.js';
import { RepeatChoice, setRepeat } from './repeat-choice.js';
import { SIGN_IN_KEYS, SignIn } from './sign-in.js';
import { bodyOf, labelOf, seedsOf, valuesOf } from './values.js';

const SEEDS = {
  key: 'seeds',
  flag: '<url>',
  group: '',
  help: 'where the crawl starts. Put a space, a comma or Shift+Enter between several',
  shown: 'https://example.com',
  repeatable: true,
};
/** The field looks like a single line, so Enter does what it does in one. */
function submitAtEnter(event: KeyboardEvent<HTMLTextAreaElement>): void {
  if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
  event.preventDefault();
  event.currentTarget.form?.requestSubmit();
}

function AllOptions({ options, editing }: { options: readonly RemoteOption[]; editing: Editing }): ReactNode {
  return (
    <Card title="All options" flush>
      {[...new Set(options.map(({ group }) => group))].map((group) => {
        const members = options.filter((option) => option.group === group);
        const given = members.filter(({ key }) => editing.values[key]).length;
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
    </Card>
  );
}

function CrawlForm({ original }: { original?: CrawlSettings }): ReactNode {
  const { options } = useFormSchema();
  const navigate = useNavigate();
  const action = useAction();
  // The draft of a copy belongs to its entry in the history, so the next copy begins with the crawl's own options.
  const { key: entry } = useLocation();
  const draft = useDraft(original ? `copy ${entry}` : 'new', options, valuesOf(options, original?.options ?? {}));
  const purpose = (draft.values.job ?? (draft.values.topic ? 'topic' : 'site')) as Purpose;
  const { fields, presets } = JOBS[purpose];
  const typed = { ...presets, ...draft.values };
  const editing = useEditing(typed, draft.set, action);
  const table = useTableDraft({ seeds: seedsOf(typed), ...bodyOf(options, typed) });
  const isTable = purpose === 'table';
  const values = isTable ? { ...typed, ...table.values } : typed;
  const first = Object.keys(fields).flatMap((key) => options.filter((option) => option.key === key));
  const others = options.filter((option) => !first.includes(option) && !SIGN_IN_KEYS.includes(option.key));
  const credentials = others.filter(({ key }) => original?.credentials.includes(key));

  async function start(): Promise<void> {
    const { id } = await post<CrawlSummary>('/crawls', { seeds: seedsOf(values), ...bodyOf(options, values) });
    draft.discard();
    if (purpose === 'watch') await setRepeat(id, values.repeat ?? '');
    await navigate(crawlPath(id, isTable ? 'items' : ''));
  }

  return (
    <Form
      {...{ action, editing }}
      submit={isTable ? table.load : start}
      keys={['seeds', ...options.map(({ key }) => key)]}
    >
      <JobChoice chosen={purpose} choose={(job) => draft.set('job', job)} />
      <section className="card stack">
        <Field
          option={isTable ? { ...SEEDS, help: 'the first page of the list' } : SEEDS}
          label="URL"
          onKeyDown={submitAtEnter}
          editing={editing}
        />
        <div className="fields">
          {first.map((option) => (
            <Field key={option.key} {...{ option, editing }} example={fields[option.key]} />
          ))}
          {purpose === 'watch' && (
            <RepeatChoice everyMs={values.repeat ?? ''} choose={(ms) => draft.set('repeat', ms)} />
          )}
        </div>
        <SignIn editing={editing} isOpen={Boolean(original?.options.signIn)}>
          The site needs a sign-in
        </SignIn>
        <Credentials options={credentials} editing={editing} />
        <LeftOut names={original?.leftOut ?? []} />
        <div className="row">
          <button
            type="submit"
            className={isTable && table.preview ? 'button' : 'button primary'}
            aria-busy={action.isBusy}
          >
            {isTable ? 'Load the page' : 'Start the crawl'}
          </button>
          {isTable && action.isBusy && (
            <span className="faint" role="status">
              Loading, scrolling and looking for lists…
            </span>
          )}
        </div>
      </section>
      {isTable && table.preview && <TablePicker key={table.preview.id} {...{ table, start }} />}
      <AllOptions options={others.filter((option) => !credentials.includes(option))} editing={editing} />
      <Card title="The same crawl as a command">
        <CrawlCommand options={options} values={values} />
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
          {(original) => <CrawlForm key={JSON.stringify(original)} original={original} />}
        </Loaded>
      ) : (
        <CrawlForm />
      )}
    </div>
  );
}
