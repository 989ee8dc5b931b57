/** Which elements a site's style sheets hide, strike out or set as code, so that a server's page can be told too. Pure. */
import { type AnyNode, type Element, isTag } from 'domhandler';
import { isMenu } from '../../../content/landmarks.js';
import { NOTES, UNSEEN } from '../../../extract/notes.js';
import { remembering } from '../../../text/word-cache.js';

const MAX_KEYS = 20_000;
/** A rule such as `.sold .in-stock` looks this many elements upwards. */
const CONTEXT_DEPTH = 3;
const STYLE_NOTES: readonly string[] = [NOTES.hidden, NOTES.struck, NOTES.code];
/** The element has no note; or it has had several, and so is given none. */
const [PLAIN, MIXED] = ['', '?'];

export type SavedVisibility = readonly (readonly [string, string])[];

const withoutNumbers = remembering((name) => name.replace(/\d+/g, '0'));

function nameOf(node: AnyNode | null): string {
  if (!node || !isTag(node)) return '';
  // These are often named after the page.
  if (/^(html|body|article)$/.test(node.name)) return node.name;
  return withoutNumbers(`${node.name}.${node.attribs.class ?? ''}`);
}

/** What a selector would know the element by. */
function kindOf(element: Element): string {
  const { name, attribs, parent } = element;
  if (attribs.class) return nameOf(element);
  return attribs.id ? `${name}#${attribs.id.replace(/\d+/g, '0')}` : `${name} < ${nameOf(parent)}`;
}

function contextOf(element: Element): string {
  const names = [kindOf(element)];
  for (let outer = element.parent; outer && names.length <= CONTEXT_DEPTH; outer = outer.parent)
    names.push(nameOf(outer));
  return names.join(' in ');
}

/** Calls `visit` on each element outside the menus, and goes into it unless that gives false. */
function walk(parent: Element, visit: (element: Element) => boolean): void {
  for (const child of parent.children) {
    if (!isTag(child) || !child.children.length || UNSEEN.has(child.name) || isMenu(child, true)) continue;
    // Markup that hides itself needs no note, and a script may hide any element that way.
    if ('hidden' in child.attribs || /display:\s*none/.test(child.attribs.style ?? '')) continue;
    if (visit(child) && !/^(svg|math|select|pre|code)$/.test(child.name)) walk(child, visit);
  }
}

export class Visibility {
  /** The note of each kind that has ever had one, and of each context in which such a kind has stood. */
  readonly #notes: Map<string, string>;

  constructor(saved: SavedVisibility = []) {
    this.#notes = new Map(saved);
  }

  /** Scripts change classes, so a context that only the server's page has is given what its kind had. */
  learn(rendered: Element, served: Element): void {
    const seen: [Element, string][] = [];
    walk(rendered, (element) => {
      const note = STYLE_NOTES.find((each) => each in element.attribs) ?? PLAIN;
      seen.push([element, note]);
      if (note) this.#note(kindOf(element), note);
      return note === PLAIN || note === NOTES.struck;
    });
    for (const [element, note] of seen.filter(([each]) => this.#notes.has(kindOf(each))))
      for (const key of [kindOf(element), contextOf(element)]) this.#note(key, note);
    this.#eachStyled(served, (element, note) => {
      if (note === undefined) this.#note(contextOf(element), this.#notes.get(kindOf(element)) as string);
    });
  }

  /** The elements of a kind that a style has hidden or marked before, which stand in a context that is new. */
  unknownIn(served: Element): string[] {
    const unknown = new Set<string>();
    this.#eachStyled(served, (element, note) => {
      if (note === undefined) unknown.add(`style\n${contextOf(element)}`);
    });
    return [...unknown];
  }

  /** Writes the notes into a server's tree, and gives their number. */
  applyTo(served: Element): number {
    let noted = 0;
    this.#eachStyled(served, (element, note) => {
      if (!note || note === MIXED) return;
      element.attribs[note] = '';
      noted++;
    });
    return noted;
  }

  save(): SavedVisibility {
    return [...this.#notes];
  }

  #eachStyled(body: Element, visit: (element: Element, note: string | undefined) => void): void {
    if (!this.#notes.size) return;
    walk(body, (element) => {
      if (!this.#notes.has(kindOf(element))) return true;
      const context = contextOf(element);
      visit(element, this.#notes.get(context));
      const note = this.#notes.get(context);
      return note !== NOTES.hidden && note !== NOTES.code;
    });
  }

  #note(key: string, note: string): void {
    const known = this.#notes.get(key);
    if (known !== undefined) this.#notes.set(key, known === note ? note : MIXED);
    else if (this.#notes.size < MAX_KEYS) this.#notes.set(structuredClone(key), note);
  }
}
