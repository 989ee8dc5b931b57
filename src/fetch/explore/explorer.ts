/** Scrolls and clicks through a page that has been read, and adds what that reveals. It changes nothing on the site. */
import type { Source } from '../../extract/content.js';
import { LIMITS, TooLargeError } from '../../limits.js';
import type { PageCapture } from '../../model.js';
import { within } from '../deadline.js';
import type { Scroller, ScrollFrom } from '../page/agent/explore/scrolling.js';
import type { Survey } from '../page/agent/explore/survey.js';
import type { RenderSettings } from '../settings.js';
import { readPage } from '../tab/reading.js';
import type { Tab } from '../tab/tab.js';
import type { PageActionStats } from './action-stats.js';
import { clickResultOf } from './click-result.js';
import { Findings } from './findings.js';
import { PageActions } from './page-actions.js';
import { groupOf, type Move, Plan, type Press } from './plan.js';

interface Scrolling {
  from: ScrollFrom;
  idleSteps: number;
  hasGained: boolean;
  hasFetched: boolean;
}

export interface Explorable {
  readonly page: PageCapture;
  readonly source: Omit<Source, 'html'>;
  readonly survey: Survey;
}

/** Whatever goes wrong, the page is kept with what has been found so far. */
export async function explore(
  tab: Tab,
  { page, source, survey }: Explorable,
  settings: RenderSettings,
  stats: PageActionStats,
): Promise<PageCapture> {
  const plan = new Plan(stats);
  plan.see(survey);
  const first = plan.next();
  if (!first) return page;
  const actions = new PageActions(tab, settings);
  const findings = new Findings(page.content, source);
  const cutShort = await new Explorer(actions, plan, findings, stats, settings)
    .run(first)
    .catch(async (error: unknown) => {
      await tab.halt();
      return `exploring ended: ${error instanceof TooLargeError ? error.message : 'the page stopped responding'}`;
    });
  actions.dispose();
  const reading = findings.hasText && tab.isReusable ? tab.whileAlive(readPage(tab, settings.extract)) : undefined;
  const last = reading && (await within(settings.timeout, reading).catch(() => undefined));
  const base = last && findings.prefers(last.content) ? last : page;
  const content = findings.isEmpty ? page.content : findings.mergedInto(base.content);
  return { ...page, html: base.html, content, cutShort: page.cutShort ?? cutShort };
}

class Explorer {
  readonly #scrolling = new Map<number, Scrolling>();
  #presses = 0;

  constructor(
    private readonly actions: PageActions,
    private readonly plan: Plan,
    private readonly findings: Findings,
    private readonly stats: PageActionStats,
    private readonly settings: Pick<RenderSettings, 'click' | 'exploreTime'>,
  ) {}

  /** Gives the bound that ended the exploring, if one did. */
  async run(first: Move): Promise<string | undefined> {
    const { actions, plan, settings } = this;
    await actions.blockWrites();
    for (let move: Move | undefined = first; move; move = plan.next()) {
      if (this.#presses >= LIMITS.actionsPerPage) return `exploring reached ${LIMITS.actionsPerPage} actions`;
      const isChanged = await actions.inTime(this.#make(move));
      if (Date.now() >= actions.deadline) return `exploring reached --explore-time (${settings.exploreTime} ms)`;
      if (isChanged) plan.see(await actions.inTime(actions.call('survey', settings.click)));
    }
    if (!this.#presses) await actions.unblockWrites();
    return undefined;
  }

  /** Tells whether the page has changed. */
  async #make(move: Move): Promise<boolean> {
    if ('scroller' in move) return this.#scroll(move.scroller);
    this.#presses++;
    if (!('again' in move)) return this.#press(move);
    await this.actions.act(() => this.actions.call('click', [move.again]));
    return true;
  }

  async #press(press: Press): Promise<boolean> {
    const { actions, findings } = this;
    const { control, together, isRepeat } = press;
    const reaction = await actions.act(() => actions.call('click', [control, ...together]), groupOf(control));
    const result = clickResultOf(control, reaction, findings);
    findings.notePlaces(result.places);
    if (result.hasGained || control.role === 'switch') findings.add(result.gain);
    if (!isRepeat) this.stats.learn(control, result.gain, reaction.hasFetched);
    this.plan.note(press, result);
    if (result.hasLeft && (result.drawing || result.hasReplaced)) await this.#comeBack();
    else if (result.hasFolded) await actions.act(() => actions.call('click', [control]));
    return reaction.changes.isChanged;
  }

  /** The router has drawn another page although the address stayed. */
  async #comeBack(): Promise<void> {
    await this.actions.call('announceAddress');
    await this.actions.settle();
    await this.actions.call('undoChanges');
  }

  async #scroll(scroller: Scroller): Promise<boolean> {
    const { actions, findings } = this;
    const state = this.#scrolling.get(scroller.id) ?? {
      from: 'start',
      idleSteps: 0,
      hasGained: false,
      hasFetched: false,
    };
    this.#scrolling.set(scroller.id, state);
    const { from } = state;
    const { result, changes, hasFetched } = await actions.act(() =>
      actions.call('scroll', scroller.id, from, state.idleSteps),
    );
    const gain = findings.weigh(changes.html, changes.addresses, '');
    const hasGained = gain.isReal || (gain.lines.length > 0 && !changes.isInPlace);
    if (hasGained) findings.add(gain);
    state.hasGained ||= hasGained;
    state.hasFetched ||= hasFetched;
    state.idleSteps = hasGained ? 0 : result.idleSteps;
    const isAtEnd = !hasGained && (!result.hasMoved || from === 'again');
    state.from = isAtEnd ? 'again' : 'here';
    if (isAtEnd && (from === 'again' || !state.hasGained)) {
      this.stats.learnScrolling(scroller, state.hasGained, state.hasFetched);
      this.plan.noteScrolled(scroller);
      this.#scrolling.delete(scroller.id);
    }
    return changes.isChanged;
  }
}
