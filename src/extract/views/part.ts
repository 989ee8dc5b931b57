/** The nodes of a composed document, and their HTML. Pure. */
import { defaultDisplay, NOTES } from '../notes.js';
import type { ViewNode } from './view.js';

const VOID = /^(area|base|br|col|embed|frame|hr|img|input|link|meta|param|source|track|wbr)$/;
const RAW_TEXT = /^(script|style|xmp|iframe|noembed|noframes|noscript)$/;

/** A node that some view has shown, with all that any view has shown within it. */
export class Part {
  /** How it looked in the latest view that had it. */
  latest: ViewNode;
  /** It is in the latest view of its parent. */
  isCurrent = true;
  /** It is left out of the document until it is kept. */
  isOnHold = false;
  /** It took the place of text on the same line, so it needs a line of its own. */
  startsLine = false;
  /** The empty element that it filled. */
  fills?: Part;
  /** The keys of all its views. */
  readonly keys: string[];
  #children?: Part[];

  constructor(
    readonly first: ViewNode,
    readonly parent?: Part,
  ) {
    this.latest = first;
    this.keys = [first.key];
  }

  /** Made when first asked for, since most of a page never changes. */
  get children(): Part[] {
    this.#children ??= this.first.children.map((child) => new Part(child, this));
    return this.#children;
  }

  set children(children: Part[]) {
    this.#children = children;
  }

  keep(): void {
    if (this.fills) this.fills.isOnHold = true;
    this.isOnHold = false;
    this.parent?.keep();
  }

  reject(): void {
    this.isOnHold = true;
    for (const child of this.children) child.reject();
  }

  html(): string {
    const { first, parent, startsLine } = this;
    const kept = this.#children?.filter(({ isOnHold }) => !isOnHold);
    const inner = kept?.map((child) => child.html()).join('');
    if (!startsLine || defaultDisplay(first.name) === 'block') return htmlOf(first, parent?.first.name, inner);
    if (first.name === '#text') return `<br>${htmlOf(first, parent?.first.name)}`;
    return htmlOf({ ...first, attribs: { ...first.attribs, [NOTES.display]: 'block' } }, '', inner);
  }
}

const escaped = (text: string): string => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

/** `inner` stands in for the node's own children. */
export function htmlOf({ name, attribs, children, data }: ViewNode, parentName = '', inner?: string): string {
  if (name === '#text') return RAW_TEXT.test(parentName) ? data : escaped(data);
  const attributes = Object.entries(attribs).map(
    ([key, value]) => ` ${key}="${escaped(value).replaceAll('"', '&quot;')}"`,
  );
  const tag = `<${name}${attributes.join('')}>`;
  return VOID.test(name) ? tag : `${tag}${inner ?? children.map((child) => htmlOf(child, name)).join('')}</${name}>`;
}
