/** Asks Mozilla's Readability which of a page's texts are its article. It is shown a copy, and only its choice is used. */
import { createRequire } from 'node:module';
import type { Readability } from '@mozilla/readability';
import { type AnyNode, type Element, isTag, isText, type Text } from 'domhandler';
import { shownChildren } from '../extract/document.js';
import { isFrame } from '../extract/frames.js';
import { UNSEEN } from '../extract/notes.js';

export interface Choice {
  readonly texts: ReadonlySet<Text>;
  readonly byline?: string;
}

/** The light parser that comes with Readability. It takes well-formed markup only, which the copy is. */
type Parser = new () => { parse(markup: string, url: string): Document };

const require = createRequire(import.meta.url);
const WEIGHED = ['id', 'class', 'role', 'href', 'rel', 'itemprop'];

const escaped = (text: string): string => text.replace(/[&<>"]/g, (char) => `&#${char.charCodeAt(0)};`);

/** `isLeftOut` says what is known to be no content already. */
export function chooseArticle(body: Element, title: string, isLeftOut: (node: AnyNode) => boolean): Choice {
  /** The texts that each span of the copy stands for. */
  const runs: Text[][] = [];
  const spanOf = (texts: Text[]): string => {
    const text = texts.map(({ data }) => data).join('');
    return text.trim() ? `<span n="${runs.push(texts) - 1}">${escaped(text)}</span>` : ' ';
  };
  const textsIn = (node: AnyNode): Text[] => {
    if (isLeftOut(node) || (isTag(node) && UNSEEN.has(node.name))) return [];
    return isText(node) ? [node] : isTag(node) ? shownChildren(node).flatMap(textsIn) : [];
  };
  const markupOf = (node: AnyNode): string => {
    if (isLeftOut(node)) return '';
    if (isText(node)) return spanOf([node]);
    if (!isTag(node) || UNSEEN.has(node.name) || isFrame(node) || node.name === 'svg') return '';
    const name = /^[a-z][a-z\d]*$/.test(node.name) ? node.name : 'div';
    const attributes = WEIGHED.map((key) => (node.attribs[key] ? ` ${key}="${escaped(node.attribs[key])}"` : ''));
    // Highlighted code has thousands of spans, and is kept or left out as a whole.
    const inner = name === 'pre' ? spanOf(textsIn(node)) : shownChildren(node).map(markupOf).join('');
    return `<${name}${attributes.join('')}>${inner}</${name}>`;
  };
  const markup = `<html><head><title>${escaped(title)}</title></head>${markupOf(body)}</html>`;
  const library: { Readability: typeof Readability } = require('@mozilla/readability');
  const Parser: Parser = require('@mozilla/readability/JSDOMParser.js');
  const serializer = (node: Node): HTMLElement => node as HTMLElement;
  const found = new library.Readability(new Parser().parse(markup, 'http://page.invalid/'), { serializer }).parse();
  const spans = [...(found?.content?.getElementsByTagName('span') ?? [])];
  const chosen = spans.flatMap((span) => runs[Number(span.getAttribute('n') ?? -1)] ?? []);
  return { texts: new Set(chosen), byline: found?.byline ?? undefined };
}
