import type { Rule } from '../../config/rules.js';
import { withLinks } from '../../content/page.js';
import { causeOf } from '../../errors.js';
import { bareLink } from '../../extract/links.js';
import type { Capture, PageCapture } from '../../model.js';
import { withoutFragment } from '../../urls/normalise.js';
import { isSignInWall } from '../../verdicts/walls.js';
import { within } from '../deadline.js';
import type { Finisher } from '../load/finisher.js';
import { isErrorPage, type PageSnapshot, type TabVisit, takeSnapshot } from '../load/page-snapshot.js';
import type { RenderSettings } from '../settings.js';
import type { SessionVisit } from '../sign-in/visits.js';
import type { Recorder } from '../snapshots/recorder.js';
import { screenshotOf } from '../snapshots/screenshot.js';
import { LostTabError } from '../tab/tab.js';
import { FormPager } from './form-pager.js';
import { GuidedTab, type GuideRules } from './guided-tab.js';
import type { PageHooks } from './handler.js';
import { joinViews } from './join-views.js';
import { StepError, takeSteps } from './steps.js';

export interface Script extends GuideRules {
  readonly visit: SessionVisit;
  readonly settings: RenderSettings;
  readonly finisher: Finisher;
  readonly hooks?: PageHooks;
  /** The rule whose steps are taken. */
  readonly rule?: Rule;
}

const SCREENSHOT_MS = 5000;

class ScriptedVisit {
  readonly #guided: GuidedTab;
  readonly #views: PageCapture[] = [];
  readonly #failures: StepError[] = [];
  /** Addresses that it led to which gave no view. They are left to the crawl. */
  readonly #links: string[] = [];
  #cutShort?: string;
  #screenshot?: Uint8Array;
  #isUsed = false;

  constructor(
    private readonly script: Script,
    private readonly tabVisit: TabVisit,
    private readonly first: PageSnapshot,
    private recorder?: Recorder,
  ) {
    this.#guided = new GuidedTab(tabVisit.tab, script.visit.url, script);
  }

  async run(): Promise<Capture> {
    const { hooks, rule, finisher, visit } = this.script;
    // The crawl signs in again, and then repeats the visit.
    if (visit.session && isSignInWall(this.first.page, visit.url)) return this.first.page;
    const ended = hooks?.given.onPage && (await this.#handle(hooks));
    if (ended) return ended;
    // Steps would only hide an error.
    if (rule && this.first.page.status < 400) {
      let hasSucceeded = false;
      for (const value of rule.each.length ? rule.each : [undefined]) {
        if (await this.#takeSteps(rule, value)) hasSucceeded = true;
        else if (!hasSucceeded && this.#failures.at(-1)?.isForAll) break;
      }
      const { reason, message } = this.#failures.at(-1) ?? {};
      if (!hasSucceeded && reason && message)
        return { kind: 'failure', fetchedBy: 'browser', reason, message, isOfStep: true };
    }
    const alone = this.#isUsed ? undefined : await finisher.finish(this.tabVisit, this.first, this.recorder);
    if (alone && (alone.kind !== 'page' || !this.tabVisit.tab.hasFormToPost)) return alone;
    if (alone) {
      this.recorder = undefined;
      this.#add(alone);
    }
    await this.#postPagers();
    return this.#joined();
  }

  /** Goes on for as long as each page has such a pager, and text that none before it had. */
  async #postPagers(): Promise<void> {
    const { tab } = this.tabVisit;
    const { click, exploreTime } = this.script.settings;
    const guided = this.#guided;
    const pager = new FormPager(guided, click);
    const deadline = guided.now() + exploreTime;
    while (tab.hasFormToPost) {
      tab.hasFormToPost = false;
      const press = await pager.next();
      if (!press) return;
      if (guided.now() > deadline) {
        this.#cutShort ??= `its pager reached --explore-time (${exploreTime} ms)`;
        return;
      }
      const result = await this.#finishAfter(this.first, press).catch((error: unknown) => {
        if (error instanceof LostTabError) throw error;
        this.#cutShort ??= `its pager could not be pressed: ${causeOf(error)}`;
      });
      if (guided.fault) this.#cutShort ??= `its pager failed: ${guided.fault.message}`;
      if (
        guided.fault ||
        result?.kind !== 'page' ||
        this.#views.some(({ content }) => content.text === result.content.text)
      )
        return;
      this.#add(result);
    }
  }

