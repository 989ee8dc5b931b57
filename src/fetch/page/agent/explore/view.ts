/** Copies the document for Node to compose. Only what has changed since the last copy is copied and sent again. */
import { parentOf, upwardsFrom } from '../tree.js';

/** Children are texts, or the numbers of elements that were sent before. Elements are numbered in the order sent. */
export type PackedElement = [name: string, attribs: Record<string, string>, children: (string | number)[]];

export interface PackedView {
  /** The JSON of the elements that have not been sent yet, which crosses faster than their objects would. */
  readonly elements: string;
  readonly doctype: string;
  /** The root as it was when exploring began, and as it is now. */
  readonly first: number;
  readonly root: number;
  /** Each pressed control followed by its ancestors, before the press and again after it. */
  readonly paths: readonly (readonly number[])[];
}

interface Copy {
  readonly name: string;
  readonly attribs: Record<string, string>;
  readonly children: (Copy | string)[];
  id?: number;
  /** To the questions that `cachedWhileUnchanged` has numbered. */
  answers?: unknown[];
}

const WATCHED = { subtree: true, childList: true, characterData: true, attributes: true };
const NONE: readonly Element[] = [];

let copies = new WeakMap<Element, Copy>();
let first: Copy | undefined;
let sent = 0;
let questions = 0;
let pressed: Element[] = [];
let pathsBefore: Copy[][] = [];
const closedRoots = new WeakMap<Element, ShadowRoot>();
const observer = new MutationObserver(forgetChanged);

/** A closed shadow root that the HTML declared can be found only through DevTools. */
export const adoptRoot = (root: ShadowRoot): void => void closedRoots.set(root.host, root);

export function forgetCopy(start: Element | null): void {
  let element = start;
  while (element && copies.delete(element)) element = parentOf(element);
}

function forgetChanged(records: readonly MutationRecord[]): void {
  for (const { target, addedNodes } of records) {
    forgetCopy(target instanceof Element ? target : target instanceof ShadowRoot ? target.host : parentOf(target));
    // What comes back into the page may have changed while it was out of sight.
    for (const node of addedNodes)
      if (node instanceof Element && copies.delete(node))
        for (const each of node.querySelectorAll('*')) copies.delete(each);
  }
}

function copyChildren(parent: Node): Copy['children'] {
  const children: Copy['children'] = [];
  for (let node = parent.firstChild; node; node = node.nextSibling) {
    if (node instanceof Element) children.push(copyOf(node));
    else if (node instanceof Text)
      children.push((typeof children.at(-1) === 'string' ? children.pop() : '') + node.data);
  }
  return children;
}

function copyOf(element: Element): Copy {
  const known = copies.get(element);
  if (known) return known;
  const attribs: Record<string, string> = {};
  for (const name of element.getAttributeNames()) attribs[name] = element.getAttribute(name) ?? '';
  const children = copyChildren(element instanceof HTMLTemplateElement ? element.content : element);
  const shadow = element.shadowRoot ?? closedRoots.get(element);
  if (shadow) {
    observer.observe(shadow, WATCHED);
    children.unshift({ name: 'template', attribs: { shadowrootmode: shadow.mode }, children: copyChildren(shadow) });
  }
  const copy = { name: element.localName, attribs, children };
  copies.set(element, copy);
  return copy;
}

function pathsOf(controls: readonly Element[]): Copy[][] {
  forgetChanged(observer.takeRecords());
  return controls.filter(({ isConnected }) => isConnected).map((control) => [...upwardsFrom(control)].map(copyOf));
}

export function watchViews(isWanted: boolean): void {
  observer.disconnect();
  copies = new WeakMap();
  sent = 0;
  pressed = [];
  pathsBefore = [];
  if (isWanted) observer.observe(document, WATCHED);
  first = isWanted ? copyOf(document.documentElement) : undefined;
}

export function noteControls(controls: Element[]): void {
  pressed = controls;
  pathsBefore = pathsOf(controls);
}

/** Wraps a question about an element so that, while exploring, it is asked again only once something in it has changed. */
export function cachedWhileUnchanged<T>(ask: (element: Element) => T): (element: Element) => T {
  const question = questions++;
  return (element) => {
    const copy = first && copies.get(element);
    if (!copy) return ask(element);
    copy.answers ??= [];
    copy.answers[question] ??= ask(element);
    return copy.answers[question] as T;
  };
}

/** Something that no mutation shows has changed in the element. */
export function forgetAnswers(start: Element): void {
  for (let element = first && start; element; element = parentOf(element) ?? undefined) {
    const copy = copies.get(element);
    if (copy) copy.answers = undefined;
  }
}

/** Gives a search for the elements that pass `test`, in the order of the page. While exploring, it looks only at changes. */
export function finderOf(test: (element: Element) => boolean): (root: Element) => readonly Element[] {
  const find = cachedWhileUnchanged((element): readonly Element[] => {
    const found = test(element) ? [element] : [];
    add(element.shadowRoot, found);
    add(element, found);
    return found.length ? found : NONE;
  });
  function add(parent: ParentNode | null, found: Element[]): void {
    for (let child = parent?.firstElementChild; child; child = child.nextElementSibling)
      for (const each of find(child)) found.push(each);
  }
  return find;
}

export const hasSentViews = (): boolean => sent > 0;

export function takeView(): PackedView | undefined {
  if (!first) return undefined;
  const elements: PackedElement[] = [];
  const pack = (copy: Copy): number => {
    if (copy.id === undefined) {
      const children = copy.children.map((child) => (typeof child === 'string' ? child : pack(child)));
      elements.push([copy.name, copy.attribs, children]);
      copy.id = sent++;
    }
    return copy.id;
  };
  const paths = [...pathsBefore, ...pathsOf(pressed)].map((path) => path.map(pack));
  const roots = { first: pack(first), root: pack(copyOf(document.documentElement)) };
  const doctype = document.doctype ? new XMLSerializer().serializeToString(document.doctype) : '';
  return { ...roots, paths, doctype, elements: JSON.stringify(elements) };
}
