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
  const texts: Text[] = [];
  const markupOf = (node: AnyNode): string => {
    if (isLeftOut(node)) return '';
    if (isText(node)) return node.data.trim() ? `<span n="${texts.push(node) - 1}">${escaped(node.data)}</span>` : ' ';
    if (!isTag(node) || UNSEEN.has(node.name) || isFrame(node) || node.name === 'svg') return '';
    const name = /^[a-z][a-z\d]*$/.test(node.name) ? node.name : 'div';
    const attributes = WEIGHED.map((key) => (node.attribs[key] ? ` ${key}="${escaped(node.attribs[key])}"` : ''));
    return `<${name}${attributes.join('')}>${shownChildren(node).map(markupOf).join('')}</${name}>`;
  };
  const markup = `<html><head><title>${escaped(title)}</title></head>${markupOf(body)}</html>`;
  const library: { Readability: typeof Readability } = require('@mozilla/readability');
  const Parser: Parser = require('@mozilla/readability/JSDOMParser.js');
  const serializer = (node: Node): HTMLElement => node as HTMLElement;
  const found = new library.Readability(new Parser().parse(markup, 'http://page.invalid/'), { serializer }).parse();
  const spans = [...(found?.content?.getElementsByTagName('span') ?? [])];
  const chosen = spans.flatMap((span) => texts[Number(span.getAttribute('n') ?? -1)] ?? []);
  return { texts: new Set(chosen), byline: found?.byline ?? undefined };
}