  /** Gives a capture if that is no page. */
  async #handle(hooks: PageHooks): Promise<Capture | undefined> {
    const guided = this.#guided;
    const { visit } = this.script;
    let hasLeft = false;
    const result = await this.#finishAfter(this.first, async () => {
      await hooks.onPage(guided);
      const isElsewhere = withoutFragment(guided.tab.page.url()) !== withoutFragment(this.first.page.url);
      hasLeft = isElsewhere && guided.requested.length > 0;
    });
    if (guided.fault) this.#cutShort = `in onPage, ${guided.fault.message}`;
    if (!hasLeft && result.kind !== 'page') return result;
    if (hasLeft && (guided.fault || !isErrorPage(this.first.page, visit.url))) this.#views.push(this.first.page);
    if (!hasLeft || !guided.fault) this.#add(result);
    return this.#views.length ? undefined : result;
  }

  /** False if a step failed. */
  async #takeSteps(rule: Rule, value?: string): Promise<boolean> {
    const { tab } = this.tabVisit;
    try {
      const start = this.#isUsed ? await this.#reload(rule) : this.first;
      const result = await this.#finishAfter(start, async () => {
        if (!this.#views.length) await this.#keepStart(start);
        const awaited = await takeSteps(this.#guided, rule, value);
        if (awaited) this.#cutShort ??= `after the steps, stopped waiting for ${awaited}`;
      });
      this.#add(result);
      return true;
    } catch (error) {
      if (!(error instanceof StepError)) throw error;
      this.#failures.push(error);
      const picture = tab.painted(() => screenshotOf(tab, 'viewport', this.script.settings.snapshots));
      this.#screenshot = await within(SCREENSHOT_MS, picture).catch(() => undefined);
      return false;
    }
  }

  /** The page before its steps is a view too, unless it only stood in the way, as a password's form does. */
  async #keepStart(start: PageSnapshot): Promise<void> {
    const before = start.appraisal.hasBanner ? await this.#snapshot() : start;
    if (before.kind === 'snapshot' && !isErrorPage(before.page, this.script.visit.url)) this.#views.push(before.page);
  }

  /** The visit's pictures and snapshots are of the first result. */
  async #finishAfter(start: PageSnapshot, act: () => Promise<void>): Promise<Capture> {
    this.#isUsed = true;
    const result = await this.script.finisher.finish(this.tabVisit, start, this.recorder, () =>
      this.#guided.guide(act),
    );
    this.recorder = undefined;
    return result;
  }

  async #reload({ match }: Rule): Promise<PageSnapshot> {
    const guided = this.#guided;
    await guided.guide(() => guided.load(this.script.settings.waitFor));
    const snapshot = guided.fault ? undefined : await this.#snapshot();
    if (snapshot?.kind === 'snapshot') return snapshot;
    const { reason, message } = guided.fault ?? { reason: 'redirect-loop', message: 'it redirects' };
    throw new StepError(reason, `the page of the rule ${match} could not be loaded again: ${message}`);
  }

  #snapshot(): Promise<PageSnapshot | Capture> {
    const { settings, timeout } = this.script;
    return within(timeout, this.tabVisit.tab.whileAlive(takeSnapshot(this.tabVisit, settings)));
  }

  #add(result: Capture): void {
    if (result.kind === 'redirect') this.#links.push(result.to);
    if (result.kind === 'page') this.#views.push(result);
  }

  #joined(): PageCapture {
    const [base = this.first.page, ...later] = this.#views;
    const page = joinViews(base, later, this.first.reading.encoding, this.script.settings.extract);
    const { requested, files } = this.#guided;
    const content = withLinks(
      page.content,
      [...this.#links, ...files].map((url) => bareLink(url, 'action')),
    );
    const count = this.#failures.length;
    const more = count > 1 ? `; the steps failed for ${count} values in all` : '';
    const failed = count ? `${this.#failures.at(-1)?.message}, as its screenshot shows${more}` : undefined;
    return {
      ...page,
      content,
      isScripted: Boolean(this.script.rule || requested.length),
      cutShort: failed ?? this.#cutShort ?? page.cutShort,
      diagnostics: this.tabVisit.tab.diagnostics(),
      attachments: this.#screenshot && { screenshot: this.#screenshot },
    };
  }
}

export const scriptedFinisher = (script: Script): Pick<Finisher, 'finish'> => ({
  finish: (tabVisit, first, recorder) => new ScriptedVisit(script, tabVisit, first, recorder).run(),
});
