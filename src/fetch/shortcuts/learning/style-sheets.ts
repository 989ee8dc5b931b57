/** Which of a site's style sheets, and which of the names that they hide or strike out by, have been seen rendered. */
import type { Element } from 'domhandler';
import { textContent } from 'domutils';
import type { Answer } from '../../tab/answers.js';
import type { Evidence } from '../evidence.js';
import type { RawPage } from './scripts.js';

const CHANGES_TEXT = /display\s*:\s*none|line-through/i;
const CLASS_OR_ID = /[.#][A-Za-z_][\w-]*/g;
const MAX_NAMES = 20_000;

/** Each sheet's address, class as `.name` and id as `#name`, with whether a rendered page has had it. */
export type SavedStyleSheets = readonly (readonly [string, boolean])[];

/** The names in the selectors of the rules that hide or strike out. */
function namesIn(css: string): string[] {
  return css.split('}').flatMap((rule) => {
    const [selectors = '', declarations = ''] = rule.split('{').slice(-2);
    return (CHANGES_TEXT.test(declarations) && selectors.match(CLASS_OR_ID)) || [];
  });
}

function namesOf(elements: readonly Element[]): string[] {
  const [classLists, ids] = [new Set<string>(), new Set<string>()];
  for (const { attribs } of elements) {
    if (attribs.class) classLists.add(attribs.class);
    if (attribs.id) ids.add(`#${attribs.id}`);
  }
  return [...[...classLists].flatMap((list) => list.split(/\s+/).map((name) => `.${name}`)), ...ids];
}

/** A query often holds no more than the sheet's version. */
function sheetsOf({ url, elements }: RawPage): string[] {
  return elements
    .filter(({ name }) => name === 'link')
    .flatMap(({ attribs }) => {
      const isSheet = /\bstylesheet\b/i.test(attribs.rel ?? '');
      const address = isSheet && attribs.href && URL.parse(attribs.href, url);
      return address ? address.origin + address.pathname : [];
    });
}

export class StyleSheets {
  readonly #isSeen: Map<string, boolean>;
  readonly #readAddresses = new Set<string>();

  constructor(saved: SavedStyleSheets = []) {
    this.#isSeen = new Map(saved);
  }

  /** The sources of the sheets that a full load is the first to bring. */
  async unreadIn({ answers, bodyOf }: Evidence): Promise<string[]> {
    const read = async (answer: Answer): Promise<string> => {
      if (answer.kind !== 'style' || this.#readAddresses.has(answer.url)) return '';
      const source = await bodyOf(answer);
      if (source && this.#readAddresses.size < MAX_NAMES) this.#readAddresses.add(answer.url);
      return source ?? '';
    };
    return Promise.all(answers.map(read));
  }

  /** The page has been rendered, with sheets that have these `sources`. */
  learn(page: RawPage, sources: readonly string[]): void {
    for (const css of sources) this.#read(css);
    for (const name of this.#unseenIn(page)) this.#set(name, true);
  }

  /** As signals, what only the browser can tell the effect of. */
  unknownOf(page: RawPage): string[] {
    return this.#unseenIn(page).map((name) => `style\n${name}`);
  }

  save(): SavedStyleSheets {
    return [...this.#isSeen];
  }

  #unseenIn(page: RawPage): string[] {
    for (const element of page.elements) if (element.name === 'style') this.#read(textContent(element));
    const names = namesOf(page.elements).filter((name) => this.#isSeen.get(name) === false);
    return [...new Set([...sheetsOf(page).filter((address) => !this.#isSeen.get(address)), ...names])];
  }

  #read(css: string): void {
    for (const name of namesIn(css)) if (!this.#isSeen.has(name)) this.#set(name, false);
  }

  #set(name: string, isSeen: boolean): void {
    if (this.#isSeen.has(name) || this.#isSeen.size < MAX_NAMES) this.#isSeen.set(structuredClone(name), isSeen);
  }
}
