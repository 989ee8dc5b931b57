/** What has been learned about the pages of one site that load the same scripts. Pure. */
import type { MenuLinks } from '../../../content/menu-links.js';
import { type SavedTrust, Trust } from '../trust.js';
import { DataAddresses, type SavedDataAddresses } from './data-addresses.js';
import type { Difference } from './harmless-signals.js';
import type { Inputs } from './inputs.js';
import type { Sample } from './sample.js';
import { type SavedMenu, TemplateMenu } from './template-menu.js';

/** Pages that did not match are looked at again when more is known, but only the latest few. */
const MAX_PENDING = 8;

export interface Pending {
  readonly sample: Sample;
  readonly inputs: Inputs;
  readonly difference?: Difference;
}

export interface SavedTemplate {
  readonly trust: SavedTrust;
  readonly menu: SavedMenu;
  readonly dataAddresses: SavedDataAddresses;
  readonly why?: string;
}

export class Template {
  readonly trust: Trust;
  readonly dataAddresses: DataAddresses;
  menu: TemplateMenu;
  pending: Pending[] = [];
  /** Differences on pages that no signal tells from those that matched. */
  readonly unexplained = new Set<Difference>();
  /** Why its latest page did not match. */
  why?: string;
  /** How many of its pages have been loaded in this run. */
  pages = 0;

  constructor(
    name: string,
    matchesNeeded: number,
    private readonly menus: MenuLinks,
    saved?: SavedTemplate,
  ) {
    this.trust = new Trust(name, matchesNeeded, saved?.trust);
    this.menu = new TemplateMenu(menus, saved?.menu);
    this.dataAddresses = new DataAddresses(saved?.dataAddresses);
    this.why = saved?.why;
  }

  /** What its pages showed with the old scripts says nothing for the new ones. */
  startOver(): void {
    this.trust.forgetMatches();
    this.menu = new TemplateMenu(this.menus);
    this.pending = [];
  }

  keep(pending: Pending): void {
    if (this.pending.push(pending) > MAX_PENDING) this.pending.shift();
  }

  save(): SavedTemplate {
    const trust = this.trust.save();
    return {
      trust: this.unexplained.size ? { ...trust, matches: 0 } : trust,
      menu: this.menu.save(),
      dataAddresses: this.dataAddresses.save(),
      why: this.why,
    };
  }
}
