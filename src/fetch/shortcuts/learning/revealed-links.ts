/** The links that exploring gives on all pages of a template, such as those of a drop-down menu. Pure. */
import type { Content, Link } from '../../../model.js';
import { targetOf } from '../../../urls/places.js';

const PAGES_TO_CONFIRM = 2;

export interface SavedRevealedLinks {
  readonly pages: number;
  readonly links: readonly Link[];
}

const targetsOf = (links: readonly Link[]): Set<string> => new Set(links.map(({ url }) => targetOf(url)));

export class RevealedLinks {
  #pages: number;
  #revealed: readonly Link[];
  /** What every page has linked to. In a tree, one page may show at first what another has to unfold. */
  #everywhere?: ReadonlySet<string>;

  constructor(saved?: SavedRevealedLinks) {
    this.#pages = saved?.pages ?? 0;
    this.#revealed = saved?.links ?? [];
    this.#everywhere = this.#pages ? targetsOf(this.#revealed) : undefined;
  }

  get confirmed(): readonly Link[] {
    return this.#pages >= PAGES_TO_CONFIRM ? this.#revealed : [];
  }

  /** `all` are the page's links after exploring. */
  learn(pageUrl: string, first: Content, all: readonly Link[]): void {
    const own = targetsOf(all).add(targetOf(pageUrl));
    const everywhere = new Set([...own].filter((url) => this.#everywhere?.has(url) ?? true));
    const known = targetsOf([...first.links, ...this.#revealed]);
    const fresh = all.filter(({ url }) => everywhere.has(targetOf(url)) && !known.has(targetOf(url)));
    const kept = this.#revealed.filter(({ url }) => everywhere.has(targetOf(url)));
    this.#revealed = [...kept, ...structuredClone(fresh)];
    this.#everywhere = everywhere;
    this.#pages++;
  }

  save(): SavedRevealedLinks {
    return { pages: this.#pages, links: this.#revealed };
  }
}
