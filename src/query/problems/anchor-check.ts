/** Finds the links to places that their pages do not have. Only links to other pages are held in memory. */
import { unescape as unescapeUrl } from 'node:querystring';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { PageRecord } from '../../model.js';
import type { Store } from '../../store/store.js';
import { type AnchorLink, anchorsOf, hasAnchor, type PageAnchors } from './anchors.js';
import type { PageWithProblem, ProblemGroups } from './problem.js';

interface Wanted {
  readonly link: AnchorLink;
  readonly from: PageWithProblem[];
}

export class AnchorCheck {
  /** By the id of the page that is linked to, and then by the link's URL. */
  readonly #wanted = new Map<number, Map<string, Wanted>>();
  readonly #missing: Wanted[] = [];
  readonly #anchorParameters = new Set<string>();
  #undecided = 0;

  constructor(
    private readonly store: Pick<Store, 'urls' | 'records'>,
    private readonly ignoredParams: readonly string[],
  ) {}

  read(id: number, page: PageRecord): void {
    if (!page.html) return;
    const anchors = this.#anchorsOf(page);
    const source = { url: page.url, screenshot: page.screenshot };
    for (const link of anchors.links) {
      const targetId = this.#targetOf(link);
      if (targetId === id) this.#judge({ link, from: [source] }, page, anchors);
      if (targetId === id || targetId === undefined) continue;
      const byUrl = this.#wanted.get(targetId) ?? new Map<string, Wanted>();
      const wanted = byUrl.get(link.url) ?? { link, from: [] };
      wanted.from.push(source);
      this.#wanted.set(targetId, byUrl.set(link.url, wanted));
    }
  }

  /** Gives the number of links whose pages may have drawn the place unseen. */
  async report(groups: ProblemGroups): Promise<number> {
    for (const [id, byUrl] of this.#wanted) {
      const page = this.store.records.byId(id);
      if (!page?.html) continue;
      const anchors = this.#anchorsOf(page);
      for (const wanted of byUrl.values()) this.#judge(wanted, page, anchors);
      await nextTurn();
    }
    for (const { link, from } of this.#missing) {
      if (link.parameter !== undefined && !this.#anchorParameters.has(link.parameter)) continue;
      const message = `its page has nothing with the id "${unescapeUrl(link.anchor)}"`;
      for (const page of from) groups.add({ kind: 'broken-anchor', url: link.url, message, cause: link.url }, page);
    }
    return this.#undecided;
  }

  #anchorsOf({ html = '', url, finalUrl = url }: PageRecord): PageAnchors {
    return anchorsOf(html, finalUrl, this.ignoredParams);
  }

  #targetOf({ page, parameter }: AnchorLink): number | undefined {
    const { urls } = this.store;
    const row = urls.savedAt(page) ?? urls.find(page);
    // A route that gave a page of its own names no place. One that names a place on its own page has no row.
    if (parameter !== undefined)
      return (row ? row.duplicateOf : urls.find(page.replace(/\?[^?]*$/, ''))?.id) ?? undefined;
    return row?.duplicateOf ?? row?.id;
  }

  #judge(wanted: Wanted, { fetchedBy, cutShort }: PageRecord, anchors: PageAnchors): void {
    const { anchor, parameter } = wanted.link;
    if (hasAnchor(anchors, anchor)) {
      if (parameter !== undefined) this.#anchorParameters.add(parameter);
    } else if (cutShort || (fetchedBy === 'http' && anchors.hasScripts)) this.#undecided++;
    else this.#missing.push(wanted);
  }
}
