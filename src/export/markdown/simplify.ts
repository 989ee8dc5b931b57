/** A page's content in the few elements that Markdown has a form for. Pure. */
import { type AnyNode, Element, isTag, isText, Text } from 'domhandler';
import { appendChild, findOne, textContent } from 'domutils';
import { html } from 'parse5';
import { displayOf, keepsLines } from '../../extract/display.js';
import { defaultDisplay } from '../../extract/notes.js';
import { codeOf, languageOf } from './code.js';
import { isLayout, unfoldIfHoldsCode } from './tables.js';
import { FORMULA } from './tidy.js';

/** Each element that is kept, with those that become it. Any other gives way to its children. */
const KINDS = {
  div: `div section article main header footer aside nav address center figure figcaption details summary dl dt dd
    form fieldset legend dialog textarea hgroup iframe frame`,
  em: 'em i',
  strong: 'strong b',
  del: 'del s strike',
  code: 'code kbd samp tt',
  pre: 'pre xmp listing',
  ul: 'ul menu',
};
const KIND_OF = new Map([
  ...'p h1 h2 h3 h4 h5 h6 blockquote ol li hr br a img sub sup table caption tr th td'
    .split(' ')
    .map((name) => [name, name] as const),
  ...Object.entries(KINDS).flatMap(([kind, names]) => names.split(/\s+/).map((name) => [name, kind] as const)),
]);
const TABLE_PARTS = /^(caption|tr|th|td)$/;
/** Two of these side by side would run their marks together. */
const JOINED = /^(em|strong|del|code)$/;
const EMPHASIS = /^(em|strong|del)$/;
const ATTRIBUTES = ['href', 'src', 'alt', 'start', 'reversed', 'value', 'colspan', 'rowspan'];

interface Context {
  readonly url: string;
  readonly inHeading?: boolean;
  readonly inDataTable?: boolean;
}

/** An address without its anchor, which in an app with `#/` routes comes after the route. */
const pageOf = (url: string): string => url.replace(/#(?![/!]).*|(?<=#[/!][^?#]*)[?#].*/, '');

const holdsLines = ({ children }: Element): boolean =>
  findOne((each) => displayOf(each) === 'block', children) !== null;

/** What has been written so far ends with an element of this kind, be it within emphasis or before it. */
function endsWith(parent: Element, kind: string): boolean {
  const isEmphasis = (node: AnyNode | null): node is Element =>
    node !== null && isTag(node) && EMPHASIS.test(node.name);
  let last = parent.lastChild;
  for (let at: AnyNode | null = parent; !last && isEmphasis(at); at = at.parent) last = (at as Element).prev;
  for (let inner = last; isEmphasis(inner); inner = last) last = inner.lastChild;
  return (last as Element | null)?.name === kind;
}

function kindOf(element: Element, { url, inHeading, inDataTable }: Context): string | undefined {
  const { name, attribs } = element;
  if (name === 'table' ? isLayout(element) : TABLE_PARTS.test(name) && !inDataTable) return 'div';
  if (name === 'td' && (element.parent?.parent as Element | null)?.name === 'thead') return 'th';
  if (inDataTable && /^h\d$/.test(name)) return 'p';
  // The names of tabs are one line, not a list.
  if (attribs.role === 'tablist' || (name === 'li' && (element.parent as Element | null)?.attribs.role === 'tablist'))
    return name === 'li' ? undefined : 'div';
  const display = displayOf(element);
  if (name === 'div' && display === 'inline') return undefined;
  // Markdown has no emphasis that runs over several lines.
  if (EMPHASIS.test(KIND_OF.get(name) ?? '') && holdsLines(element)) return undefined;
  if (name !== 'a') return KIND_OF.get(name) ?? (display === 'super' ? 'sup' : display === 'sub' ? 'sub' : undefined);
  const { href = '' } = attribs;
  const isLink = /^(https?|ftp|mailto|tel):/.test(href) && !(inHeading && pageOf(href) === pageOf(url));
  return isLink ? 'a' : undefined;
}

function add(parent: Element, name: string, attribs: Record<string, string> = {}): Element {
  const last = parent.lastChild;
  if (last && isTag(last) && last.name === name && JOINED.test(name)) return last;
  const element = Object.assign(new Element(name, attribs), { namespace: html.NS.HTML });
  appendChild(parent, element);
  return element;
}

const write = (into: Element, text: string): void => appendChild(into, new Text(text));

function writeLines(into: Element, text: string): void {
  for (const [index, line] of text.split('\n').entries()) {
    if (index) add(into, 'br');
    write(into, line);
  }
}

function copyElement(parent: Element, element: Element, context: Context): void {
  const { name, attribs, children } = element;
  if (name === 'table' && !context.inDataTable) unfoldIfHoldsCode(element);
  const kind = kindOf(element, context);
  const isJoined = kind === 'code' && (parent.lastChild as Element | null)?.name === kind;
  if ((kind === 'a' || kind === 'code') && !isJoined && endsWith(parent, kind)) write(parent, ' ');
  const isInLine = context.inDataTable || context.inHeading;
  if (name === FORMULA)
    write(add(parent, 'var', { class: isInLine ? '' : (attribs.class ?? '') }), textContent(element));
  else if (kind === 'pre' && !isInLine)
    write(add(add(parent, 'pre'), 'code', { class: languageOf(element) }), codeOf(element));
  else if (kind === 'pre') write(add(add(parent, 'p'), 'code'), codeOf(element));
  else if (kind === 'code' && !findOne((each) => each.name === 'pre', children))
    write(add(parent, 'code'), textContent(element));
  else {
    const kept = Object.entries(attribs).filter(([key]) => ATTRIBUTES.includes(key));
    const into = kind && kind !== 'code' ? add(parent, kind, Object.fromEntries(kept)) : parent;
    const inner = {
      ...context,
      inHeading: context.inHeading || /^h\d$/.test(name),
      inDataTable: name === 'table' ? kind === 'table' : context.inDataTable,
    };
    const hasBreaks = !inner.inHeading && keepsLines(element);
    for (const child of children) {
      if (hasBreaks && isText(child)) writeLines(into, child.data);
      else copyNode(into, child, inner);
    }
  }
}

function copyNode(parent: Element, node: AnyNode, context: Context): void {
  // A zero-width space on its own only gives an empty box its height.
  if (isText(node) && node.data !== '\u200b') write(parent, node.data);
  if (!isTag(node)) return;
  const display = displayOf(node);
  const isSpaced =
    (display === 'spaced' && !TABLE_PARTS.test(node.name)) ||
    display === 'none' ||
    node.name === 'text' ||
    node.attribs.role === 'tab';
  const isOwnLine =
    display === 'block'
      ? defaultDisplay(node.name) !== 'block' || node.name === 'option'
      : /^(a|su[bp])$/.test(node.name) && holdsLines(node);
  if (isSpaced) write(parent, ' ');
  copyElement(isOwnLine ? add(parent, 'div') : parent, node, context);
  if (isSpaced) write(parent, ' ');
}

/** A formula becomes a `<var>` that holds its TeX, and the class of a block of code is its language. */
export function simplified(body: Element, url: string): Element {
  const copy = new Element('div', {});
  for (const child of body.children) copyNode(copy, child, { url });
  return copy;
}
