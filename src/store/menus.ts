/** The menus that no markup names as such: lines that most of a host's pages share, and that are made of links. */

import { repeatedLines } from '../text/boilerplate.js';
import { hashText } from '../text/hash.js';
import type { Memory } from '../text/memory.js';
import { piecesOf } from '../text/search-tokens.js';
import type { Database } from './database.js';
import { LinkGraph } from './link-graph.js';

interface Learned {
  /** The host's repeated lines when this was learned, as one hash. */
  readonly from: number;
  readonly lines: readonly string[];
}

/** The rest of a menu's words are a label, or the entry of the page itself. */
const LEAST_LINK_SHARE = 0.6;

const wordsOf = (text: string): string[] => [...piecesOf(text)].map((piece) => piece.text);

export class Menus {
  constructor(
    private readonly db: Database,
    private readonly memory: Memory,
  ) {}

  of(host: string): Set<string> {
    return new Set(this.memory.get<Learned>(`menus ${host}`)?.lines);
  }

  /** Call once the page's links are stored. True if the menus have changed, as they can in a host's first pages. */
  learn(host: string, pageId: number, mainText: string): boolean {
    const repeated = repeatedLines(this.memory, host);
    const from = repeated.size && hashText([...repeated].join());
    const { from: before = 0, lines: known = [] } = this.memory.get<Learned>(`menus ${host}`) ?? {};
    if (from === before) return false;
    const linked = new Set(new LinkGraph(this.db).from(pageId).flatMap(({ text }) => wordsOf(text)));
    const isLinks = (line: string): boolean => {
      const words = wordsOf(line);
      return words.filter((word) => linked.has(word)).length > LEAST_LINK_SHARE * words.length;
    };
    const isRepeated = (line: string): boolean => repeated.has(hashText(line));
    const lines = [
      ...new Set([...known.filter(isRepeated), ...mainText.split('\n').filter(isRepeated).filter(isLinks)]),
    ];
    this.memory.set(`menus ${host}`, { from, lines });
    return lines.join('\n') !== known.join('\n');
  }
}

/** A menu stands once in a page, so the same words again are its content. A page that is only a menu stays whole. */
export function withoutMenus(mainText: string, menus: ReadonlySet<string>): string {
  const left = new Set(menus);
  const lines = menus.size ? mainText.split('\n').filter((line) => !left.delete(line)) : [];
  return lines.join('\n') || mainText;
}
