/** Decides what to try next on one page. What adds to the page goes before what would replace a part of it. Pure. */
import type { Control, Role } from '../page/agent/explore/controls.js';
import type { Scroller } from '../page/agent/explore/scrolling.js';
import type { Survey } from '../page/agent/explore/survey.js';
import type { PageActionStats } from './action-stats.js';
import { ClickHistory, turnsPages } from './click-history.js';
import { Groups, groupSizes, isPanel, labelKey } from './groups.js';

export interface Press {
  readonly control: Control;
  /** Others of its group, to be pressed with it. */
  readonly together: readonly Control[];
  readonly isRepeat: boolean;
  /** It opens one or more of many panels of a kind. */
  readonly opensGroup?: boolean;
}

/** `again` is a press that has been made before, and only leads back to where the exploring was. */
export type Move = Press | { readonly scroller: Scroller } | { readonly again: Control };

/** What came of a press. */
export interface Effect {
  readonly hasGained: boolean;
  /** It put hidden content on show, which nothing in the markup says that it stands for. */
  readonly hasUnhidden?: boolean;
  /** It took content away, as a tab or a pager does. */
  readonly hasReplaced: boolean;
  /** It led to another page. */
  readonly hasLeft: boolean;
  readonly keepsPrevious?: boolean;
  /** It fetched data. */
  readonly hasFetched: boolean;
  /** Nearly all that it showed stands elsewhere on the page too. */
  readonly isRepetitive: boolean;
  /** What it drew, to notice a pager going round. */
  readonly drawing: string;
  /** How long the page took over it. */
  readonly ms: number;
}

interface Repeater {
  readonly control: Control;
  /** It is tried again even if others of its kind gave nothing more. */
  readonly isPromising: boolean;
  /** Set while it makes up ground that another control lost it: what it has drawn since then. */
  retraced?: Set<string>;
}

const RANKS: Record<Role, number> = {
  chosen: 0,
  open: 0,
  plain: 1,
  hover: 1,
  onward: 2,
  back: 4,
  page: 5,
  switch: 6,
};
/** A repetitive group waits until just before the controls that could take it away. */
const [POPUP_RANK, REPEAT_RANK, SCROLL_RANK, REPETITIVE_RANK, HIDDEN_RANK] = [1, 2, 3, 3.5, 7];
/** An unknown control of the site's frame may switch the whole page, so it waits until the content has been read. */
const FRAME_RANK = 6.5;
const SMALL_GROUP = 3;
const EARLY_SURVEYS = 30;
/** Tries in vain, in a row, that end a label or a whole kind on this page. */
const MOST_MISSES = { label: 3, kind: 15, repeat: 4 };
/** A reader reads a dialog and closes it. Its unknown controls are tried until a kind has missed this often in all. */
const MAX_MISSES_IN_DIALOG = 2;

const actionOf = ({ id, option, role }: Control): string => `${id} ${option} ${role === 'hover'}`;

export class Plan {
  #controls = new Map<string, Control>();
  #scrollers: readonly Scroller[] = [];
  #surveys = 0;
  #lastPressed: readonly Control[] = [];
  #mayGoBack = false;
  isNarrowed = false;
  readonly #history = new ClickHistory();
  readonly #born = new Map<string, number>();
  readonly #tried = new Map<string, Control>();
  readonly #pressed = new Set<string>();
  /** The elements pressed in vain since the last gain. They are not new when the text around them changes. */
  readonly #pressedInVain = new Set<string>();
  readonly #scrolled = new Set<number>();
  readonly #misses = new Map<string, number>();
  readonly #repeaters: Repeater[] = [];
  readonly #groups = new Groups();

  constructor(private readonly stats: Pick<PageActionStats, 'favours' | 'favoursScrolling'>) {}

