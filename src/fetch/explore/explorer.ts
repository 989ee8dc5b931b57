/** Scrolls and clicks through a page and its frames, and composes what they showed. It changes nothing on the site. */
import { type Source, withLinks } from '../../content/page.js';
import { contentOfViews } from '../../content/view-items.js';
import { LIMITS, TooLargeError } from '../../limits.js';
import type { PageCapture } from '../../model.js';
import { isSameSite } from '../../urls/scope.js';
import { CrawlSession } from '../../verdicts/session.js';
import { DeadlineError } from '../deadline.js';
import type { ExploringCookies } from '../load/cookie-guard.js';
import type { Control } from '../page/agent/explore/controls.js';
import type { ClickSelectors, Survey } from '../page/agent/explore/survey.js';
import type { RenderSettings } from '../settings.js';
import type { Frame } from '../tab/frames.js';
import type { PageReading } from '../tab/reading.js';
import type { Tab } from '../tab/tab.js';
import { GoneDocumentError, type World } from '../tab/worlds.js';
import type { PageActionStats } from './action-stats.js';
import { exposeClosedRoots } from './closed-roots.js';
import { DocumentExplorer } from './document-explorer.js';
import { Findings } from './findings.js';
import { withoutLanguageChoices } from './languages.js';
import { type Exploration, PageActions } from './page-actions.js';
import { type Move, Plan } from './plan.js';
import { type Progress, Returns } from './returns.js';
import { WriteBlock } from './write-block.js';

type ExploreSettings = Pick<
  RenderSettings,
  'click' | 'noClick' | 'exploreTime' | 'timeout' | 'allowUnsafe' | 'session'
>;

export interface Explorable {
  readonly page: PageCapture;
  readonly source: PageReading;
  readonly survey: Survey;
  /** Whether a control may add to what is wanted of the page. */
  wants(control: Control): boolean;
  notePressed(controls: readonly Control[]): void;
  /** Makes the cookies that are set from then on the visit's own. */
  ownCookies(): Promise<ExploringCookies>;
}

/** A batch is sized to take this much of the time that is left, since it may be slower than the one before. */
const BATCH_SHARE = 0.8;
const DWINDLED = 'had ceased to add to a crowded page, and left some controls; a longer --explore-time tries more';

/** A bound of the exploring was reached. */
class BoundError extends Error {}

function whyEnded(error: unknown): string {
  if (error instanceof BoundError) return `exploring ${error.message}`;
  return `exploring ended: ${error instanceof TooLargeError ? error.message : 'the page stopped responding'}`;
}

/** Another site's frame may be an advertisement, so only controls that plainly show more are pressed in it. */
const plainlyShowsMore = ({ role }: Control): boolean => role !== 'plain' && role !== 'hover';

class Explorer {
  readonly #exploration: Exploration;
  readonly #findings = new Map<World, Findings>();
  readonly #begun: PageActions[] = [];
  readonly #metFrames = new Set<Frame>();
  readonly #beganAt = Date.now();
  readonly #session: CrawlSession;
  #cookies?: ExploringCookies;
  #presses = 0;
  #cutShort?: string;

