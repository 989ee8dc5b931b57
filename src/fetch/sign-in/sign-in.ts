/** Fills in a sign-in form, in one step or two. The password is sent once, and nothing is recorded. */
import { randomUUID } from 'node:crypto';
import type { Account } from '../../config/credentials.js';
import { causeOf } from '../../errors.js';
import type { Content, SkipReason } from '../../model.js';
import { isRetryableStatus } from '../../net/retries.js';
import { placeOf } from '../../urls/places.js';
import { within } from '../deadline.js';
import { Consent } from '../explore/consent.js';
import type { RenderSettings } from '../settings.js';
import { GuidedTab, type GuideRules } from '../steps/guided-tab.js';
import { readPage } from '../tab/reading.js';
import type { Tab } from '../tab/tab.js';
import { Turns } from '../turns.js';
import { complaintIn } from './complaint.js';
import { openerIn, readControls, type ShownForm, validationOf } from './controls.js';
import type { SignedIn, SignInFailure, SignInPage } from './visits.js';

const BY_HAND = 'sign in by hand with "dowser login", and give --session';
const UNENCRYPTED: SkipReason = { reason: 'blocked', message: 'the credentials would travel unencrypted' };
/** A page that only asks for a code, or only says that a sign-in failed, is no longer than this. */
const BRIEF_CHARS = 300;

/** Runs in the page. The browser's own error page has no storage. */
const tabStorageOf = (): [string, string][] => (location.origin === 'null' ? [] : Object.entries(sessionStorage));

export class SignIn {
  readonly #guided: GuidedTab;
  #isSent = false;
  /** What the browser found wrong with the form as it was filled in. */
  #invalid?: string;
  /** How many pages had been asked for when the password was sent. */
  #pagesBeforePassword = Number.POSITIVE_INFINITY;

  constructor(
    private readonly tab: Tab,
    private readonly account: Account,
    private readonly settings: Pick<RenderSettings, 'timeout' | 'delay' | 'maxSize' | 'noClick'>,
    launcher: GuideRules['launcher'],
  ) {
    // robots.txt mostly forbids the sign-in page, which the user has named.
    const turns = new Turns({}, settings.delay, new AbortController().signal);
    const permits: GuideRules['permits'] = {
      check: async (url) => (this.#wouldExposePassword(url) ? UNENCRYPTED : undefined),
      turn: (url) => turns.take(url),
      delayAt: () => settings.delay,
    };
    this.#guided = new GuidedTab(tab, account.url, { ...settings, permits, launcher });
  }

  async run(): Promise<SignedIn | SignInFailure> {
    this.tab.expect(this.account.url, () => {});
    try {
      return await this.#guided.guide(() => this.#signIn());
    } catch (error) {
      // A form that is sent by GET has the password in its address.
      const message = causeOf(error).replace(/(https?:\/\/[^\s?]*)\?\S*?(?=:?(\s|$))/g, '$1');
      const { status } = this.#guided;
      const mayRetry = !this.#isSent && (status < 400 || isRetryableStatus(status));
      return { kind: 'failure', fetchedBy: 'browser', reason: 'blocked', message, mayRetry };
    }
  }

  /** Once the request that carried it has left, its redirect may go anywhere. */
  #wouldExposePassword(url: string): boolean {
    const hasLeft = this.#guided.requested.length > this.#pagesBeforePassword;
    return this.account.url.startsWith('https:') && url.startsWith('http:') && !hasLeft;
  }

