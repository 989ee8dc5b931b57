/** What has been learned about the pages of one site that load the same scripts. Pure. */
import type { Element } from 'domhandler';
import { type SavedTrust, Trust } from '../trust.js';
import { Additions, type Observation, type SavedAdditions } from './additions.js';
import { DataAddresses, type SavedDataAddresses } from './data-addresses.js';
import type { Difference } from './harmless-marks.js';
import type { Inputs } from './inputs.js';
import { RevealedLinks, type SavedRevealedLinks } from './revealed-links.js';
import type { Sample } from './sample.js';

/** Pages that did not match are looked at again when more is known, but only the latest few. */
const MOST_PENDING = 2;

export interface Pending {
  readonly sample: Sample;
  readonly inputs: Inputs;
  readonly difference?: Difference;
}

export interface SavedTemplate {
  readonly trust: SavedTrust;
  readonly additions: SavedAdditions;
  readonly dataAddresses: SavedDataAddresses;
  readonly revealedLinks?: SavedRevealedLinks;
  readonly hasMenuTree: boolean;
  readonly why?: string;
}

export class Template {
  readonly trust: Trust;
  readonly dataAddresses: DataAddresses;
  readonly revealedLinks: RevealedLinks;
  additions: Additions;
  pending: Pending[] = [];
  /** Differences on pages that no mark tells from those that matched. */
  readonly unexplained = new Set<Difference>();
  /** Why its latest page did not match. */
  why?: string;
  /** Its pages have each shown another part of the site's `MenuTree`, which is therefore none of its additions. */
  hasMenuTree: boolean;
  /** How many of its pages have been loaded in this run. */
  pages = 0;
  #fromLatest?: Additions;
  /** Until then: the one part that its pages have shown, and the additions apart from it. */
  #besideTree?: { readonly part: string; readonly additions: Additions };

  constructor(name: string, matchesNeeded: number, saved?: SavedTemplate) {
    this.trust = new Trust(name, matchesNeeded, saved?.trust);
    this.additions = new Additions(saved?.additions);
    this.dataAddresses = new DataAddresses(saved?.dataAddresses);
    this.revealedLinks = new RevealedLinks(saved?.revealedLinks);
    this.hasMenuTree = saved?.hasMenuTree ?? false;
    this.why = saved?.why;
  }

  /**
   * False if the page contradicts an addition that earlier matches relied on. Once pages have been served with it,
   * such a page is only a difference, like any other.
   */
  observe(
    elements: readonly Element[],
    whole: Observation,
    treeAnchors: readonly Element[],
    isInUse: boolean,
  ): boolean {
    this.pages++;
    const besideTree = new Map([...whole, ...treeAnchors.map((anchor) => [anchor, undefined] as const)]);
    const part = treeAnchors.flatMap((anchor) => whole.get(anchor)?.map(({ digest }) => digest)).join();
    if (part && !this.hasMenuTree) this.#notePartOfTree(part, elements, besideTree);
    const observation = this.hasMenuTree ? besideTree : whole;
    const next = this.additions.with(elements, observation);
    const confirmed = new Set(next.confirmed);
    const isConsistent = this.additions.confirmed.every((rule) => confirmed.has(rule));
    if (isConsistent || !isInUse) this.additions = next;
    this.#passOverOutliers(elements, observation);
    return isConsistent || isInUse;
  }

  #notePartOfTree(part: string, elements: readonly Element[], besideTree: Observation): void {
    const known = this.#besideTree ?? { part, additions: this.additions };
    this.hasMenuTree = known.part !== part;
    this.#besideTree = this.hasMenuTree ? undefined : { part, additions: known.additions.with(elements, besideTree) };
    if (!this.hasMenuTree) return;
    this.additions = known.additions;
    this.#fromLatest = undefined;
  }

  /** A site's first page often gets other additions than the rest. Until one has matched, the latest two may overrule it. */
  #passOverOutliers(elements: readonly Element[], observation: Observation): void {
    const pair = this.trust.hasMatched ? undefined : this.#fromLatest?.with(elements, observation);
    if (pair && pair.confirmed.length > this.additions.confirmed.length) this.additions = pair;
    this.#fromLatest = this.trust.hasMatched ? undefined : new Additions().with(elements, observation);
  }

  keep(pending: Pending): void {
    if (this.pending.push(pending) > MOST_PENDING) this.pending.shift();
  }

  save(): SavedTemplate {
    const trust = this.trust.save();
    return {
      trust: this.unexplained.size ? { ...trust, matches: 0 } : trust,
      additions: this.additions.save(),
      dataAddresses: this.dataAddresses.save(),
      revealedLinks: this.revealedLinks.save(),
      hasMenuTree: this.hasMenuTree,
      why: this.why,
    };
  }
}