  constructor(
    tab: Tab,
    private readonly explorable: Explorable,
    private readonly settings: ExploreSettings,
    private readonly stats: PageActionStats,
  ) {
    const { exploreTime, timeout, allowUnsafe } = settings;
    this.#session = new CrawlSession(settings.session);
    const writeBlock = new WriteBlock(tab, { allowUnsafe, session: this.#session });
    const { frames } = explorable.source;
    this.#exploration = { tab, frames, writeBlock, timeout, deadline: this.#beganAt + exploreTime };
  }

  async run(): Promise<PageCapture> {
    const { tab, writeBlock } = this.#exploration;
    const { main } = tab.worlds;
    try {
      if (main) await this.#explore(main, this.explorable.source, this.explorable.survey);
      if (!this.#presses) await this.#begun[0]?.inTime(this.#end());
    } catch (error) {
      if (!(error instanceof BoundError)) await tab.halt();
      this.#cutShort = whyEnded(error);
    }
    writeBlock.dispose();
    this.stats.share();
    return this.#composed(main);
  }

  async #explore(world: World, source: Source, survey: Survey): Promise<void> {
    const { tab, writeBlock } = this.#exploration;
    const isForeign = /^https?:/.test(source.url) && !isSameSite(source.url, this.explorable.page.url);
    const plan = new Plan(this.stats);
    const see = ({ controls, scrollers }: Survey): void =>
      plan.see({ scrollers, controls: this.#pressable(controls, isForeign) });
    if (survey.controls.length || survey.scrollers.length) this.#cookies ??= await this.#learnSession();
    see(survey);
    await this.#exploreNewFrames();
    const first = plan.next(this.#timeForMove());
    if (!first || !this.#cookies) return;

    const actions = new PageActions(this.#exploration, world, source.url);
    const findings = new Findings(this.explorable.page.content, source, (html) => this.#withFrames(html));
    const explorer = new DocumentExplorer(actions, plan, findings, this.stats);
    const returns = new Returns(this.settings.exploreTime);
    this.#findings.set(world, findings);
    this.#begun.push(actions);
    await actions.inTime(exposeClosedRoots(tab, world, source.html));
    await actions.inTime(Promise.all([writeBlock.begin(this.#cookies), actions.call('beginExploring')]));
    for (let move: Move | undefined = first; move; move = plan.next(this.#timeForMove())) {
      const isBatch = 'together' in move && move.together.length > 0;
      this.#count(move);
      if ('together' in move) this.explorable.notePressed([move.control, ...move.together]);
      const isChanged = await actions.inTime(explorer.make(move)).catch(async (error: unknown) => {
        // A page that is still drawing a batch when the time is up has not hung.
        if (!(error instanceof DeadlineError && isBatch && this.#isLate)) throw error;
        await tab.halt();
        return false;
      });
      this.#cutShort ??= explorer.cutShort;
      // The app is in another language, or in pieces, and must not draw the next page.
      if (explorer.hasSpoiled) tab.isReusable = false;
      this.#checkTime();
      await this.#exploreNewFrames();
      if (isChanged) see(await actions.inTime(actions.call('survey', this.#selectors)));
      // Panels that show little may hold others that show much.
      if (!('opensGroup' in move && move.opensGroup)) this.#checkReturns(returns, plan, findings);
      else returns.forget(this.#progressOf(findings));
    }
    this.#cutShort ??= survey.cutShort;
    // A control of the page may load another document into the frame.
    if (world !== tab.worlds.main) await actions.inTime(actions.call('allowNavigation'));
  }

  async #learnSession(): Promise<ExploringCookies> {
    const { page, ownCookies } = this.explorable;
    const cookies = await ownCookies();
    this.#session.noteCookies(cookies.before);
    this.#session.notePage({ ...page.content, url: page.url });
    return cookies;
  }

  get #selectors(): ClickSelectors {
    const { click, noClick } = this.settings;
    return { click, noClick };
  }

  #pressable(controls: readonly Control[], isForeign: boolean): readonly Control[] {
    const isCareful = this.#session.isSignedIn && !this.settings.allowUnsafe;
    const isSafe = (control: Control): boolean =>
      control.role === 'chosen' || ((!isForeign || plainlyShowsMore(control)) && !(isCareful && control.inPostForm));
    const isWanted = (control: Control): boolean => this.explorable.wants(control) || control.role === 'chosen';
    return withoutLanguageChoices(controls.filter(isSafe).filter(isWanted), this.explorable.page.content.language);
  }

  /** A frame is explored as soon as it is met, since the next action may take it away. */
  async #exploreNewFrames(): Promise<void> {
    const fresh = this.#exploration.frames.all.filter((frame) => !this.#metFrames.has(frame));
    for (const frame of fresh) this.#metFrames.add(frame);
    for (const frame of fresh.filter(({ isRoomy }) => isRoomy)) {
      const actions = new PageActions(this.#exploration, frame.world, frame.url);
      try {
        await this.#explore(frame.world, frame, await actions.inTime(actions.call('survey', this.#selectors)));
      } catch (error) {
        if (!(error instanceof GoneDocumentError)) throw error;
      } finally {
        frame.html = this.#findings.get(frame.world)?.html(frame.html) ?? frame.html;
      }
    }
  }

  #count(move: Move): void {
    const control = 'scroller' in move ? undefined : 'again' in move ? move.again : move.control;
    this.#exploration.writeBlock.cause = control ?? 'scrolling';
    if (control && ++this.#presses > LIMITS.actionsPerPage)
      throw new BoundError(`reached ${LIMITS.actionsPerPage} actions`);
  }

  #progressOf({ chars, links }: Findings): Progress {
    return { ms: Date.now() - this.#beganAt, chars, links: links.length };
  }

  /** The first lapse leaves only the moves most likely to pay, and the second ends the exploring. */
  #checkReturns(returns: Returns, plan: Plan, findings: Findings): void {
    if (!returns.haveLapsed(this.#progressOf(findings), plan.controlCount)) return;
    if (plan.isNarrowed) throw new BoundError(DWINDLED);
    if (plan.narrow()) this.#cutShort ??= `exploring ${DWINDLED}`;
  }

  #timeForMove(): number {
    const { deadline, timeout } = this.#exploration;
    return Math.min(deadline - Date.now(), timeout) * BATCH_SHARE;
  }

  get #isLate(): boolean {
    return Date.now() >= this.#exploration.deadline;
  }

  #checkTime(): void {
    if (this.#isLate) throw new BoundError(`reached --explore-time (${this.settings.exploreTime} ms)`);
  }

  /** A page that was only scrolled can go on as if nothing had happened. */
  async #end(): Promise<void> {
    const ending = this.#begun.map((actions) =>
      actions.call('endExploring').catch((error: unknown) => {
        if (!(error instanceof GoneDocumentError)) throw error;
      }),
    );
    await Promise.all([...ending, this.#exploration.writeBlock.lift()]);
  }

  #withFrames(html: string): string {
    return this.#exploration.frames.writtenInto(html);
  }

  #composed(main: World | undefined): PageCapture {
    const { page, source } = this.explorable;
    const all = [...this.#findings.values()];
    let cutShort = page.cutShort ?? this.#cutShort ?? source.frames.cutShort;
    let { html, content } = page;
    try {
      const own = main && this.#findings.get(main);
      const composed = this.#withFrames(own?.html(source.ownHtml) ?? source.ownHtml);
      if (composed !== html)
        content = contentOfViews({ ...source, html: composed }, own?.views() ?? [], source.extraction);
      html = composed;
    } catch (error) {
      if (!(error instanceof TooLargeError)) throw error;
      cutShort ??= `the text that exploring found was left out: ${error.message}`;
    }
    content = withLinks(content, [...page.content.links, ...all.flatMap(({ links }) => links)]);
    const places = new Set(all.flatMap((findings) => [...findings.places]));
    if (places.size) content = { ...content, links: content.links.filter(({ url }) => !places.has(url)) };
    return { ...page, html, content, cutShort, ...(places.size && { places: [...places] }) };
  }
}

/** Whatever goes wrong, the page is kept with what has been found so far. */
export const explore = (
  tab: Tab,
  explorable: Explorable,
  settings: ExploreSettings,
  stats: PageActionStats,
): Promise<PageCapture> => new Explorer(tab, explorable, settings, stats).run();