  async #signIn(): Promise<SignedIn> {
    const guided = this.#guided;
    await guided.load();
    const { fault } = guided;
    if (fault && fault.reason !== 'http-error') throw new Error(fault.message);
    await this.#dismissBanner();
    let form = await this.#openForm();
    if (!form && fault) throw new Error(fault.message);
    if (!form) return this.#signedIn();
    const places = [...guided.requested, this.tab.page.url()].map(placeOf);
    let shown = await this.#content();
    const page = { places, mainText: shown.mainText };
    if (form.password === undefined) {
      await this.#send(form);
      form = await this.#openForm();
      if (form?.password === undefined)
        throw await this.#refusal(shown, guided.fault?.message ?? 'the form asked for no password after the account');
      shown = await this.#content();
    }
    await this.#send(form);
    return this.#confirmed(shown, page);
  }

  async #openForm(): Promise<ShownForm | undefined> {
    const { form } = await this.#controls();
    const opener = form?.password === undefined && (await this.#inTime(openerIn(this.tab.page, Boolean(form))));
    if (!opener) return form;
    await opener.click({ timeout: this.#guided.timeout });
    await this.#guided.ready();
    return (await this.#controls()).form;
  }

  async #send({ controls, account, password, button }: ShownForm): Promise<void> {
    const guided = this.#guided;
    const { timeout } = guided;
    const fill = async (index: number, value: string): Promise<void> => {
      await controls.nth(index).focus({ timeout });
      await controls.nth(index).fill(value, { timeout });
    };
    if (account !== undefined && this.account.user) await fill(account, this.account.user);
    if (password !== undefined) await fill(password, this.account.password);
    this.#invalid = await controls.nth(password ?? account ?? 0).evaluate(validationOf, undefined, { timeout });
    if (password !== undefined) this.#pagesBeforePassword = guided.requested.length;
    this.#isSent = true;
    guided.forgetFault();
    this.tab.traffic.noteProgress();
    if (button !== undefined) await controls.nth(button).click({ timeout });
    else await controls.nth(password ?? account ?? 0).press('Enter', { timeout });
    await guided.ready();
  }

  /** Throws unless the site has taken the password. */
  async #confirmed(formPage: Content, page: SignInPage): Promise<SignedIn> {
    const guided = this.#guided;
    const { fault, status } = guided;
    if (fault && fault.reason !== 'http-error') throw new Error(fault.message);
    const { form, asksForCode } = await this.#controls();
    const { mainText } = await this.#content();
    const isBrief = mainText.length <= BRIEF_CHARS;
    if (asksForCode && (form || isBrief)) throw await this.#refusal(formPage, `the site asks for a code; ${BY_HAND}`);
    if (form && this.#invalid && guided.requested.length === this.#pagesBeforePassword)
      throw new Error(`the form was not sent (${this.#invalid}); ${BY_HAND}`);
    if (form?.password !== undefined)
      throw await this.#refusal(formPage, 'the form came back, so the credentials were not accepted');
    // Some sites take the password, and then send everyone to a page that does not exist.
    const wasSentOn = guided.requested.length > this.#pagesBeforePassword + 1;
    if (fault && !(wasSentOn && status === 404)) throw await this.#refusal(formPage, fault.message);
    const signedIn = await this.#signedIn(page);
    if (!complaintIn(mainText, formPage.text)) return signedIn;
    const refusal = await this.#refusal(formPage, 'the credentials were not accepted');
    if (isBrief) throw refusal;
    // A long page may speak of anything, but a member is seldom shown the form.
    await guided.load();
    if (await this.#openForm()) throw refusal;
    return signedIn;
  }

  async #refusal(before: Content, why: string): Promise<Error> {
    const said = complaintIn((await this.#content()).text, before.text)?.replaceAll(this.account.password, '…');
    return new Error(said ? `${why}; the site says "${said}"` : why);
  }

  async #signedIn(form?: SignInPage): Promise<SignedIn> {
    const { page } = this.tab;
    const state = await this.#inTime(page.context().storageState({ indexedDB: true }));
    const entries = await this.#inTime(page.evaluate(tabStorageOf));
    const session = { id: randomUUID(), state, tabStorage: { origin: new URL(page.url()).origin, entries } };
    const answer = { fetchedBy: 'browser', url: this.account.url, status: this.#guided.status, headers: {} } as const;
    return { kind: 'redirect', ...answer, to: placeOf(page.url()), session, form };
  }

  async #dismissBanner(): Promise<void> {
    const { worlds, page } = this.tab;
    const { hasBanner } = await this.#inTime(worlds.call(worlds.main, 'appraise', null));
    if (hasBanner)
      await this.#inTime(
        new Consent().dismiss(this.tab, page.url(), { explore: true, noClick: this.settings.noClick }),
      );
  }

  #controls(): ReturnType<typeof readControls> {
    return this.#inTime(readControls(this.tab.page));
  }

  async #content(): Promise<Content> {
    return (await this.#inTime(readPage(this.tab))).content;
  }

  #inTime<T>(work: Promise<T>): Promise<T> {
    return within(this.settings.timeout, work);
  }
}
