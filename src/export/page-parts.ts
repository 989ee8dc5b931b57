/** Cuts a saved page down to the parts that `--content` and `--drop` choose. Pure. */
import { selectAll } from 'css-select';
import { type AnyNode, type ChildNode, type Element, isDirective, isTag, Text } from 'domhandler';
import { serialize } from 'parse5';
import { adapter } from 'parse5-htmlparser2-tree-adapter';
import { readHtml } from '../content/page.js';
import { documentOf, isShadowHost, shownChildren } from '../extract/document.js';
import { isFrame } from '../extract/frames.js';
import type { PageRecord } from '../model.js';
import type { PartOptions } from './options.js';

interface Matches {
  readonly kept: ReadonlySet<AnyNode>;
  readonly dropped: ReadonlySet<AnyNode>;
}

/**
 * Gives what is left of a node. The elements around a match stay, so that a row is still in its table. Frames and
 * shadow roots become ordinary elements, in the order in which they are shown.
 */
function cut(node: ChildNode, isInKept: boolean, matches: Matches): ChildNode[] {
  if (!isTag(node)) return isInKept || isDirective(node) ? [node] : [];
  if (matches.dropped.has(node)) return [];
  const isKept = isInKept || matches.kept.has(node) || node.name === 'head';
  const shown = isShadowHost(node) || node.name === 'slot' ? shownChildren(node) : node.children;
  node.children = shown.flatMap((child) => cut(child, isKept, matches));
  for (const child of node.children) child.parent = node;
  if (node.name === 'frameset' || (isFrame(node) && node.children.length))
    Object.assign(node, { name: 'div', attribs: {} });
  if (isKept && !isInKept) return [node, new Text('\n')];
  return isKept || node.children.length ? [node] : [];
}

/** The record with its HTML and texts cut down, or undefined if `content` matches nothing. A file stays as it is. */
export function partsOf(record: PageRecord, { content = [], drop = [] }: PartOptions): PageRecord | undefined {
  if (record.html === undefined) return record;
  const document = documentOf(record.html);
  const matchesOf = (selectors: readonly string[]): Set<AnyNode> =>
    new Set(selectors.flatMap((selector) => selectAll<AnyNode, Element>(selector, document)));
  const matches = { kept: matchesOf(content), dropped: matchesOf(drop) };
  if (content.length && !matches.kept.size) return undefined;
  document.children = document.children.flatMap((child) => cut(child, !content.length, matches));
  const html = serialize(document, { treeAdapter: adapter });
  const { text, mainText } = readHtml({ html, url: record.finalUrl ?? record.url, encoding: 'utf-8' }).content;
  return { ...record, html, text, mainText: content.length ? text : mainText };
}
