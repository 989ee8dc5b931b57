/** Keeps each host's unmarked menus, as `content/site.ts` learns them. */
import { menusWith } from '../content/site.js';
import { hashText } from '../text/hash.js';
import type { Database } from './database.js';
import type { Learned } from './learned.js';
import { LinkGraph } from './link-graph.js';

export class Menus {
  constructor(
    private readonly db: Database,
    private readonly learned: Pick<Learned, 'hostLines' | 'hostMenus'>,
  ) {}

  of(host: string): Set<string> {
    return new Set(this.learned.hostMenus.get(host)?.lines);
  }

  /** Call once the page's links are stored. True if the menus have changed, as they can in a host's first pages. */
  learn(host: string, pageId: number, mainText: string): boolean {
    const { boilerplate = [] } = this.learned.hostLines.get(host) ?? {};
    const boilerplateHash = boilerplate.length && hashText(boilerplate.join());
    const { boilerplateHash: before = 0, lines: known = [] } = this.learned.hostMenus.get(host) ?? {};
    if (boilerplateHash === before) return false;
    const linkTexts = new LinkGraph(this.db).from(pageId).map(({ text }) => text);
    const lines = menusWith(known, { mainText, linkTexts }, boilerplate);
    this.learned.hostMenus.set(host, { boilerplateHash, lines });
    return lines.join('\n') !== known.join('\n');
  }
}
