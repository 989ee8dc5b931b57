/** The options of a crawl that has begun, and the form that resumes it with others. */
import { type ReactNode, useState } from 'react';
import { Link, useNavigate } from 'react-router';
import type { CrawlSettings } from '../../../workspace/remote-options.js';
import { crawlPath, post, useAction, withQuery } from '../api.js';
import { useCrawl, useCrawlData } from '../crawl/context.js';
import { isUnderWay } from '../crawl/phase.js';
import { Card, Loaded } from '../parts/notes.js';
import { CrawlCommand } from './crawl-command.js';
import { type Editing, Fields, Form, useFormSchema } from './fields.js';
import { LeftOut } from './not-copied.js';
import { changesOf, type Values, valuesOf } from './values.js';

function ResumeForm({ current }: { current: Values }): ReactNode {
  const { id, phase, visited } = useCrawl();
  const navigate = useNavigate();
  const action = useAction();
  const options = useFormSchema().options.filter(({ resumable }) => resumable);
  const [typed, setTyped] = useState<Values>({});
  // A crawl that has spent its budget would end again at once.
  const suggested = phase === 'max-pages' ? { maxPages: String(2 * visited) } : {};
  const values = { ...current, ...suggested, ...typed };
  const editing: Editing = {
    values,
    errors: action.error?.fields ?? {},
    set: (key, value) => setTyped({ ...typed, [key]: value }),
  };
  async function submit(): Promise<void> {
    await post(crawlPath(id, 'resume'), changesOf(options, current, values));
    await navigate(crawlPath(id));
  }
  return (
    <Form {...{ action, submit }} keys={options.map(({ key }) => key)}>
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
