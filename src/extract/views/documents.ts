/** Composes whole documents, such as a page and those that its form led to. Pure. */
import { hash } from 'node:crypto';
import { type ChildNode, isDocument, isTag, isText } from 'domhandler';
import { findOne } from 'domutils';
import { NOTES } from '../notes.js';
import { parseHtml } from '../parse.js';
import { type Base, resolveLink } from '../resolve.js';
import { Composition } from './composition.js';
import { type ViewNode, viewElement, viewText } from './view.js';

const ADDRESSES = ['href', 'src', 'action', 'poster', 'data-src', NOTES.image];

/** Addresses are made absolute, since the documents stood at different ones. */
function viewsOf(node: ChildNode, base: Base): ViewNode[] {
  if (isText(node)) return [viewText(node.data)];
  if (!isTag(node) && !isDocument(node)) return [];
  const children = node.children.flatMap((child) => viewsOf(child, base));
  if (!isTag(node)) return children;
  const attribs = { ...node.attribs };
  for (const name of node.name === 'base' ? [] : ADDRESSES) {
    const href = attribs[name];
    if (href && !/^#(?![/!])/.test(href)) attribs[name] = resolveLink(href, base) ?? href;
  }
  if (attribs.srcdoc) attribs[NOTES.frame] = hash('sha1', attribs.srcdoc);
  return [viewElement(node.name, attribs, children)];
}

function rootOf(html: string, { url, encoding }: Base): ViewNode {
  const document = parseHtml(html);
  const declared = findOne(({ name, attribs }) => name === 'base' && 'href' in attribs, document.children);
  return viewsOf(document, { url: URL.parse(declared?.attribs.href ?? '', url)?.href ?? url, encoding })[0] as ViewNode;
}

interface Page {
  readonly html: string;
  readonly url: string;
}

/** The first page's HTML, with what each later one adds in its place. */
export function composeDocuments(first: Page, later: readonly Page[], encoding: string): string {
  const doctype = /^<!doctype[^>]*>/i.exec(first.html)?.[0];
  const composition = new Composition(rootOf(first.html, { url: first.url, encoding }), doctype);
  for (const { html, url } of later) composition.add(rootOf(html, { url, encoding })).keep();
  return composition.html();
}
