/** Makes the moves of a plan in one document: the page's own, or a frame's. */
import type { Control } from '../page/agent/explore/controls.js';
import type { Scroller, ScrollFrom } from '../page/agent/explore/scrolling.js';
import type { PageActionStats } from './action-stats.js';
import { type ClickResult, clickResultOf } from './click-result.js';
import { type Findings, ROWS } from './findings.js';
import { groupOf } from './groups.js';
import type { PageActions, Reaction } from './page-actions.js';
import type { Move, Plan, Press } from './plan.js';

interface Scrolling {
  from: ScrollFrom;
  idleSteps: number;
  hasGained: boolean;
  hasFetched: boolean;
}

const WHY_LACKING: Record<NonNullable<Reaction['lacking']>, string> = {
  blocked: 'needs a request that could change the site; --click with --allow-unsafe lets a control send its POST',
  undeclared: 'does not say that it only shows more, so its request was not sent for an account; --click presses it',
  failed: 'asked for data that failed to come',
  late: 'asked for data that did not come in time',
};

export class DocumentExplorer {
  /** The first thing that was seen and not reached. */
  cutShort?: string;
  /** A press has left the page in a state that no reader would see. */
  hasSpoiled = false;
  readonly #scrolling = new Map<number, Scrolling>();

  constructor(
    private readonly actions: PageActions,
    private readonly plan: Plan,
    private readonly findings: Findings,
    private readonly stats: PageActionStats,
  ) {}

  /** Tells whether the document has changed. */
  async make(move: Move): Promise<boolean> {
    if ('scroller' in move) return this.#scroll(move.scroller);
    if (!('again' in move)) return this.#press(move);
    await this.actions.act(() => this.actions.call('click', [move.again]));
    return true;
  }

  async #press(press: Press): Promise<boolean> {
    const { actions, findings } = this;
    const { control, together, isRepeat } = press;
    const reaction = await actions.act(() => actions.call('click', [control, ...together]), groupOf(control));
    const result = clickResultOf(control, reaction, findings);
    for (const url of result.places) findings.places.add(url);
    if (result.isKept) findings.add(result.gain);
    if (!result.harm && !result.hasLeft) this.#noteShown(reaction);
    if (result.harm) await this.#takeBack(control, result);
    if (result.lacking) this.cutShort ??= `the control "${control.label}" ${WHY_LACKING[result.lacking]}`;
    // A control is not given up if its data did not come, or if only its press shows some text to be content.
    else if (!isRepeat && !result.hasUnhidden)
      this.stats.learn([control, ...together], result.gain, reaction.hasFetched);
    this.plan.note(press, result);
    if (result.hasLeft && (result.drawing || result.hasReplaced)) await this.#comeBack();
    else if (result.hasFolded) await actions.act(() => actions.call('click', [control]));
    return reaction.changes.isChanged;
  }

  #noteShown({ changes }: Reaction): void {
    for (const number of changes.shown.numbers) this.findings.shown.add(number);
  }

  async #takeBack({ label, showsMore }: Control, { harm, gain, hasReplaced }: ClickResult): Promise<void> {
    gain.reject?.();
    this.hasSpoiled ||= harm !== 'typed';
    this.findings.isSpoiled ||= harm === 'translated';
    if (harm === 'typed') await this.actions.call('undoChanges');
    if (harm === 'crashed' && (showsMore || hasReplaced)) this.cutShort ??= `the control "${label}" made the page fail`;
    if (harm === 'translated' && this.plan.hasContentLeft())
      this.cutShort ??= `the control "${label}" changed the page's language before all others had been pressed`;
  }

  /** The router has drawn another page. */
  async #comeBack(): Promise<void> {
    await this.actions.call('returnToAddress');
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
    const reaction = await actions.act(() => actions.call('scroll', scroller.id, from, state.idleSteps));
    const { result, changes, view, hasFetched, lacking } = reaction;
    this.#noteShown(reaction);
    const gain = findings.weigh(view, changes.addresses, '', true);
    // A label that names the section in view changes in place, mostly in a menu, and is no gain.
    const lines = gain.lines.filter(({ inMenu }) => !inMenu).length;
    const hasGained = gain.links.length > 0 || lines >= (changes.isInPlace && !hasFetched ? ROWS : 1);
    if (hasGained || (gain.placedLines > 1 && !changes.isInPlace)) findings.add(gain);
    if (lacking && !hasGained) this.cutShort ??= `scrolling ${WHY_LACKING[lacking]}`;
    state.hasGained ||= hasGained;
    state.hasFetched ||= hasFetched || lacking !== undefined;
    state.idleSteps = hasGained ? 0 : result.idleSteps;
    const isAtEnd = !hasGained && (!result.hasMoved || from === 'again');
    state.from = isAtEnd ? 'again' : hasGained ? 'added' : 'here';
    if (isAtEnd && (from === 'again' || !state.hasGained)) {
      this.stats.learnScrolling(scroller, state.hasGained, state.hasFetched);
      this.plan.noteScrolled(scroller);
      this.#scrolling.delete(scroller.id);
    }
    return changes.isChanged;
  }
}
