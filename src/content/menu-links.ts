/**
 * The links that scripts put into a site's menus. They are learned from the pages on which the browser drew and opened
 * those menus, and given to the pages on which it did not. Pure.
 */
import { LRUCache } from 'lru-cache';
import { bareLink } from '../extract/links.js';
import type { Link } from '../model.js';
import { targetOf } from '../urls/places.js';

/** A menu that unfolds fewer links than this is a drop-down list, and no tree. */
const MIN_UNFOLDED_LINKS = 10;
const MAX_TREE_LINKS = 2000;
/** A page with a smaller share of its menu links in the tree has another menu. */
const MIN_SHARE_IN_TREE = 0.8;
/** Bounds the memory for one site's controls. */
const MAX_CONTROL_LINKS = 20_000;

export const targetsOf = (links: readonly Link[]): Set<string> => new Set(links.map(({ url }) => targetOf(url)));

/** One of `links` for each page that is not `pageUrl`, and to which none of `known` leads. */
export function linksBeyond(links: readonly Link[], known: readonly Link[], pageUrl = ''): Link[] {
  const seen = targetsOf(known).add(targetOf(pageUrl));
  return links.filter(({ url }) => seen.size < seen.add(targetOf(url)).size);
}

const inMenus = (links: readonly Link[]): Link[] => links.filter(({ inMenu }) => inMenu);

interface Showing {
  readonly url: string;
  readonly added: readonly Link[];
  /** Every page that it links to, and the page itself. */
  readonly targets: ReadonlySet<string>;
}

/** The links that one cause, such as a control or a set of scripts, gave alike on the latest two pages that had it. */
export class SharedLinks {
  #previous?: Showing;
  #latest?: Showing;

  constructor(public links: readonly Link[] = []) {}

  /** Two pages have been compared. */
  get isConfirmed(): boolean {
    return this.#previous !== undefined || this.links.length > 0;
  }

  get size(): number {
    return 1 + (this.#previous?.targets.size ?? 0) + (this.#latest?.targets.size ?? 0);
  }

  /** `others` are the links that the page had anyway: one page may show at first what is added to the next. */
  learn(pageUrl: string, added: readonly Link[], others: readonly Link[]): void {
    const same = this.#latest?.url === pageUrl ? this.#latest : undefined;
    const all = [...(same?.added ?? []), ...structuredClone(added)];
    const latest = { url: pageUrl, added: all, targets: targetsOf([...all, ...others]).add(targetOf(pageUrl)) };
    const previous = same ? this.#previous : this.#latest;
    [this.#previous, this.#latest] = [previous, latest];
    if (previous) this.links = this.#onBoth([...this.links, ...latest.added, ...previous.added]);
  }

  /** Takes in those of a later page's added links that the two pages had too, such as the entries of those pages. */
  extend(added: readonly Link[]): void {
    this.links = [...this.links, ...structuredClone(linksBeyond(this.#onBoth(added), this.links))];
  }

  #onBoth(links: readonly Link[]): Link[] {
    const pages = [this.#previous, this.#latest].filter((page) => page !== undefined);
    const isOnBoth = ({ url }: Link): boolean => pages.every(({ targets }) => targets.has(targetOf(url)));
    return linksBeyond(links.filter(isOnBoth), []);
  }
}

interface TreeEntry {
  readonly link: Link;
  /** The one page that has shown the link without a press. It may be that page's own, as "Edit this page" is. */
  onlyOn?: string;
}

/** One site's. */
export class MenuLinks {
  readonly #byControl = new LRUCache<string, SharedLinks>({
    maxSize: MAX_CONTROL_LINKS,
    sizeCalculation: ({ size }) => size,
  });
  /** A tree is open at another entry on each page, but exploring one page unfolds all of it. By target. */
  #tree = new Map<string, TreeEntry>();

  /** A press on `control` revealed links on a page that showed `shown` at first. */
  learnControl(control: string, pageUrl: string, revealed: readonly Link[], shown: readonly Link[]): void {
    const shared = this.#byControl.get(control) ?? new SharedLinks();
    // The links of a form depend on the page that it stands on.
    const links = revealed.filter(({ via }) => via !== 'form');
    shared.learn(pageUrl, links, inMenus(shown));
    // The cache measures an entry only when it is new.
    this.#byControl.delete(control);
    this.#byControl.set(control, shared);
  }

  behind(control: string): readonly Link[] {
    return this.#byControl.get(control)?.links ?? [];
  }

  /** Only one page can show that links form one tree, so a larger tree replaces the known one and is never joined to it. */
  learnTree(pageUrl: string, shown: readonly Link[], explored: readonly Link[]): void {
    if (explored === shown && !this.#tree.size) return;
    const [atFirst, whole] = [inMenus(shown), inMenus(explored)];
    const [shownTargets, targets] = [targetsOf(atFirst), targetsOf(whole)];
    for (const [target, entry] of this.#tree) if (entry.onlyOn !== pageUrl && targets.has(target)) delete entry.onlyOn;
    const isTree = whole.length >= atFirst.length + MIN_UNFOLDED_LINKS && whole.length <= MAX_TREE_LINKS;
    if (!isTree || ![...this.#tree.keys()].every((target) => targets.has(target))) return;
    const shared = targetsOf(this.#treeLinks).add(targetOf(pageUrl));
    const entries = whole.map(({ url, text }): [string, TreeEntry] => {
      const target = targetOf(url);
      const onlyOn = shownTargets.has(target) && !shared.has(target) ? pageUrl : undefined;
      return [target, { link: { ...bareLink(target, 'link', text), inMenu: true }, onlyOn }];
    });
    this.#tree = new Map(structuredClone(entries));
  }

  isInTree(url: string): boolean {
    return this.#tree.has(targetOf(url));
  }

  /** The tree's links, if the tree lists the page and is the menu that it shows. */
  treeOf(pageUrl: string, shown: readonly Link[] = []): readonly Link[] {
    if (!this.isInTree(pageUrl)) return [];
    const targets = [...targetsOf(inMenus(shown))];
    const inTree = targets.filter((target) => this.#tree.has(target));
    return inTree.length >= MIN_SHARE_IN_TREE * targets.length ? this.#treeLinks : [];
  }

  /** Those of `links` that neither the tree nor any control is known to give. */
  unknownOf(links: readonly Link[]): Link[] {
    const rest = links.filter(({ url }) => !this.isInTree(url));
    const known = rest.length ? [...this.#byControl.values()].flatMap((shared) => shared.links) : [];
    return linksBeyond(rest, known);
  }

  get #treeLinks(): Link[] {
    return [...this.#tree.values()].flatMap(({ link, onlyOn }) => (onlyOn ? [] : link));
  }
}
