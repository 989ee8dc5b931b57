/** What scripts did to a page's text and links, as edits to the tree that its server sent. Pure. */
import { diffArrays } from 'diff';
import { type AnyNode, type Element, isTag, isText } from 'domhandler';
import { shownValue } from '../../../extract/form-values.js';
import { UNSEEN } from '../../../extract/notes.js';

export type Position = 'before' | 'after' | 'first' | 'last' | 'children' | 'self';

/** `nodes` go at a position of `anchor`. At `children` and `self` they replace what is there. */
export interface Edit {
  readonly anchor: Element;
  readonly position: Position;
  readonly nodes: readonly AnyNode[];
}

/** Beyond this many changes among an element's children, they count as replaced. */
const MOST_CHANGES = 200;

const isShown = (node: AnyNode): boolean =>
  isTag(node) ? !UNSEEN.has(node.name) : isText(node) && /\S/.test(node.data);
const classesOf = ({ attribs }: Element): string[] => attribs.class?.match(/\S+/g) ?? [];

function isSameElement(a: AnyNode, b: AnyNode): boolean {
  if (!isTag(a) || !isTag(b) || a.name !== b.name) return false;
  if (a.attribs.id) return a.attribs.id === b.attribs.id;
  const [before, after] = [classesOf(a), classesOf(b)];
  return !before.length || before.some((name) => after.includes(name));
}

const substances = new WeakMap<AnyNode, string>();

/** A node's text without its spaces, with a null character for each link or frame. */
export function substanceOf(node: AnyNode): string {
  if (isText(node)) return node.data.replace(/\s+/g, '');
  if (!isTag(node) || UNSEEN.has(node.name)) return '';
  let substance = substances.get(node);
  if (substance === undefined) {
    const { href = '#' } = node.attribs;
    const isLink = /^(a|area)$/.test(node.name) ? /^(?!#(?![/!])|javascript:)/.test(href) : node.name === 'iframe';
    substance =
      (isLink ? '\0' : '') + (shownValue(node)?.replace(/\s+/g, '') ?? node.children.map(substanceOf).join(''));
    substances.set(node, substance);
  }
  return substance;
}

function keyOf(node: AnyNode): string {
  if (!isTag(node)) return ` ${substanceOf(node)}`;
  return `${node.name} ${substanceOf(node) || `\n${node.attribs.id} ${node.attribs.class}`}`;
}

/** The children of `wrapper`, flattened down to `inner`, if a script has only put `inner` inside it. */
function unwrapped(wrapper: AnyNode, inner: AnyNode): AnyNode[] | undefined {
  if (keyOf(wrapper) === keyOf(inner)) return [wrapper];
  const children = isTag(wrapper) ? wrapper.children.filter(isShown) : [];
  const at = children.findIndex((child) => substanceOf(child).includes(substanceOf(inner)));
  const within = children[at] && unwrapped(children[at], inner);
  return within && children.toSpliced(at, 1, ...within);
}

class Differ {
  readonly edits: Edit[] = [];

  element(raw: Element, rendered: Element): void {
    if (substanceOf(raw) === substanceOf(rendered)) return;
    if (shownValue(rendered) !== undefined) {
      this.edits.push({ anchor: raw, position: 'self', nodes: [rendered] });
      return;
    }
    const [before, after] = [raw.children.filter(isShown), rendered.children.filter(isShown)];
    const start = this.edits.length;
    if (this.#children(raw, before, after)) return;
    this.edits.splice(start, Number.POSITIVE_INFINITY, { anchor: raw, position: 'children', nodes: rendered.children });
  }

  /** False if the changes cannot be told from the children that stayed. */
  #children(parent: Element, before: AnyNode[], after: AnyNode[]): boolean {
    const changes = diffArrays(before.map(keyOf), after.map(keyOf), { maxEditLength: MOST_CHANGES });
    if (!changes) return false;
    let [from, to, fromEnd, toEnd] = [0, 0, 0, 0];
    for (const { added, removed, count } of [...changes, { added: false, removed: false, count: 0 }]) {
      if (added) toEnd += count;
      else if (removed) fromEnd += count;
      else {
        if (!this.#run(parent, before, [from, fromEnd], after.slice(to, toEnd))) return false;
        from = fromEnd += count;
        to = toEnd += count;
      }
    }
    return true;
  }

  /** The siblings from `start` to `end` have become `drawn`. */
  #run(parent: Element, siblings: AnyNode[], [start, end]: [number, number], drawn: AnyNode[]): boolean {
    for (let index = start; index < end; index++) {
      const node = siblings[index] as AnyNode;
      if (!isTag(node)) return false;
      const wrapper = substanceOf(node) ? drawn.find((each) => unwrapped(each, node)) : undefined;
      const at = drawn.findIndex((each) => each === wrapper || isSameElement(node, each));
      const counterpart = drawn[at];
      if (!counterpart || !isTag(counterpart)) {
        if (substanceOf(node)) this.edits.push({ anchor: node, position: 'self', nodes: [] });
        continue;
      }
      this.#insert(parent, siblings, index, drawn.splice(0, at + 1).slice(0, -1));
      const parts = counterpart === wrapper ? unwrapped(counterpart, node) : undefined;
      if (!parts) this.element(node, counterpart);
      else {
        const inner = parts.findIndex((part) => keyOf(part) === keyOf(node));
        this.#add(node, 'before', parts.slice(0, inner));
        this.#add(node, 'after', parts.slice(inner + 1));
      }
    }
    this.#insert(parent, siblings, end, drawn);
    return true;
  }

  #insert(parent: Element, siblings: AnyNode[], index: number, nodes: AnyNode[]): void {
    const [previous, next] = [siblings[index - 1], siblings[index]];
    if (!next) this.#add(parent, 'last', nodes);
    else if (!previous) this.#add(parent, 'first', nodes);
    else if (isTag(previous)) this.#add(previous, 'after', nodes);
    else if (isTag(next)) this.#add(next, 'before', nodes);
  }

  #add(anchor: Element, position: Position, nodes: readonly AnyNode[]): void {
    if (nodes.some(substanceOf)) this.edits.push({ anchor, position, nodes });
  }
}

export function editsBetween(raw: Element, rendered: Element): Edit[] {
  const differ = new Differ();
  differ.element(raw, rendered);
  return differ.edits;
}
