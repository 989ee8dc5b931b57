/** Which of a site's menu links belong to the pages of one template, so that plain HTTP can give them too. Pure. */
import { linksBeyond, type MenuLinks, SharedLinks, targetsOf } from '../../../content/menu-links.js';
import type { Link } from '../../../model.js';
import { targetOf } from '../../../urls/places.js';
import type { Comparison } from './comparison.js';

interface RenderedPage extends Pick<Comparison, 'drawn' | 'revealed'> {
  readonly url: string;
  /** Those that it had before it was explored. */
  readonly links: readonly Link[];
}

interface Deviations {
  /** The links that scripts drew on this page and do not draw on all. */
  readonly own: readonly Link[];
  /** The links that they draw on the other pages and did not on this one. */
  readonly missing: readonly Link[];
}

export interface SavedMenu {
  readonly drawn: readonly Link[];
  readonly revealed: readonly Link[];
  readonly isTree: boolean;
}

export class TemplateMenu {
  readonly #drawn: SharedLinks;
  readonly #revealed: SharedLinks;
  /** Its pages have each shown another part of the site's tree. */
  #isTree: boolean;
  /** A page has matched with the drawn links, so a page with others differs and does not change them. */
  #isSettled = false;

  constructor(
    private readonly site: MenuLinks,
    saved?: SavedMenu,
  ) {
    this.#drawn = new SharedLinks(saved?.drawn);
    this.#revealed = new SharedLinks(saved?.revealed);
    this.#isTree = saved?.isTree ?? false;
  }

  learn({ url, links, drawn, revealed }: RenderedPage): void {
    if (this.#isSettled) this.#drawn.extend(drawn.links);
    else this.#drawn.learn(url, drawn.allLinks, links);
    this.#revealed.learn(url, revealed.links, links);
  }

  noteMatch(page: RenderedPage): void {
    const { own, missing } = this.#besideDrawn(page);
    this.#isTree ||= own.length + missing.length > 0;
    this.#isSettled ||= this.#isTree || this.#drawn.links.length > 0;
  }

  /** A tree may be open at another entry on each page that it lists. */
  deviationsOf(page: RenderedPage): Deviations {
    const { own, missing } = this.#besideDrawn(page);
    const mayBeTree = (this.#isTree || this.#drawn.isConfirmed) && this.site.isInTree(page.url);
    const isBesideTree = ({ url }: Link): boolean => !mayBeTree || !this.site.isInTree(url);
    return { own: own.filter(isBesideTree), missing: missing.filter(isBesideTree) };
  }

  /** Those of `links` that no other page's menus have given. */
  unknownOf(links: readonly Link[]): Link[] {
    return this.site.unknownOf(linksBeyond(links, this.#shared));
  }

  /** Whether scripts give its pages links that the server's HTML lacks. */
  get hasLinks(): boolean {
    return this.#isTree || this.#shared.length > 0;
  }

  lists(url: string): boolean {
    return this.#isTree ? this.site.isInTree(url) : targetsOf(this.#shared).has(targetOf(url));
  }

  /** What drawing and opening its menus would give a page. Undefined for one that the tree does not list. */
  linksFor(url: string): Link[] | undefined {
    if (this.#isTree && !this.lists(url)) return undefined;
    return [...this.#shared, ...(this.#isTree ? this.site.treeOf(url) : [])];
  }

  save(): SavedMenu {
    return { drawn: this.#drawn.links, revealed: this.#revealed.links, isTree: this.#isTree };
  }

  get #shared(): Link[] {
    return [...this.#drawn.links, ...this.#revealed.links];
  }

  #besideDrawn({ url, links, drawn }: RenderedPage): Deviations {
    const shared = this.#drawn.links;
    return { own: linksBeyond(drawn.links, shared, url), missing: linksBeyond(shared, links, url) };
  }
}
