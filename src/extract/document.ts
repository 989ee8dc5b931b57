/**
 * A page's one document: its HTML as a tree that holds its shadow roots and its frames' bodies.
 * Text, fields and Markdown are all read from it, and a CSS selector reaches every part of it.
 */
import { type ChildNode, type Document, type Element, isDocument, isTag, type ParentNode, Text } from 'domhandler';
import { TooLargeError } from '../limits.js';
import { shownValue } from './form-values.js';
import { adoptBody, isFrame } from './frames.js';
import { iconTextOf } from './icons.js';
import { parseHtml } from './parse.js';
import { rubyChildren } from './ruby.js';

const MAX_FRAME_DEPTH = 5;

/** For shadow hosts and slots, which show other nodes than their own children. */
const shownInstead = new WeakMap<Element, readonly ChildNode[]>();

const isShadowTemplate = (node: ChildNode): node is Element =>
  isTag(node) && node.name === 'template' && 'shadowrootmode' in node.attribs;

export const isShadowHost = (element: Element): boolean => element.name !== 'slot' && shownInstead.has(element);

/** An element's children in the order in which they are shown. A form control has its value as its child, and a cell its icon's meaning. */
export function shownChildren(element: Element): readonly ChildNode[] {
  if (element.name === 'ruby') return rubyChildren(element);
  const value = element.name === 'td' ? iconTextOf(element) : shownValue(element);
  return value === undefined ? (shownInstead.get(element) ?? element.children) : [new Text(value)];
}

/** The host's own children stay where they are, so that selectors written for them still match. */
function openShadowRoot(host: Element, template: Element, depth: number): void {
  const unassigned = new Map<string, ChildNode[]>();
  for (const child of host.children.filter((each) => each !== template)) {
    const slot = (isTag(child) && child.attribs.slot) || '';
    if (!unassigned.get(slot)?.push(child)) unassigned.set(slot, [child]);
  }
  template.name = 'shadow-root';
  template.children = template.children.find(isDocument)?.children ?? [];
  for (const child of template.children) child.parent = template;
  const slots: Element[] = [];
  openParts(template, depth, slots);
  for (const slot of slots) {
    const name = slot.attribs.name ?? '';
    const assigned = unassigned.get(name);
    if (assigned) shownInstead.set(slot, assigned);
    unassigned.delete(name);
  }
  // An element that no slot shows now may be shown later, as a closed tab is. Bare text is only a fallback.
  shownInstead.set(host, [template, ...[...unassigned.values()].flat().filter(isTag)]);
}

/** A frame that is past a limit costs only itself. */
function openFrame(frame: Element, depth: number): void {
  const { srcdoc } = frame.attribs;
  frame.children = [];
  try {
    if (srcdoc && depth < MAX_FRAME_DEPTH) adoptBody(frame, documentOf(srcdoc, depth + 1));
  } catch (error) {
    if (!(error instanceof TooLargeError)) throw error;
  }
}

/** Adds to `slots` those of the same root as `parent`. */
function openParts(parent: ParentNode, depth: number, slots: Element[]): void {
  for (const node of parent.children) {
    if (!isTag(node)) continue;
    if (node.name === 'slot') slots.push(node);
    if (isFrame(node)) openFrame(node, depth);
    else if (isShadowTemplate(node) && isTag(parent)) openShadowRoot(parent, node, depth);
    else openParts(node, depth, slots);
  }
}

/** Throws a TooLargeError for a page past one of the limits. */
export function documentOf(html: string, frameDepth = 0): Document {
  const document = parseHtml(html);
  openParts(document, frameDepth, []);
  return document;
}

/** In the order of the markup, with those of shadow roots and frames. */
export function elementsOf(parent: ParentNode, found: Element[] = []): Element[] {
  for (const node of parent.children) {
    if (!isTag(node)) continue;
    found.push(node);
    elementsOf(node, found);
  }
  return found;
}
