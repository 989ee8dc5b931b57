/** Chinese characters: their simplified forms, and the words that a run of them holds. */
import { createRequire } from 'node:module';
import { vendored } from '../vendor.js';

type Convert = (text: string) => string;

/** Converts traditional or Japanese characters to those of the mainland. */
export const simplifierOf = (from: 't' | 'jp'): Convert =>
  vendored<{ Converter(locales: { from: string; to: string }): Convert }>('opencc-js/index.cjs').Converter({
    from,
    to: 'cn',
  });

interface Tools {
  readonly jieba: import('@node-rs/jieba').Jieba;
  readonly fromTraditional: Convert;
  readonly fromJapanese: Convert;
  /** The characters of GB 2312, which are in everyday use on the mainland. */
  readonly mainland: ReadonlySet<string>;
}

let tools: Tools | undefined;
const simplified = new Map<string, string>();

function mainlandCharacters(): Set<string> {
  const bytes: number[] = [];
  for (let row = 0xb0; row <= 0xf7; row++) for (let cell = 0xa1; cell <= 0xfe; cell++) bytes.push(row, cell);
  return new Set(new TextDecoder('gbk').decode(Uint8Array.from(bytes)));
}

/** The dictionary takes a third of a second and 60 MB, so it waits for the first Chinese character. */
function load(): Tools {
  const require = createRequire(import.meta.url);
  const { Jieba } = require('@node-rs/jieba') as typeof import('@node-rs/jieba');
  const { dict } = require('@node-rs/jieba/dict') as { dict: Uint8Array };
  return {
    jieba: Jieba.withDict(dict),
    fromTraditional: simplifierOf('t'),
    fromJapanese: simplifierOf('jp'),
    mainland: mainlandCharacters(),
  };
}

/** Goes by the character, never by its context, so that a query and a page always fold alike. Keeps the length. */
function simplify(run: string, { mainland, fromTraditional, fromJapanese }: Tools): string {
  let result = '';
  for (const char of run) {
    let simple = simplified.get(char);
    if (simple === undefined) {
      const plain = char.normalize('NFKC');
      const converted = fromTraditional(plain);
      simple = converted !== plain || mainland.has(plain) ? converted : fromJapanese(plain);
      if (simple.length !== char.length) simple = char;
      simplified.set(char, simple);
    }
    result += simple;
  }
  return result;
}

/** Calls `found` with each word in simplified form and its offset. A compound is followed by the words within it. */
export function splitHan(run: string, found: (word: string, offset: number, isPart: boolean) => void): void {
  tools ??= load();
  let offset = 0;
  // Guessing at unknown words would split the same phrase differently from one sentence to the next.
  for (const word of tools.jieba.cut(simplify(run, tools), false)) {
    found(word, offset, false);
    if (word.length > 2) {
      for (const part of tools.jieba.cutForSearch(word, false)) {
        if (part !== word) found(part, offset + word.indexOf(part), true);
      }
    }
    offset += word.length;
  }
}
