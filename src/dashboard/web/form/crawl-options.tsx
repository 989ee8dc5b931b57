/** The options of a crawl that has begun, and the form that resumes it with others. */
import { type ReactNode, useState } from 'react';
import { Link, useNavigate } from 'react-router';
import { crawlPath, post, useAction, withQuery } from '../api.js';
import { useCrawl, useCrawlData } from '../crawl/context.js';
import { isUnderWay } from '../crawl/phase.js';
import { Card, Loaded } from '../parts/notes.js';
import { Command } from '../parts/text.js';
import { type Editing, Fields, Form, useOptions } from './fields.js';
import { bodyOf, commandOf, type Values, valuesOf } from './values.js';

function ResumeForm({ current }: { current: Values }): ReactNode {
  const { id, phase } = useCrawl();
  const navigate = useNavigate();
  const action = useAction();
  const options = useOptions().flatMap((option) =>
    option.resumable ? { ...option, shown: current[option.key] ?? option.shown } : [],
  );
  // A crawl that has spent its budget would end again at once.
  const [values, setValues] = useState<Values>(
    phase === 'max-pages' ? { maxPages: String(2 * Number(current.maxPages)) } : {},
  );
  const editing: Editing = {
    values,
    errors: action.error?.fields ?? {},
    set: (key, value) => setValues({ ...values, [key]: value }),
  };
  async function submit(): Promise<void> {
    await post(crawlPath(id, 'resume'), bodyOf(options, values));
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
  const options = useOptions();
  const answer = useCrawlData<{ options: Record<string, unknown> }>('options', {}, Number.POSITIVE_INFINITY);
  const again = <Link to={withQuery('/new', { from: crawl.id })}>Start another like it</Link>;
  return (
    <Loaded answer={answer}>
      {(stored) => (
        <>
          <Card title="This crawl as a command" aside={again}>
            <Command text={commandOf(options, valuesOf(options, stored.options))} />
            <p className="faint">Credentials, and options that name a file, are left out.</p>
          </Card>
          <Card title="Resume with other options" aside="An empty field keeps its value">
            {isUnderWay(crawl) ? (
              <p className="faint">Pause the crawl to change its budgets or its pace.</p>
            ) : (
              <ResumeForm current={valuesOf(options, stored.options)} />
            )}
          </Card>
        </>
      )}
    </Loaded>
  );
}
