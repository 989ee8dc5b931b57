/** A page's content in the few elements that Markdown has a form for. Pure. */
import { type AnyNode, Element, isTag, isText, Text } from 'domhandler';
import { appendChild, findAll, findOne, textContent } from 'domutils';
import { html } from 'parse5';
import { isClutter } from './clutter.js';
import { codeOf, languageOf, texOf } from './code.js';

/** Each element that is kept, with those that become it. Any other gives way to its children. */
const KINDS = {
  div: `div section article main header footer aside nav address center figure figcaption details summary dl dt dd
    form fieldset legend dialog textarea hgroup`,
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
/** A style sheet sets these apart from their neighbours. */
const SET_APART = /^(button|option|label|text)$/;
const ATTRIBUTES = ['href', 'src', 'alt', 'start', 'colspan', 'rowspan'];
/** With a cell this long and no header, a table is the layout of a page. */
const LONGEST_CELL = 1500;

interface Context {
  readonly url: string;
  readonly inHeading?: boolean;
  readonly inDataTable?: boolean;
}

/** An address without its anchor, which in an app with `#/` routes comes after the route. */
const pageOf = (url: string): string => url.replace(/#(?![/!]).*|(?<=#[/!][^?#]*)[?#].*/, '');

function isLayout({ attribs, children }: Element): boolean {
  if (attribs.role === 'presentation' || findOne(({ name }) => name === 'table', children)) return true;
  if (findOne(({ name }) => name === 'th' || name === 'thead', children)) return false;
  const rows = findAll(({ name }) => name === 'tr', children).map((row) =>
    row.children.filter(isTag).filter((cell) => !isClutter(cell)),
  );
  const isLong = rows.flat().some((cell) => textContent(cell).length > LONGEST_CELL);
  return isLong || rows.length < 2 || rows.every((cells) => cells.length < 2);
}

function kindOf(element: Element, { url, inHeading, inDataTable }: Context): string | undefined {
  const { name, attribs } = element;
  if (name === 'table' ? isLayout(element) : TABLE_PARTS.test(name) && !inDataTable) return 'div';
  if (name === 'td' && (element.parent?.parent as Element | null)?.name === 'thead') return 'th';
  if (inDataTable && /^h\d$/.test(name)) return 'p';
  if (name !== 'a') return KIND_OF.get(name);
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

function copyNode(parent: Element, node: AnyNode, context: Context): void {
  const write = (into: Element, text: string): void => appendChild(into, new Text(text));
  if (isText(node)) write(parent, node.data);
  if (!isTag(node)) return;
  const tex = texOf(node);
  const kind = tex === undefined ? kindOf(node, context) : 'var';
  if (kind === 'var') write(add(parent, kind), tex ?? '');
  else if (isClutter(node)) return;
  else if (kind === 'pre' && !context.inDataTable && !context.inHeading)
    write(add(add(parent, 'pre'), 'code', { class: languageOf(node) }), codeOf(node));
  else if (kind === 'pre') write(add(add(parent, 'p'), 'code'), codeOf(node));
  else if (kind === 'code' && !findOne(({ name }) => name === 'pre', node.children))
    write(add(parent, 'code'), textContent(node));
  else {
    const kept = Object.entries(node.attribs).filter(([name]) => ATTRIBUTES.includes(name));
    const into = kind && kind !== 'code' ? add(parent, kind, Object.fromEntries(kept)) : parent;
    const inner = {
      ...context,
      inHeading: context.inHeading || /^h\d$/.test(node.name),
      inDataTable: node.name === 'table' ? kind === 'table' : context.inDataTable,
    };
    if (SET_APART.test(node.name)) write(into, ' ');
    for (const child of node.children) copyNode(into, child, inner);
    if (SET_APART.test(node.name)) write(into, ' ');
  }
}

/** A formula becomes a `<var>` that holds its TeX, and the class of a block of code is its language. */
export function simplified(body: Element, url: string): Element {
  const copy = new Element('div', {});
  for (const child of body.children) copyNode(copy, child, { url });
  return copy;
}
