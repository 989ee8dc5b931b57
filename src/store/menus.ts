/** The menus that no markup names as such: lines that most of a host's pages share, and that are made of links. */

import { hashText } from '../text/hash.js';
import { piecesOf } from '../text/search-tokens.js';
import type { Database } from './database.js';
import type { Learned } from './learned.js';
import { LinkGraph } from './link-graph.js';

/** The rest of a menu's words are a label, or the entry of the page itself. */
const LEAST_LINK_SHARE = 0.6;

const wordsOf = (text: string): string[] => [...piecesOf(text)].map((piece) => piece.text);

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
    const linked = new Set(new LinkGraph(this.db).from(pageId).flatMap(({ text }) => wordsOf(text)));
    const isLinks = (line: string): boolean => {
      const words = wordsOf(line);
      return words.filter((word) => linked.has(word)).length > LEAST_LINK_SHARE * words.length;
    };
    const hashes = new Set(boilerplate);
    const isBoilerplate = (line: string): boolean => hashes.has(hashText(line));
    const lines = [
      ...new Set([...known.filter(isBoilerplate), ...mainText.split('\n').filter(isBoilerplate).filter(isLinks)]),
    ];
    this.learned.hostMenus.set(host, { boilerplateHash, lines });
    return lines.join('\n') !== known.join('\n');
  }
}

/**
 * The tokens of a main text's lines, without those of its menus. A menu stands once in a page, so the same words again
 * are its content. A page that is only a menu stays whole.
 */
export function withoutMenus(mainText: string, lineTokens: readonly string[], menus: ReadonlySet<string>): string {
  const left = new Set(menus);
  const kept = menus.size ? mainText.split('\n').flatMap((line, at) => (left.delete(line) ? [] : lineTokens[at])) : [];
  return (kept.length ? kept : lineTokens).join(' ');
}
