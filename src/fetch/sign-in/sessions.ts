/** A renderer's side of `--sign-in`: it signs in when asked to, and takes over a session that another has begun. */
import type { Account } from '../../config/credentials.js';
import { CrawlError, causeOf } from '../../errors.js';
import type { Capture } from '../../model.js';
import type { Cookies } from '../../net/cookies.js';
import type { Fetch } from '../visit-runner.js';
import type { SessionVisit, SignedIn, SignInSession } from './visits.js';

export interface SessionKeeper {
  signIn(account: Account): Promise<Capture | SignedIn>;
  /** Gives the session to the browser, if there is one. */
  adopt?(session: SignInSession, url: string): Promise<void>;
}

export function withSessions(fetch: Fetch, cookies: Cookies, keeper: SessionKeeper): Fetch {
  let current: { readonly id: string; readonly adopted: unknown } | undefined;
  return async (visit: SessionVisit, started) => {
    const { session, account } = visit;
    if (session && session.id !== current?.id) {
      cookies.reset(session.state.cookies);
      current = { id: session.id, adopted: keeper.adopt?.(session, visit.url) };
    }
    try {
      await current?.adopted;
    } catch (error) {
      if (error instanceof CrawlError) throw error;
      current = undefined;
      const message = `the browser did not take the session: ${causeOf(error)}`;
      return { kind: 'failure', fetchedBy: 'browser', reason: 'crash', message, blameless: true };
    }
    return account ? keeper.signIn(account) : fetch(visit, started);
  };
}