  see({ controls, scrollers }: Survey): void {
    const counts = new Map<string, number>();
    const justPressed = new Set(this.#lastPressed.map(actionOf));
    const present = new Set(controls.map(({ id }) => id));
    this.#surveys++;
    this.#scrollers = scrollers;
    this.#controls = new Map();
    for (const control of controls) {
      const name = turnsPages(control) ? labelKey(control) : `${labelKey(control)} ${control.place}`;
      counts.set(name, (counts.get(name) ?? 0) + 1);
      const key = `${name} ${counts.get(name)}`;
      this.#controls.set(key, control);
      if (!this.#born.has(key)) this.#born.set(key, this.#surveys);
      if (this.#hasInheritedKey(control, key, present)) this.#tried.delete(key);
      // A control that its own press has renamed, from "Show" to "Hide", is not a new one.
      const wasJustPressed = justPressed.has(actionOf(control));
      if (wasJustPressed || (control.isOn && control.role !== 'chosen')) this.#tried.set(key, control);
    }
    this.#lastPressed = [];
  }

  get controlCount(): number {
    return this.#controls.size;
  }

  /** Some control that declares itself as showing more of the content has yet to be pressed. */
  hasContentLeft(): boolean {
    return [...this.#controls].some(([key, each]) => each.showsMore && !each.inMenu && this.#isWorthTrying(key, each));
  }

  /** From now on it only opens groups of panels, turns pages and scrolls. Tells how many controls were left to try. */
  narrow(): number {
    this.isNarrowed = true;
    return [...this.#controls].filter(([key, control]) => this.#isWorthTrying(key, control)).length;
  }

  /** `ms` is how long the move may take. */
  next(ms: number): Move | undefined {
    const again = this.#history.stepBack(this.#controls);
    if (again) return { again };
    const keys = new Map<Control, string>();
    for (const [key, control] of this.#controls) if (this.#isWorthTrying(key, control)) keys.set(control, key);
    const sizeOf = groupSizes([...keys.keys()].filter(isPanel));
    const opensGroup = (control: Control): boolean => this.#groups.isPromising(control, sizeOf(control));
    const isLikely = (control: Control): boolean =>
      turnsPages(control) || control.role === 'chosen' || opensGroup(control);
    const untried = [...keys.keys()].filter((control) => !this.isNarrowed || isLikely(control));
    const press = (control: Control): Press => {
      const together = this.#groups.companions(control, untried, ms);
      for (const each of [control, ...together]) this.#tried.set(keys.get(each) as string, each);
      this.#lastPressed = [control, ...together];
      for (const each of this.#lastPressed) this.#pressed.add(actionOf(each));
      return { control, together, isRepeat: false, opensGroup: opensGroup(control) };
    };
    const unfinished = this.#groups.unfinished(untried);
    if (unfinished) return press(unfinished);

    // What appeared last goes first, while it is still there.
    const age = (control: Control): number => -(this.#born.get(keys.get(control) as string) ?? 0);
    const [best] = untried
      .map((control) => ({
        control,
        rank: this.#rankOf(control),
        age: age(control),
        turn: this.#turnOf(sizeOf(control)),
      }))
      .sort((a, b) => a.rank - b.rank || a.age - b.age || a.turn - b.turn)
      .map(({ control }) => control);
    const rank = best ? this.#rankOf(best) : Number.POSITIVE_INFINITY;
    const repeat = rank >= REPEAT_RANK ? this.#repeat() : undefined;
    const scroller = this.#scrollers.find((each) => !this.#scrolled.has(each.id) && this.stats.favoursScrolling(each));
    return repeat ?? (scroller && rank > SCROLL_RANK ? { scroller } : best && press(best));
  }

  noteScrolled({ id }: Scroller): void {
    this.#pressedInVain.clear();
    this.#scrolled.add(id);
  }

  note(press: Press, effect: Effect): void {
    const { control, isRepeat } = press;
    const { hasGained, hasReplaced, hasLeft } = effect;
    this.#noteHistory(control, effect);
    if (press.together.length)
      this.#groups.noteBatch(control, press.together.length + 1, effect.ms, effect.isRepetitive);
    if (isRepeat) this.#noteRepeat(effect);
    else {
      this.#noteTry(control, hasGained || effect.hasUnhidden === true);
      if (hasReplaced && !hasLeft) for (const repeater of this.#repeaters) repeater.retraced = new Set();
    }
    if (hasGained || hasReplaced || hasLeft) this.#pressedInVain.clear();
    else this.#pressedInVain.add(actionOf(control));
    if (control.role === 'back') this.#mayGoBack = false;
    if (!hasGained || hasLeft) return;
    if (hasReplaced || control.role === 'onward') this.#scrolled.clear();
    if (isRepeat) return;
    if (hasReplaced && !turnsPages(control)) this.#noteNewView();
    if (!turnsPages(control) && !press.together.length) this.#noteGroup(control, effect.keepsPrevious);
    if (control.role === 'onward' || control.role === 'chosen' || (control.role === 'plain' && !press.together.length))
      this.#repeaters.push({ control, isPromising: control.role !== 'plain' || (effect.hasFetched && !hasReplaced) });
  }

  /** Namesakes are told apart by their order, which shifts when one is renamed, as an arrow in a tree is. */
  #hasInheritedKey(control: Control, key: string, present: ReadonlySet<number>): boolean {
    const { id = control.id } = this.#tried.get(key) ?? {};
    return id !== control.id && present.has(id) && !turnsPages(control) && !this.#pressed.has(actionOf(control));
  }

  #noteTry(control: Control, hasShown: boolean): void {
    const count = (key: string, ifShown?: number): unknown =>
      this.#misses.set(key, hasShown ? (ifShown ?? this.#misses.get(key) ?? 0) : (this.#misses.get(key) ?? 0) + 1);
    // The arrows of a tree share a label, and a few empty branches say nothing of the others.
    count(labelKey(control), Number.NEGATIVE_INFINITY);
    count(control.kind, 0);
    if (control.inDialog) count(`dialog ${control.kind}`);
  }

  #isWorthTrying(key: string, control: Control): boolean {
    if (control.role === 'back')
      return this.#mayGoBack || (!this.#tried.has(key) && this.#born.get(key) === 1 && this.stats.favours(control));
    if (this.#tried.has(key) || this.#pressedInVain.has(actionOf(control))) return false;
    const isSpent = (name: string, most: number): boolean => (this.#misses.get(name) ?? 0) >= most;
    const isKindSpent =
      (control.role !== 'onward' && isSpent(control.kind, MOST_MISSES.kind)) ||
      (control.inDialog && !control.showsMore && isSpent(`dialog ${control.kind}`, MAX_MISSES_IN_DIALOG));
    return (
      control.role === 'chosen' ||
      (!isKindSpent && !isSpent(labelKey(control), MOST_MISSES.label) && this.stats.favours(control))
    );
  }

  #rankOf(control: Control): number {
    if (control.isHidden && control.role !== 'chosen') return HIDDEN_RANK;
    if (control.inMenu && !control.showsMore && control.role !== 'hover') return FRAME_RANK;
    const rank = control.role === 'open' && control.hasPopup ? POPUP_RANK : RANKS[control.role];
    return Math.max(rank, this.#groups.canWait(control) ? REPETITIVE_RANK : 0);
  }

  /** Many open panels make a page slow to answer, so at first small groups go before large ones, and lone controls last. */
  #turnOf(groupSize: number): number {
    if (groupSize < SMALL_GROUP) return 0;
    return this.#surveys < EARLY_SURVEYS ? -1 / groupSize : -groupSize;
  }

  /** The latest control that has kept giving, as it is now drawn. */
  #repeat(): Press | undefined {
    for (let last = this.#repeaters.at(-1); last; last = this.#repeaters.at(-1)) {
      const { id, kind } = last.control;
      const misses = this.#misses.get(`repeat ${kind}`) ?? 0;
      const isSpent = !last.isPromising && (misses >= MOST_MISSES.repeat || (this.isNarrowed && misses >= 0));
      const name = labelKey(last.control);
      const shown = isSpent ? [] : [...this.#controls.values()].filter(({ isHidden }) => !isHidden);
      const namesakes = shown.filter((each) => labelKey(each) === name);
      const control =
        shown.find((each) => each.id === id && !each.isOn) ?? (namesakes.length <= 2 ? namesakes[0] : undefined);
      this.#lastPressed = control ? [control] : [];
      if (control) return { control, together: [], isRepeat: true };
      this.#repeaters.pop();
    }
    return undefined;
  }

  #noteHistory(control: Control, { hasGained, hasReplaced, hasLeft }: Effect): void {
    const [key = ''] = [...this.#controls].find(([, each]) => each === control) ?? [];
    if (hasLeft) this.#history.noteReturn(key, this.#born.get(key) ?? 0);
    else if (hasGained || (turnsPages(control) && hasReplaced) || control.role === 'switch')
      this.#history.note({ key, control, survey: this.#surveys + 1 });
  }

  #noteRepeat({ hasGained, hasLeft, hasReplaced, drawing }: Effect): void {
    const repeater = this.#repeaters.at(-1) as Repeater;
    const { kind } = repeater.control;
    const isRetracing = hasReplaced && drawing && repeater.retraced && !repeater.retraced.has(drawing);
    if (hasGained) repeater.retraced = undefined;
    repeater.retraced?.add(drawing);
    if (hasLeft || !(hasGained || isRetracing)) this.#repeaters.pop();
    this.#misses.set(`repeat ${kind}`, hasGained ? -Infinity : (this.#misses.get(`repeat ${kind}`) ?? 0) + 1);
  }

  /** Another tab or view has its own pager, and may have a way back to the controls that it has displaced. */
  #noteNewView(): void {
    this.#mayGoBack = true;
    for (const [key, control] of this.#tried) if (turnsPages(control)) this.#tried.delete(key);
  }

  #noteGroup(control: Control, keepsPrevious: boolean | undefined): void {
    const first = this.#groups.noteSingle(control, keepsPrevious);
    if (first?.role !== 'open') return;
    // The second has closed the first, whose panel may not have been looked into.
    for (const [key, each] of this.#tried) if (each.id === first.id) this.#tried.delete(key);
  }
}
