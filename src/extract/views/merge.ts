/** Merges a view of an element into what earlier views showed of it. Nothing is ever taken out. Pure. */
import { differInNumbersAlone, FIELD_CHARS, firstText, isList, isSameThing, withContent } from './compare.js';
import { Part } from './part.js';
import { kindOf, type ViewNode } from './view.js';

/** What led to a view. */
export interface Cause {
  /** The controls that were pressed, and their ancestors, as the views before and after have them. */
  readonly controls?: readonly ViewNode[];
  readonly ancestors?: readonly ViewNode[];
  /** A list that recycles its rows shows some of them again after each step. */
  readonly isScroll?: boolean;
}

/** A control with fewer characters than this has only a label, whose change from "Show" to "Hide" reveals nothing. */
const LABEL_CHARS = 60;

/** A child in the new view, with the part that it is, if that is known. */
interface Pair {
  readonly view: ViewNode;
  part?: Part;
  /** The part whose place it has taken. */
  replaces?: Part;
}

const shapeOf = (view: ViewNode): string => view.key || `\n${kindOf(view)} ${view.attribs.id}`;

export class Merge {
  /** The parts that are new, or that have come back after they were left on hold. */
  readonly added: Part[] = [];
  readonly #isScroll: boolean;
  readonly #controls: Set<string>;
  readonly #ancestors: Set<string>;

  constructor(cause: Cause) {
    this.#isScroll = cause.isScroll ?? false;
    this.#controls = new Set(withContent(cause.controls ?? []).map(({ key }) => key));
    this.#ancestors = new Set([...this.#controls, ...withContent(cause.ancestors ?? []).map(({ key }) => key)]);
  }

  into(parent: Part, view: ViewNode): void {
    if (parent.latest.key === view.key) return;
    const before = parent.latest;
    parent.latest = view;
    if (!parent.keys.includes(view.key)) parent.keys.push(view.key);
    if (this.#isRelabelled(before, view)) return;

    const pairs = pairEquals(parent.children, view.children);
    const hasRows = isList(before, this.#isScroll) || isList(view, this.#isScroll);
    this.#pairChanged(parent.children, pairs, hasRows);
    if (!hasRows && !this.#isScroll) this.#unpairFields(pairs);
    for (const { part, view: child } of pairs) {
      if (part?.isOnHold && !part.isCurrent && child.key) this.added.push(part);
      if (part) this.into(part, child);
    }
    this.#insert(parent, pairs, hasRows && !this.#isScroll);
  }

  #isRelabelled(before: ViewNode, after: ViewNode): boolean {
    const wasPressed = this.#controls.has(before.key) || this.#controls.has(after.key);
    return wasPressed && Math.max(before.chars, after.chars) < LABEL_CHARS && after.runs <= Math.max(1, before.runs);
  }

  /** Gives each changed child a part of its kind that has left the view: the one that began alike, or else the next. */
  #pairChanged(parts: readonly Part[], pairs: readonly Pair[], hasRows: boolean): void {
    const paired = new Set(pairs.map(({ part }) => part));
    const indexes = new Map(parts.map((part, index) => [part, index]));
    const left = parts.filter((part) => part.isCurrent && !paired.has(part));
    const changed = pairs.filter(({ part, view }) => !part && view.key);
    const isRow = hasRows && Math.max(changed.length, left.filter(({ latest }) => latest.key).length) > 1;
    const nameOf = (view: ViewNode): string => `${kindOf(view)} ${firstText(view)}`;
    const wanted = new Set(changed.map(({ view }) => nameOf(view)));
    const namesakes = new Map(left.toReversed().map((part) => [nameOf(part.latest), part]));
    const others = left.filter(
      (part) => !wanted.has(nameOf(part.latest)) || namesakes.get(nameOf(part.latest)) !== part,
    );
    let after = -1;
    for (const pair of pairs) {
      const { view } = pair;
      if (pair.part && view.key) after = indexes.get(pair.part) as number;
      if (pair.part || !view.key) continue;
      const isNext = (part: Part): boolean =>
        (indexes.get(part) as number) > after && this.#isOfKind(part.latest, view);
      const namesake = namesakes.get(nameOf(view));
      const at = namesake ? -1 : others.findIndex(isNext);
      const old = namesake ?? (at < 0 ? undefined : others.splice(at, 1)[0]);
      namesakes.delete(nameOf(view));
      if (!old) continue;
      after = indexes.get(old) as number;
      if (this.#continues(old, view, isRow)) pair.part = old;
      else pair.replaces = old;
    }
  }

  /** A press may change the class of its control. */
  #isOfKind(before: ViewNode, after: ViewNode): boolean {
    const isPressed = before.name === after.name && this.#controls.has(before.key) && this.#controls.has(after.key);
    return isPressed || kindOf(before) === kindOf(after);
  }

  #continues({ latest, keys }: Part, view: ViewNode, isRow: boolean): boolean {
    if (view.name === '#text' || view.mark !== latest.mark || !keys.some(Boolean)) return false;
    return (
      this.#ancestors.has(latest.key) ||
      this.#ancestors.has(view.key) ||
      isSameThing(latest, view, isRow, this.#isScroll)
    );
  }

  /** Where records have no element around each, the fields after a new name are the new record's, though not new. */
  #unpairFields(pairs: readonly Pair[]): void {
    const isField = ({ name, chars, runs, key }: ViewNode): boolean =>
      chars <= FIELD_CHARS && runs <= 1 && !this.#ancestors.has(key) && !/^(button|footer|nav|td|th)$/.test(name);
    let inRecord = false;
    for (const pair of pairs) {
      const { view, part, replaces } = pair;
      if (!view.key) continue;
      if (replaces?.latest.key) inRecord ||= isField(view) && !differInNumbersAlone(view, replaces.latest);
      else if (part && inRecord && isField(view)) pair.part = undefined;
      else if (part) inRecord = false;
    }
  }

