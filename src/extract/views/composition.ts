/**
 * Composes one document from a page's views. A revealed panel stands where it appeared, and the rows of a pager follow
 * those that they replaced. Only a whole subtree that returns unchanged to the same place is a repeat. Pure.
 */
import { NOTES } from '../notes.js';
import { type Cause, Merge } from './merge.js';
import { htmlOf, Part } from './part.js';
import type { ViewNode } from './view.js';

/** Dialogs and menus that exploring opened would cover the saved page. */
const OVERLAY_STYLE = `<style>[${NOTES.overlay}]{display:none!important}</style>`;

/** What a view showed that none before it had. */
export interface Addition {
  /** The new parts, each within the bare tags of its ancestors. Empty if there are none. */
  readonly html: string;
  /** Makes it a part of the document. Without this, it is only remembered. */
  keep(): void;
  /** Keeps it out of the document, even if something that is later drawn within it is kept. */
  reject(): void;
}

function withinAncestors(parent: Part | undefined, inner: string): string {
  if (!parent?.parent?.parent) return `<div>${inner}</div>`;
  return withinAncestors(parent.parent, htmlOf(parent.first, '', inner));
}

export class Composition {
  readonly #root: Part;
  #hasGrown = false;

  /** `first` is the view of the root element before anything was done to the page. */
  constructor(
    first: ViewNode,
    private readonly doctype = '',
  ) {
    this.#root = new Part(first);
  }

  get hasGrown(): boolean {
    return this.#hasGrown;
  }

  /** The view may come from any document, such as the one that a form led to. */
  add(view: ViewNode, cause: Cause = {}): Addition {
    const merge = new Merge(cause);
    merge.into(this.#root, view);
    const { added } = merge;
    const byParent = new Map<Part | undefined, string>();
    for (const part of added) byParent.set(part.parent, (byParent.get(part.parent) ?? '') + part.html());
    return {
      html: [...byParent].map(([parent, inner]) => withinAncestors(parent, inner)).join(''),
      keep: (): void => {
        for (const part of added) part.keep();
        this.#hasGrown ||= added.length > 0;
      },
      reject: (): void => {
        for (const part of added) part.reject();
      },
    };
  }

  html(): string {
    const html = this.doctype + this.#root.html();
    return html.includes(` ${NOTES.overlay}="`) ? html + OVERLAY_STYLE : html;
  }
}
