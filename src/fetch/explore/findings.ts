/** The text and links that exploring has added to a page. */
import { mergeContent, type Source } from '../../extract/content.js';
import { bareLink, linksOf } from '../../extract/links.js';
import { type Line, outline } from '../../extract/outline.js';
import { parseHtml } from '../../extract/parse.js';
import type { Content, Link } from '../../model.js';

/** What one action showed that the page had not shown before. */
export interface Gain {
  readonly lines: readonly Line[];
  readonly links: readonly Link[];
  /** It is more than a number that has changed, as a clock's or a counter's does. */
  readonly isReal: boolean;
}

export const NO_GAIN: Gain = { lines: [], links: [], isReal: false };

/** This many lines that differ from known ones only in their numbers are rows of a list. */
const ROWS = 3;
/** The explored page is saved in place of the first when it has gained this many times the text that it has lost. */
const WORTH_SAVING = 5;

const linesOf = ({ text }: Content): string[] => text.split('\n');
const withoutNumbers = (text: string): string => text.replace(/\d+/g, '0');
export const charsOf = (lines: readonly { readonly length: number }[]): number =>
  lines.reduce((sum, { length }) => sum + length, 0);

export class Findings {
  readonly #lines: Line[] = [];
  readonly #links: Link[] = [];
  readonly #seen: Set<string>;
  readonly #shapes: Set<string>;
  readonly #urls: Set<string>;
  readonly #places = new Set<string>();

  constructor(
    private readonly first: Content,
    private readonly source: Omit<Source, 'html'>,
  ) {
    this.#seen = new Set(linesOf(first));
    this.#shapes = new Set(linesOf(first).map(withoutNumbers));
    this.#urls = new Set([source.url, ...first.links.map(({ url }) => url)]);
  }

  get url(): string {
    return this.source.url;
  }

  get hasText(): boolean {
    return this.#lines.length > 0;
  }

  get isEmpty(): boolean {
    return !this.hasText && !this.#links.length && !this.#places.size;
  }

  /** What is new in changed HTML, and among the addresses that a control tried to go to. */
  weigh(html: string, addresses: readonly string[], label: string): Gain {
    const { url, baseUrl = url, encoding } = this.source;
    const page = outline(parseHtml(html));
    const reached = addresses.filter((to) => /^https?:/.test(to)).map((to) => bareLink(to, 'action', label));
    const links = [...reached, ...linksOf(page, { url: baseUrl, encoding }, url)].filter(
      (link) => !this.#urls.has(link.url),
    );
    const lines = page.lines.filter(({ text }) => !this.#seen.has(text));
    const isReal =
      links.length > 0 || lines.length >= ROWS || lines.some(({ text }) => !this.#shapes.has(withoutNumbers(text)));
    return { lines, links, isReal };
  }

  add({ lines, links }: Gain): void {
    for (const line of lines) {
      this.#lines.push(line);
      this.#seen.add(line.text);
      this.#shapes.add(withoutNumbers(line.text));
    }
    for (const link of links) {
      this.#links.push(link);
      this.#urls.add(link.url);
    }
  }

  /** These addresses name a panel of this page, not another page. */
  notePlaces(urls: readonly string[]): void {
    for (const url of urls) this.#places.add(url);
  }

  /** Whether the page as it was left, with its lists grown and its panels open, is the better one to save. */
  prefers(last: Content): boolean {
    const [before, after] = [new Set(linesOf(this.first)), new Set(linesOf(last))];
    const lost = charsOf([...before].filter((line) => !after.has(line)));
    return charsOf([...after].filter((line) => !before.has(line))) > WORTH_SAVING * lost;
  }

  /** `base` with all that the page has shown at any time. */
  mergedInto(base: Content): Content {
    const textOf = (lines: readonly Line[]): string => lines.map(({ text }) => text).join('\n');
    const mainText = textOf(this.#lines.filter(({ inMenu }) => !inMenu));
    const revealed = { ...this.first, text: textOf(this.#lines), mainText, links: this.#links };
    const merged = mergeContent({ ...base, title: this.first.title }, [this.first, revealed]);
    return { ...merged, links: merged.links.filter(({ url }) => !this.#places.has(url)) };
  }
}
