/** Which elements a site's style sheets set apart from the words that they touch, or break into lines. Pure. */
import { type AnyNode, type Element, isTag, isText } from 'domhandler';
import { defaultDisplay, hasInnerBreak, NOTES, UNSEEN } from '../../../extract/notes.js';
import { type SavedVisibility, Visibility } from './visibility.js';

const MOST_KEYS = 20_000;
const WORD_EDGES = /^[\p{L}\p{N}]{2}$/u;
const [PLAIN, MIXED] = ['', '?'];

const LAYOUT_STYLE = /(?:display|vertical-align|float|position):\s*[\w-]+|margin|padding/g;

/**
 * An element that begins or ends between two characters: `word` if both are letters or digits.
 * `lines` is any other with a line break in its own text.
 */
type Contact = 'word' | 'sign' | 'code' | 'lines';

const noteOf = (contact: Contact): string => (contact === 'lines' ? NOTES.lines : NOTES.display);

/** Finds the elements whose style the browser reads, as `page/agent/notes.ts` does. */
class ContactFinder {
  readonly contacts = new Map<Element, Contact>();
  #last = '';
  #edges: Element[] = [];
  #hasClosedLink = false;

  walk(nodes: readonly AnyNode[], inCode: boolean): void {
    for (const node of nodes) {
      if (isText(node)) this.#meet(node.data, inCode);
      else if (isTag(node)) this.#enter(node, inCode);
    }
  }

  #meet(text: string, inCode: boolean): void {
    if (!text) return;
    const gap = inCode ? /\n/ : /\s/;
    const pair = this.#last + text.charAt(0);
    if (this.#last && !gap.test(pair)) {
      const contact = inCode ? 'code' : WORD_EDGES.test(pair) ? 'word' : 'sign';
      for (const element of this.#edges) if (this.contacts.get(element) !== 'word') this.contacts.set(element, contact);
    }
    this.#edges.length = 0;
    this.#hasClosedLink = false;
    this.#last = text.charAt(text.length - 1);
  }

  #enter(element: Element, inCode: boolean): void {
    const { name, children } = element;
    const display = defaultDisplay(name);
    const isOpaque = UNSEEN.has(name) || name === 'svg' || name === 'math' || !children.length;
    const isApart = isOpaque ? display !== 'inline' : display === 'block' || display === 'spaced';
    if (isApart || (name === 'a' && this.#hasClosedLink && !inCode && !isOpaque)) this.#last = '';
    if (isOpaque) return;
    if (display === 'inline') this.#edges.push(element);
    this.walk(children, inCode || name === 'pre');
    const hasBreak = !inCode && name !== 'pre' && children.some((child) => isText(child) && hasInnerBreak(child.data));
    if (hasBreak && !this.contacts.has(element)) this.contacts.set(element, 'lines');
    if (isApart) this.#last = '';
    if (display === 'inline') this.#edges.push(element);
    this.#hasClosedLink ||= name === 'a';
  }
}

const nameOf = (node: AnyNode | null | undefined): string =>
  node && isTag(node) ? `${node.name}.${node.attribs.class ?? ''}` : '';

/** The most particular comes first. */
function keysOf(element: Element, contact: Contact): string[] {
  const own = `${contact} ${nameOf(element)}${element.attribs.style?.match(LAYOUT_STYLE) ?? ''}`;
  if (contact === 'code' && element.attribs.class) return [own];
  const near = `${own} < ${nameOf(element.parent)}`;
  return [`${near} < ${nameOf(element.parent?.parent)}`, near, own];
}

export interface Contacts {
  readonly body: Element;
  readonly touching: ReadonlyMap<Element, Contact>;
}

export function contactsIn(body: Element): Contacts {
  const finder = new ContactFinder();
  finder.walk(body.children, false);
  return { body, touching: finder.contacts };
}

export interface SavedDisplays {
  readonly known: readonly (readonly [string, string])[];
  readonly visibility: SavedVisibility;
}

export class Displays {
  readonly #known: Map<string, string>;
  readonly #visibility: Visibility;

  constructor(saved?: SavedDisplays) {
    this.#known = new Map(saved?.known);
    this.#visibility = new Visibility(saved?.visibility);
  }

  /** `body` is a rendered page's, with its notes. `served` is the same page's as its server sent it. */
  learn(body: Element, served: Element): void {
    this.#visibility.learn(body, served);
    for (const [element, contact] of contactsIn(body).touching) {
      const display = element.attribs[noteOf(contact)] ?? PLAIN;
      for (const key of keysOf(element, contact)) {
        const known = this.#known.get(key);
        if (known !== undefined && known !== display) this.#known.set(key, MIXED);
        else if (known === undefined && this.#known.size < MOST_KEYS) this.#known.set(structuredClone(key), display);
      }
    }
  }

  /** As marks, the named elements in a server's tree that join two words and have never been seen rendered. */
  unknownOf({ body, touching }: Contacts): string[] {
    const marks = new Set(this.#visibility.unknownIn(body));
    for (const [element, contact] of touching) {
      if (contact !== 'word' || (!element.attribs.class && element.name !== 'span')) continue;
      const key = keysOf(element, contact)[element.attribs.class ? 2 : 1] as string;
      if (!this.#known.has(key) && this.#known.size < MOST_KEYS) marks.add(`style\n${key.replace('word ', '')}`);
    }
    return [...marks];
  }

  /** Writes the notes into a server's tree, and gives their number. */
  applyTo({ body, touching }: Contacts): number {
    let noted = this.#visibility.applyTo(body);
    for (const [element, contact] of touching) {
      const display = keysOf(element, contact)
        .map((key) => this.#known.get(key))
        .find((each) => each !== undefined);
      if (!display || display === MIXED || noteOf(contact) in element.attribs) continue;
      element.attribs[noteOf(contact)] = display;
      noted++;
    }
    return noted;
  }

  save(): SavedDisplays {
    return { known: [...this.#known], visibility: this.#visibility.save() };
  }
}
