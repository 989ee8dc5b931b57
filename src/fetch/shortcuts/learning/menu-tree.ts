/**
 * A menu that scripts draw as a tree, opened at the page that it stands on. It differs from page to page, yet exploring
 * one page unfolds all of it. Pure.
 */
import type { Element } from 'domhandler';
import { withLinks } from '../../../extract/content.js';
import { bareLink } from '../../../extract/links.js';
import { standsInMenu } from '../../../extract/regions.js';
import type { Content, Link } from '../../../model.js';
import type { Observation } from './additions.js';
import { targetOf } from './comparison.js';

/** Fewer links than this are a drop-down list. */
const LEAST_UNFOLDED = 10;
const MOST_LINKS = 2000;

/** The address and the label of each entry. */
export type SavedMenuTree = readonly (readonly [string, string])[];

/** The arrows of a tree turn as it opens. */
const withoutArrows = (line: string): string => line.replace(/^[^\p{L}\p{N}]+|[^\p{L}\p{N}]+$/gu, '');

const menuOf = ({ links }: Content): SavedMenuTree =>
  links.flatMap(({ url, text, inMenu }) => (inMenu ? [[targetOf(url), text] as const] : []));

export class MenuTree {
  #entries: SavedMenuTree = [];
  #urls = new Set<string>();
  #lines = new Set<string>();
  #links: Link[] = [];

  constructor(saved: SavedMenuTree = []) {
    this.#take(saved);
  }

  has(url: string): boolean {
    return this.#urls.has(targetOf(url));
  }

  /** Only one page can show that links belong to one tree, so a larger tree replaces the known one and is never joined to it. */
  learn(first: Content, explored: Content): void {
    if (explored === first) return;
    const whole = menuOf(explored);
    const urls = new Set(whole.map(([url]) => url));
    const isTree = whole.length >= menuOf(first).length + LEAST_UNFOLDED && whole.length <= MOST_LINKS;
    if (isTree && [...this.#urls].every((url) => urls.has(url))) this.#take(structuredClone(whole));
  }

  /** The elements of a page at which scripts drew a part of the tree, and no other link. */
  anchorsIn(observation: Observation, pageUrl: string): Element[] {
    return [...observation].flatMap(([anchor, fragments = []]) => {
      const targets = fragments.flatMap(({ hrefs }) => hrefs.filter((href) => /^https?:/.test(href)).map(targetOf));
      const isPart = targets.length > 0 && targets.every((url) => this.has(url) || url === targetOf(pageUrl));
      return isPart && standsInMenu(anchor) ? anchor : [];
    });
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
    this.#urls = new Set(entries.map(([url]) => url));
    this.#lines = new Set(entries.map(([, label]) => withoutArrows(label)));
    this.#links = entries.map(([url, text]) => ({ ...bareLink(url, 'link', text), inMenu: true }));
  }
}
