/** The options of a crawl that has begun, and the form that resumes it with others. */
import { type ReactNode, useState } from 'react';
import { Link, useNavigate } from 'react-router';
import type { CrawlSettings } from '../../../workspace/remote-options.js';
import { crawlPath, post, useAction, withQuery } from '../api.js';
import { useCrawl, useCrawlData } from '../crawl/context.js';
import { RESUME_FORM } from '../crawl/controls.js';
import { isUnderWay } from '../crawl/phase.js';
import { Card, Loaded } from '../parts/notes.js';
import { CrawlCommand } from './crawl-command.js';
import { Fields, Form, useEditing, useFormSchema } from './fields.js';
import { LeftOut } from './not-copied.js';
import { SIGN_IN_KEYS, SignIn } from './sign-in.js';
import { changesOf, type Values, valuesOf } from './values.js';

function ResumeForm({ current }: { current: Values }): ReactNode {
  const { id, phase, visited } = useCrawl();
  const navigate = useNavigate();
  const action = useAction();
  const options = useFormSchema().options.filter(({ resumable }) => resumable);
  const hasSignIn = Boolean(current.signIn);
  const [typed, setTyped] = useState<Values>({});
  // A crawl that has spent its budget would end again at once.
  const suggested = phase === 'max-pages' ? { maxPages: String(2 * visited) } : {};
  const values: Values = { ...current, ...suggested, ...typed };
  const editing = useEditing(values, (key, value) => setTyped({ ...typed, [key]: value }), action);
  async function submit(): Promise<void> {
    const { signIn, credentials } = values;
    if (SIGN_IN_KEYS.some((key) => key in typed)) await post(crawlPath(id, 'sign-in'), { signIn, credentials });
    await post(crawlPath(id, 'resume'), changesOf(options, current, values));
    await navigate(crawlPath(id));
  }
  return (
    <Form id={RESUME_FORM} {...{ action, editing, submit }} keys={[...SIGN_IN_KEYS, ...options.map(({ key }) => key)]}>
      {hasSignIn && (
        <SignIn editing={editing} isOpen={phase === 'error'}>
          Correct the sign-in
        </SignIn>
      )}
      <Fields {...{ options, editing }} />
      <div>
        <button type="submit" className="button primary" aria-busy={action.isBusy}>
          Resume with these
        </button>
      </div>
    </Form>
  );
}

export function CrawlOptions(): ReactNode {
  const crawl = useCrawl();
  const { options } = useFormSchema();
  const answer = useCrawlData<CrawlSettings>('options', {}, Number.POSITIVE_INFINITY);
  const again = <Link to={withQuery('/new', { from: crawl.id })}>Start another like it</Link>;
  return (
    <Loaded answer={answer}>
      {(settings) => (
        <>
          <Card title="Resume with other options" aside="Empty a field to lift its limit, or to restore its default">
            {isUnderWay(crawl) ? (
              <p className="faint">Pause the crawl to change its budgets or its pace.</p>
            ) : (
              <ResumeForm current={valuesOf(options, settings.options)} />
            )}
          </Card>
          <Card title="This crawl as a command" aside={again}>
            <CrawlCommand options={options} values={valuesOf(options, settings.options)} />
            {settings.credentials.length > 0 && <p className="faint">Its credentials are left out.</p>}
            <LeftOut names={settings.leftOut} />
          </Card>
        </>
      )}
    </Loaded>
  );
}
