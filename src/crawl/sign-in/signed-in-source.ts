/**
 * A `VisitSource` whose visits are made signed in. It signs in before the first, and again when one meets the form,
 * which is then repeated. Both happen with no other visit in flight, and every later visit carries the session.
 */
import type { Account } from '../../config/credentials.js';
import { CrawlError } from '../../errors.js';
import type { SessionVisit, SignedIn, SignInFailure, SignInPage } from '../../fetch/sign-in/visits.js';
import type { Capture, Notice, PageCapture, Visit, VisitSource } from '../../model.js';
import { metSignIn } from './session-end.js';

export interface SignInParts {
  readonly account: Account;
  readonly retries: number;
  /** The crawl began with a session, for which the address may show no form. */
  readonly hasSession: boolean;
  /** Resolves when the host of an address may be asked again. */
  turn(url: string): Promise<void>;
  signedIn(result: SignedIn): void;
  notice(notice: Notice): void;
  failed(error: unknown): void;
}

interface Held {
  readonly visit: SessionVisit;
  readonly capture: Capture;
}

/** After this many sign-ins in a row that opened no page, another needs evidence that the session has ended. */
const MOST_IN_VAIN = 2;
/** Below those of the scheduler's probes. */
const OWN_IDS = -(2 ** 40);

const isServed = (capture: Capture): boolean =>
  capture.kind === 'unchanged' || ((capture.kind === 'page' || capture.kind === 'file') && capture.status < 300);

export class SignedInSource implements VisitSource {
  readonly #listeners: (() => void)[] = [];
  readonly #inFlight = new Set<number>();
  readonly #held: Held[] = [];
  /** The one visit that is made while the source's own wait. */
  #alone?: { readonly visit: SessionVisit; isTaken: boolean; resolve(capture: Capture): void };
  #phase: 'new' | 'signing-in' | 'crawling' = 'new';
  #lastId = OWN_IDS;
  #session?: SessionVisit['session'];
  #form: SignInPage = { places: [], mainText: '' };
  #landing = '';
  /** A page that needs the session, as far as is known. */
  #memberPage = '';
  #inVain = 0;
  /** The session has given a page. One that has not may stem from a wrong password, which is not tried again. */
  #hasServed = false;

  constructor(
    private readonly source: VisitSource,
    private readonly parts: SignInParts,
  ) {}

  take(): Visit | undefined {
    if (this.#phase === 'new' && !this.source.done()) this.#runAlone(() => this.#begin());
    const alone = this.#alone;
    if (alone && !alone.isTaken) {
      alone.isTaken = true;
      return alone.visit;
    }
    const visit = this.#phase === 'crawling' && !this.#held.length ? this.source.take() : undefined;
    if (visit) this.#inFlight.add(visit.id);
    return visit && this.#withSession(visit);
  }

  started(visit: Visit): void {
    if (visit.id > OWN_IDS) this.source.started(visit);
  }

  preview(visit: Visit, page: PageCapture): void {
    if (this.#inFlight.has(visit.id)) this.source.preview?.(visit, page);
  }

  async turn(visit: Visit, url: string, delayMs: number): Promise<void> {
    await this.source.turn?.(visit, url, delayMs);
  }

  async settle(visit: Visit, capture: Capture): Promise<void> {
    if (visit.id === this.#alone?.visit.id) return this.#alone.resolve(capture);
    if (!this.#inFlight.delete(visit.id)) return;
    const isHeld = this.#metForm(visit, capture);
    if (isHeld) {
      this.source.started(visit);
      this.#held.push({ visit, capture });
    }
    if (this.#held.length && !this.#inFlight.size) this.#runAlone(() => this.#repeatHeld());
    if (!isHeld) await this.source.settle(visit, capture);
  }

  done(): boolean {
    return this.source.done();
  }

  onChange(listener: () => void): void {
    this.#listeners.push(listener);
    this.source.onChange(listener);
  }

  #changed(): void {
    for (const listener of this.#listeners) listener();
  }

  #runAlone(work: () => Promise<void>): void {
    this.#phase = 'signing-in';
    work().then(() => {
      this.#phase = 'crawling';
      this.#changed();
    }, this.parts.failed);
  }

  #withSession(visit: SessionVisit): SessionVisit {
    return { ...visit, session: this.#session };
  }

  #metForm({ url }: Visit, capture: Capture): boolean {
    const hasMet = metSignIn(url, capture, this.#form, this.#landing);
    this.#hasServed ||= !hasMet && isServed(capture);
    return hasMet;
  }

  async #make(visit: SessionVisit): Promise<Capture> {
    await this.parts.turn(visit.url);
    const capture = await new Promise<Capture>((resolve) => {
      this.#alone = { visit: { ...this.#withSession(visit), fullLoad: true }, isTaken: false, resolve };
      this.#changed();
    });
    this.#alone = undefined;
    return capture;
  }

  async #begin(): Promise<void> {
    const {
      account: { url },
      hasSession,
    } = this.parts;
    const result = await this.#signIn();
    const byHand = 'Give the address of the page that shows it, or sign in with "dowser login" and give --session';
    if (result.kind === 'failure') throw new CrawlError(`cannot sign in at ${url}: ${result.message}`);
    if (!result.form && !hasSession) throw new CrawlError(`found no sign-in form at ${url}. ${byHand}`);
  }

  async #signIn(): Promise<SignedIn | SignInFailure> {
    const { account, retries, signedIn } = this.parts;
    for (let tries = 0; ; tries++) {
      const visit = { id: --this.#lastId, url: account.url, fullLoad: true, account };
      const result = (await this.#make(visit)) as SignedIn | SignInFailure;
      if (result.kind === 'failure' && result.mayRetry && tries < retries) continue;
      if (result.kind === 'failure') return result;
      const { session, form, to } = result;
      this.#session = session;
      this.#form = form ?? this.#form;
      this.#landing = to;
      this.#memberPage ||= to;
      signedIn(result);
      return result;
    }
  }

  async #repeatHeld(): Promise<void> {
    for (const { visit, capture: first } of this.#held.splice(0)) {
      let capture = visit.session?.id === this.#session?.id ? first : await this.#make(visit);
      if (this.#metForm(visit, capture) && (await this.#signInAgain())) {
        capture = await this.#make(visit);
        // A page that shows the form to a new session is closed to this account.
        const isClosed = this.#metForm(visit, capture);
        this.#inVain = isClosed ? this.#inVain + 1 : 0;
        if (!isClosed && isServed(capture)) this.#memberPage = visit.url;
      }
      await this.source.settle(visit, capture);
    }
  }

  /** False if the page that met the form is to stay as it is. */
  async #signInAgain(): Promise<boolean> {
    const {
      account: { url },
      notice,
    } = this.parts;
    if (!this.#hasServed) return false;
    const check = { id: --this.#lastId, url: this.#memberPage, fullLoad: true };
    if (this.#inVain >= MOST_IN_VAIN && !this.#metForm(check, await this.#make(check))) return false;
    const result = await this.#signIn();
    // Going on would try the password again, or take every page for the form.
    if (result.kind === 'failure') throw new Error(`cannot sign in again at ${url}: ${result.message}`);
    notice({ url, message: 'a page asked for it, so signed in again' });
    return true;
  }
}
