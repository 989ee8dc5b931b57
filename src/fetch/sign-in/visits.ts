/** How a sign-in travels between the crawl and whatever renders. All of it is plain data, and none of it is stored. */
import type { Account } from '../../config/credentials.js';
import type { FailureCapture, RedirectCapture, Visit } from '../../model.js';
import type { Session } from '../../net/identity.js';

export interface SignInSession {
  readonly id: string;
  readonly state: Session;
  /** The `sessionStorage` of the page at which the sign-in ended, which `state` leaves out. */
  readonly tabStorage: { readonly origin: string; readonly entries: readonly [string, string][] };
}

export interface SessionVisit extends Visit {
  /** Given if the form at its address is to be filled in. */
  readonly account?: Account;
  /** What the latest sign-in gave. A renderer that has not seen its `id` takes it over. */
  readonly session?: SignInSession;
}

export interface SignInPage {
  /** The addresses that led to the form, without their parameters. */
  readonly places: readonly string[];
  readonly mainText: string;
}

/** `to` is where the sign-in ended. */
export interface SignedIn extends RedirectCapture {
  readonly session: SignInSession;
  /** Absent if the address showed no form, as it may to someone who is signed in. */
  readonly form?: SignInPage;
}

export interface SignInFailure extends FailureCapture {
  /** The credentials are known not to have been sent, so another try cannot lock the account. */
  readonly mayRetry?: boolean;
}
