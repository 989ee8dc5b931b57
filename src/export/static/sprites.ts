/** A `<use>` may not name another file, from disk or as `data:`. So what it shows is copied to its side. */
import { unescape as unescapeUrl } from 'node:querystring';
import { parseFragment, serializeOuter } from 'parse5';
import type { Resources } from './resources.js';
import { attribute, type Element, elementsIn, setAttribute } from './tree.js';

/** What a symbol may refer to. */
const SHARED = /^(linearGradient|radialGradient|pattern|clipPath|mask|filter|style)$/;

export class Sprites {
  readonly #files = new Map<string, Element[]>();
  #copies = 0;

  constructor(private readonly find: Resources) {}

  /** Gives the `<defs>` to put beside `use`, and points that to it. Undefined if the file was not kept. */
  defsFor(use: Element, url: string): Element | undefined {
    const resource = this.find(url);
    if (!resource) return undefined;
    const elements = this.#files.get(resource.url) ?? elementsIn(parseFragment(resource.read()?.toString() ?? ''));
    this.#files.set(resource.url, elements);
    const id = unescapeUrl(new URL(url).hash.slice(1));
    const target = id ? elements.find((each) => attribute(each, 'id') === id) : elements[0];
    if (!target) return undefined;
    const markup = serializeOuter(target);
    const isNeeded = (each: Element): boolean =>
      each.tagName === 'style' || (each !== target && markup.includes(`#${attribute(each, 'id')}`));
    const shared = elements.filter((each) => (SHARED.test(each.tagName) || markup.includes('<use')) && isNeeded(each));
    const copied = `<svg><defs>${markup}${shared.map((each) => serializeOuter(each)).join('')}</defs></svg>`;
    const [, defs, copy] = elementsIn(parseFragment(copied));
    if (!copy) return undefined;
    const name = `dowser-sprite-${++this.#copies}`;
    setAttribute(copy, 'id', name);
    setAttribute(use, 'href', `#${name}`);
    return defs;
  }
}
