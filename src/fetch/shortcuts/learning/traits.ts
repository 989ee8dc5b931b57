/** The ways in which a script could have picked the place at which it adds something. Pure. */
import { type AnyNode, type Element, isTag } from 'domhandler';
import { UNSEEN } from '../../../extract/notes.js';
import type { Position } from './edits.js';

function namesOf({ attribs }: Element): string[] {
  const names = (attribs.class?.match(/\S+/g) ?? []).map((name) => `.${name}`);
  for (const key in attribs) {
    if (key === 'id') names.push(`#${attribs.id}`);
    else if (key === 'role' || key.startsWith('data-'))
      names.push(`[${key}]`, `[${key}=${attribs[key]?.slice(0, 100)}]`);
  }
  return names;
}

/** The ways in which a selector could describe an element: by its own names, its parent's or its grandparent's. Each begins with its tag. */
export function traitsOf(element: Element): string[] {
  const traits = [element.name, ...namesOf(element).map((name) => element.name + name)];
  let outer = element.parent;
  for (const step of ['<', '<<']) {
    if (!outer || !isTag(outer)) break;
    for (const name of [outer.name, ...namesOf(outer)]) traits.push(element.name + step + name);
    outer = outer.parent;
  }
  return traits;
}

export const tagOf = (trait: string): string => trait.split(/[.#[<]/, 1)[0] as string;

function firstShown(from: AnyNode | null, step: 'next' | 'prev'): Element | undefined {
  for (let node = from; node; node = node[step]) if (isTag(node) && !UNSEEN.has(node.name)) return node;
  return undefined;
}

/** The element on the other side of what is added at `anchor`. The script may as well have gone by that one. */
export function neighbourOf(anchor: Element, position: Position): Element | undefined {
  if (position === 'first') return firstShown(anchor.firstChild, 'next');
  if (position === 'last') return firstShown(anchor.lastChild, 'prev');
  if (position === 'after') return firstShown(anchor.next, 'next');
  return position === 'before' ? firstShown(anchor.prev, 'prev') : undefined;
}