  /** New children go before the next known one, and so after those that they replaced. */
  #insert(parent: Part, pairs: readonly Pair[], afterOldRows: boolean): void {
    const parts = parent.children;
    const paired = new Set(pairs.map(({ part }) => part));
    const indexes = new Map(parts.map((part, index) => [part, index]));
    const isGone = (part: Part): boolean => !paired.has(part) && part.latest.key !== '';
    const earliest = afterOldRows ? parts.findLastIndex((part) => part.isCurrent && isGone(part)) + 1 : 0;
    const inserted = new Map<number, Part[]>();
    let run: Pair[] = [];
    const insertRun = (at: number): void => {
      const fresh = run.some(({ view }) => view.key) ? run.map((pair) => this.#partOf(parent, pair)) : [];
      const first = fresh.find(({ latest }) => latest.key);
      const previous = first && parts.findLast((part, index) => index < at && part.latest.key);
      if (first && previous && isGone(previous)) first.startsLine = true;
      if (first) inserted.set(at, [...(inserted.get(at) ?? []), ...fresh]);
      run = [];
    };
    for (const pair of pairs) {
      const { part, view, replaces } = pair;
      if (part && view.key) insertRun(Math.max(earliest, indexes.get(part) as number));
      else if (!part || isSeparator(view)) run.push(pair);
      if (replaces && !replaces.keys.some(Boolean)) insertRun(indexes.get(replaces) as number);
    }
    insertRun(parts.length);
    for (const part of parts) part.isCurrent = paired.has(part);
    if (inserted.size)
      parent.children = [
        ...parts.flatMap((part, at) => [...(inserted.get(at) ?? []), part]),
        ...(inserted.get(parts.length) ?? []),
      ];
  }

  #partOf(parent: Part, { view, replaces }: Pair): Part {
    const part = Object.assign(new Part(view, parent), { isOnHold: true });
    if (replaces && !replaces.keys.some(Boolean)) part.fills = replaces;
    this.added.push(part);
    return part;
  }
}

/** A space or a break between new children is theirs, though the old ones had one like it. */
const isSeparator = ({ name }: ViewNode): boolean => name === '#text' || name === 'br';

/** Pairs each child with a part that has shown the same. A part serves once, so two rows that look alike stay two. */
function pairEquals(parts: readonly Part[], views: readonly ViewNode[]): Pair[] {
  const byShape = new Map<string, Part[]>();
  const offer = (shape: string, part: Part): void =>
    void (byShape.get(shape)?.push(part) ?? byShape.set(shape, [part]));
  for (const part of parts) if (part.isCurrent) offer(shapeOf(part.latest), part);
  for (const part of parts)
    for (const key of part.keys) if (key && !(part.isCurrent && key === part.latest.key)) offer(key, part);
  // Of several that look alike, each is the one that stood in its place.
  const current = parts.filter(({ isCurrent }) => isCurrent);
  const unmoved = views.map((view, at) => {
    const part = current.length === views.length ? current[at] : undefined;
    return part && shapeOf(part.latest) === shapeOf(view) ? part : undefined;
  });
  const taken = new Set(unmoved);
  const take = (view: ViewNode, at: number): Pair => {
    if (unmoved[at]) return { view, part: unmoved[at] };
    const candidates = byShape.get(shapeOf(view)) ?? [];
    let part = candidates.shift();
    while (part && taken.has(part)) part = candidates.shift();
    if (part) taken.add(part);
    return { view, part };
  };
  return views.map(take);
}
