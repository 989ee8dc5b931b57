/** The account for `--sign-in`. */
import { UsageError } from '../errors.js';
import { isCredentials } from './groups/identity.js';
import type { Options } from './options.js';

export interface Account {
  /** Of the form. */
  readonly url: string;
  /** Empty for a form that asks for a password alone. */
  readonly user: string;
  readonly password: string;
}

/** Nothing without `signIn`. The password may hold colons. */
export function accountOf({ signIn, credentials }: Pick<Options, 'signIn' | 'credentials'>): Account | undefined {
  if (credentials && !signIn) {
    const problem = '--credentials needs --sign-in, the address of the form; basic authentication takes --auth';
    throw new UsageError(problem, { signIn: problem });
  }
  if (!signIn) return undefined;
  const given = credentials ?? process.env.DOWSER_CREDENTIALS;
  if (!isCredentials(given)) {
    const problem = '--sign-in needs USER:PASSWORD, as --credentials or in DOWSER_CREDENTIALS';
    throw new UsageError(problem, { credentials: problem });
  }
  const colon = given.indexOf(':');
  return { url: signIn, user: given.slice(0, colon), password: given.slice(colon + 1) };
}
