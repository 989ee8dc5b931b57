/** Controls of one kind are pressed together, once two of them have been seen to stay open side by side. Pure. */
import type { Control } from '../page/agent/explore/controls.js';

/** So many are pressed together before their cost is known. */
const FIRST_BATCH = 32;
/** A group this large is opened before what is in its panels is looked at. */
const LARGE_GROUP = 8;

interface Group {
  readonly first: Control;
  /** Unknown until a second member has shown something. */
  staysOpen?: boolean;
  msEach?: number;
  /** Its last batch showed little that the page does not show elsewhere. */
  isRepetitive?: boolean;
}

export const labelKey = ({ kind, label }: Control): string => `${kind} ${label}`;
export const isPanel = ({ role, hasPopup }: Control): boolean => role === 'open' && !hasPopup;

/**
 * Openers of one kind are a group, and so are those that share a class, whatever box each stands in. Tabs are one only
 * with their namesakes in other tab bars.
 */
export function groupOf(control: Control): string {
  if (control.role === 'switch') return labelKey(control);
  const own = control.kind.slice(control.kind.lastIndexOf('>') + 1);
  return isPanel(control) && !own.endsWith('.') ? own : control.kind;
}

/** Gives how many of `controls` are in the group of one. */
export function groupSizes(controls: readonly Control[]): (control: Control) => number {
  const sizes = new Map<string, number>();
  for (const name of controls.map(groupOf)) sizes.set(name, (sizes.get(name) ?? 0) + 1);
  return (control) => sizes.get(groupOf(control)) ?? 0;
}

export class Groups {
  readonly #groups = new Map<string, Group>();
  /** The group of the last large batch, whose rest counts as large too. */
  #lastBatch?: string;

  /** Its group may wait until the rest of the page has been opened. */
  canWait(control: Control): boolean {
    return this.#groups.get(groupOf(control))?.isRepetitive ?? false;
  }

  /** A control of the latest group that has been begun and should be finished before anything else. */
  unfinished(untried: readonly Control[]): Control | undefined {
    for (const [name, { first, staysOpen, isRepetitive }] of [...this.#groups].reverse()) {
      const members = staysOpen === false || isRepetitive ? [] : untried.filter((control) => groupOf(control) === name);
      if (staysOpen ? members.length : isPanel(first) && members.length >= LARGE_GROUP) return members[0];
    }
    return undefined;
  }

  /** It opens one of many panels that are not known to close each other. `size` is how many are left. */
  isPromising(control: Control, size: number): boolean {
    const isLarge = size >= LARGE_GROUP || groupOf(control) === this.#lastBatch;
    return isPanel(control) && isLarge && this.#groups.get(groupOf(control))?.staysOpen !== false;
  }

  /** The others to press with `control`: as many as are likely to be drawn within `ms`. */
  companions(control: Control, untried: readonly Control[], ms: number): Control[] {
    const name = groupOf(control);
    const { staysOpen, msEach } = this.#groups.get(name) ?? {};
    const count = msEach === undefined ? FIRST_BATCH : Math.floor(ms / msEach);
    const others = staysOpen ? untried.filter((each) => each !== control && groupOf(each) === name) : [];
    return others.slice(0, Math.max(0, count - 1));
  }

  /** A control, pressed alone, showed something. Gives the one before it, if that has been closed by it. */
  noteSingle(control: Control, keepsPrevious: boolean | undefined): Control | undefined {
    const group = this.#groups.get(groupOf(control));
    if (!group) this.#groups.set(groupOf(control), { first: control });
    if (!group || group.staysOpen !== undefined) return undefined;
    // Another kind of control has closed the one before, which says nothing of this kind.
    if (keepsPrevious === undefined) return undefined;
    // Plain controls of one kind may do unlike things, so only namesakes are taken for a group.
    group.staysOpen = keepsPrevious && (control.role !== 'plain' || group.first.label === control.label);
    return keepsPrevious ? undefined : group.first;
  }

  noteBatch(control: Control, count: number, ms: number, isRepetitive: boolean): void {
    const group = this.#groups.get(groupOf(control));
    // A few controls say little of a hundred, since every move has a cost of its own.
    if (!group || count < LARGE_GROUP) return;
    Object.assign(group, { msEach: Math.max(ms, 1) / count, isRepetitive });
    this.#lastBatch = groupOf(control);
  }
}
