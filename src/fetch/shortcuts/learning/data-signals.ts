/** The signals in a page's data: JSON, inline code, or a file of its own. Data that repeats the page leaves few. Pure. */
import { unescape as unescapeUrl } from 'node:querystring';
import { isText } from 'domhandler';
import { holdsData, isHandler, type RawPage } from './scripts.js';

/** A closing quote is optional, so that an unclosed string is scanned once. */
const TOKEN =
  /"([^"\\]*(?:\\[\s\S][^"\\]*)*)"?(\s{0,9}:)?|'([^'\\\n]*(?:\\.[^'\\\n]*)*)'?|`([^`]*)`?|(\[\]|\{\}|![01]|(?:true|false|null)\b)|(-?\d[\d.]*)|([\p{L}_$][\p{L}\d_$]*)/gu;
/** Within a string, as `JSON.parse('…')` and streamed pages have it. People write a space after the colon, machines none. */
const PAIR = /"([\w$-]{1,60})":(?:"([^"]{0,200})"|(true|false|null|\[\]|\{\})|(-?\d[\d.]*))/g;
const ESCAPE = /\\{1,3}(?:u([\da-f]{4})|([\s\S]))/gi;
const WORD = /[\p{L}\p{N}_]+/gu;
/** A number, or a name made of one: in decimal or hexadecimal. */
const CODED = /^([a-z_]*\d\w*|[a-z]?[a-f]+)$/;
const MARKUP = /<\/?[a-z][^<>]{0,2000}>|&#?\w{1,10};/gi;
/** An id or a hash: a long run with no space, that has digits or mixed case. */
const RANDOM = /(?<![\w-])(?=[\w-]{0,64}(\d|[a-z][A-Z][\w-]{0,64}[A-Z]))[\w-]{8,}/g;
/** A string as long as this may be one piece of a stream, and so begin and end in the middle of a word. */
const PIECE_CHARS = 500;
/** A minifier gives names as short as this, and other ones in each file. */
const MINIFIED_CHARS = 2;
/** Bounds the slow searches of one page. */
const MAX_SIGNALS_TO_SEARCH = 5000;

/** What a page's address and markup say, outside its code and data. */
export class PageWords {
  #words?: ReadonlySet<string>;
  #text = '';

  constructor(private readonly page: RawPage) {}

  has(word: string): boolean {
    this.#words ??= this.#read();
    return this.#words.has(word);
  }

  /** Slower, and finds a part of a word too. */
  includes(part: string): boolean {
    return this.has(part) || this.#text.includes(part);
  }

  #read(): Set<string> {
    const parts = new Set([unescapeUrl(this.page.url)]);
    for (const { name, attribs, children } of this.page.elements) {
      parts.add(name);
      for (const key in attribs) {
        const value = attribs[key] as string;
        if (!isHandler(key) && !holdsData(value)) parts.add(key).add(value);
      }
      if (name !== 'script' && name !== 'style') for (const child of children) if (isText(child)) parts.add(child.data);
    }
    this.#text = [...parts].join(' ').toLowerCase();
    return new Set(this.#text.match(WORD));
  }
}

/** A string within a string is escaped twice, so any run of backslashes counts as one. */
const unescaped = (literal: string): string =>
  literal.replace(ESCAPE, (_, code?: string, char = '') =>
    code ? String.fromCharCode(Number.parseInt(code, 16)) : /[nrt]/.test(char) ? '\n' : char,
  );

function addWords(text: string, page: PageWords, signals: Set<string>): void {
  const words = text.replace(MARKUP, ' ').replace(RANDOM, ' ').toLowerCase().match(WORD) ?? [];
  for (const word of words) {
    if (page.has(word) || CODED.test(word)) continue;
    const signal = `word\n${word.slice(0, 100)}`;
    if (!signals.has(signal) && (signals.size > MAX_SIGNALS_TO_SEARCH || !page.includes(word))) signals.add(signal);
  }
}

const slotFor = (name: string): string => (name.length > MINIFIED_CHARS ? name.replace(/\d+/g, '0').slice(0, 100) : '');

/** Nothing, zero and the truth values each stand for themselves, however many other values their slot has held. */
function valueSignal(
  slot: string,
  text: string | undefined,
  constant: string | undefined,
  number: string | undefined,
): string {
  const isSpecial = constant !== undefined || text === '' || Number(number) <= 0;
  return `${isSpecial ? '' : '*'}value ${slot}\n${constant ?? number ?? text?.slice(0, 100)}`;
}

function addString(text: string, page: PageWords, signals: Set<string>): void {
  for (const [, key = '', value, constant, number] of text.matchAll(PAIR))
    signals.add(valueSignal(slotFor(key), value, constant, number));
  addWords(text.length < PIECE_CHARS ? text : text.replace(/^\p{L}{1,40}|\p{L}{1,40}$/gu, ''), page, signals);
}

/** Each name in `code`, each value with the name before it, and each word that the page lacks. */
export function dataSignals(code: string, page: PageWords): Set<string> {
  const signals = new Set<string>();
  let slot = '';
  for (const [, double, colon, single, template, constant, number, identifier] of code.matchAll(TOKEN)) {
    const literal = double ?? single ?? template;
    const text = literal && unescaped(literal);
    // A key that is no name, such as a path, is the page's own.
    const name = identifier ?? (colon && /^[\p{L}_$@][\p{L}\d_$]*$/u.test(text ?? '') ? text : undefined);
    if (name || colon) slot = slotFor(name ?? '');
    if (name) signals.add(`name\n${slot}`);
    else if (!colon) signals.add(valueSignal(slot, text, constant, number));
    if (text && !name) addString(text, page, signals);
  }
  return signals;
}
