/** The address of a sign-in form, a user and a hidden password. The last two are the one option `credentials`. */
import type { ReactNode } from 'react';
import type { RemoteOption } from '../../../workspace/remote-options.js';
import type { Editing } from './fields.js';
import { Field, useFormSchema } from './fields.js';

export const SIGN_IN_KEYS: readonly string[] = ['signIn', 'credentials'];

interface SignInProps {
  readonly editing: Editing;
  readonly isOpen?: boolean;
  readonly children: string;
}

export function SignIn({ editing, isOpen, children }: SignInProps): ReactNode {
  const { values, errors, set } = editing;
  const address = useFormSchema().options.find(({ key }) => key === 'signIn') as RemoteOption;
  const [, user = '', password = ''] = /^([^:]*):(.*)$/s.exec(values.credentials ?? '') ?? [];
  const isWrong = 'credentials' in errors;
  return (
    <details className="sign-in-fields" open={isOpen}>
      <summary>{children}</summary>
      <div className="fields">
        <Field
          option={{ ...address, help: 'the address of the form' }}
          example="such as https://example.com/login"
          editing={editing}
        />
        <label className="field">
          <span>User</span>
          <input
            value={user}
            autoComplete="off"
            spellCheck={false}
            onChange={({ target }) => set('credentials', `${target.value.replaceAll(':', '')}:${password}`)}
          />
        </label>
        <div className="field">
          <label htmlFor="password">Password</label>
          <input
            id="password"
            type="password"
            autoComplete="new-password"
            aria-invalid={isWrong}
            aria-describedby="password-help"
            value={password}
            onChange={({ target }) => set('credentials', `${user}:${target.value}`)}
          />
          <small id="password-help" className={isWrong ? 'wrong' : 'faint'}>
            {isWrong ? 'Give the user and the password' : "It is kept on this machine, outside the crawl's folder"}
          </small>
        </div>
      </div>
    </details>
  );
}
