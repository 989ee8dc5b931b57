/**
 * A menu that scripts draw as a tree, opened at the page that it stands on. It differs from page to page, yet exploring
 * one page unfolds all of it. Pure.
 */
import { withLinks } from '../../content/page.js';
import { bareLink } from '../../extract/links.js';
import type { Content, Link } from '../../model.js';
import { targetOf } from '../../urls/places.js';

/** Fewer links than this are a drop-down list. */
const LEAST_UNFOLDED = 10;
const MOST_LINKS = 2000;
/** A page with a smaller share of its menus' links in the tree has another menu. */
const LEAST_SHARE = 0.8;

/** `onlyOn` is the one page that has shown the entry, which may be its own, as "Edit this page" is. */
type Entry = readonly [url: string, label: string, onlyOn?: string];
export type SavedMenuTree = readonly Entry[];

/** The arrows of a tree turn as it opens. */
const withoutArrows = (line: string): string => line.replace(/^[^\p{L}\p{N}]+|[^\p{L}\p{N}]+$/gu, '');

const menuOf = ({ links }: Content): Entry[] =>
  links.flatMap(({ url, text, inMenu }) => (inMenu ? [[targetOf(url), text] as const] : []));
const urlsOf = (entries: readonly Entry[]): Set<string> => new Set(entries.map(([url]) => url));

export class MenuTree {
  #entries: SavedMenuTree = [];
  #urls = new Set<string>();
  #lines = new Set<string>();
  #links: Link[] = [];

  constructor(saved: SavedMenuTree = []) {
    this.#take(saved);
  }

  get links(): readonly Link[] {
    return this.#links;
  }

  has(url: string): boolean {
    return this.#urls.has(targetOf(url));
  }

  /** The tree lists the page, and is the menu that the page shows. */
  isMenuOf(pageUrl: string, content: Content): boolean {
    if (!this.has(pageUrl)) return false;
    const shown = [...urlsOf(menuOf(content))];
    return shown.filter((url) => this.#urls.has(url)).length >= LEAST_SHARE * shown.length;
  }

  /** Only one page can show that links belong to one tree, so a larger tree replaces the known one and is never joined to it. */
  learn(pageUrl: string, first: Content, explored: Content): void {
    if (explored === first && !this.#entries.length) return;
    const [atFirst, whole] = [menuOf(first), menuOf(explored)];
    const [shown, urls] = [urlsOf(atFirst), urlsOf(whole)];
    const isConfirmed = ([url, , onlyOn = pageUrl]: Entry): boolean => onlyOn !== pageUrl && urls.has(url);
    if (this.#entries.some(isConfirmed))
      this.#take(this.#entries.map((entry) => (isConfirmed(entry) ? [entry[0], entry[1]] : entry)));
    const isTree = whole.length >= atFirst.length + LEAST_UNFOLDED && whole.length <= MOST_LINKS;
    if (!isTree || ![...this.#urls].every((url) => urls.has(url))) return;
    const shared = new Set(this.#links.map(({ url }) => url));
    const mayBeOwn = (url: string): boolean => shown.has(url) && !shared.has(url) && url !== targetOf(pageUrl);
    this.#take(structuredClone(whole.map(([url, label]) => (mayBeOwn(url) ? [url, label, pageUrl] : [url, label]))));
  }

  /** The page with all the tree's links, which opening it would give. */
  addTo(content: Content): Content {
    return withLinks(content, this.#links);
  }

  /** The same for two pages that differ only in how far the tree is open. */
  evenOut(content: Content): Content {
    const lines = content.text.split('\n').map(withoutArrows);
    return { ...this.addTo(content), text: lines.filter((line) => !this.#lines.has(line)).join('\n') };
  }

  save(): SavedMenuTree {
    return this.#entries;
  }

  #take(entries: SavedMenuTree): void {
    this.#entries = entries;
    this.#urls = urlsOf(entries);
    this.#lines = new Set(entries.map(([, label]) => withoutArrows(label)));
    this.#links = entries.flatMap(([url, text, onlyOn]) =>
      onlyOn ? [] : { ...bareLink(url, 'link', text), inMenu: true },
    );
  }
}
