/** What a new crawl cannot take over from the one that it copies. */
import { type ReactNode, useState } from 'react';
import type { RemoteOption } from '../../../workspace/remote-options.js';
import { type Editing, Field } from './fields.js';

/** The server never sends credentials back, so the form asks for them. */
export function Credentials({ options, editing }: { options: readonly RemoteOption[]; editing: Editing }): ReactNode {
  const [isRequired, setIsRequired] = useState(true);
  if (!options.length) return null;
  return (
    <fieldset className="note stack" aria-label="Credentials">
      <p>The original crawl was given credentials, which are never shown. Give them again.</p>
      <div className="fields">
        {options.map((option) => (
          <Field key={option.key} {...{ option, editing, isRequired }} />
        ))}
      </div>
      <label className="row">
        <input type="checkbox" checked={!isRequired} onChange={({ target }) => setIsRequired(!target.checked)} />
        Allow these to stay empty
      </label>
    </fieldset>
  );
}

export function LeftOut({ names }: { names: readonly string[] }): ReactNode {
  if (!names.length) return null;
  return (
    <p className="note">Left out, since only the command line or a config file can give it: {names.join(', ')}.</p>
  );
}
