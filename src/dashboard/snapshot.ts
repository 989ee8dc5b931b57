/** A saved page, made fit to show: no scripts, no network and no origin. */
import { parse, serialize, type DefaultTreeAdapterTypes as Tree } from 'parse5';

/** This alone stops scripts and fetches, even where the snapshot is opened outside its frame. */
export const SNAPSHOT_POLICY =
  "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:; form-action 'none'; frame-ancestors 'self'";

/** No policy covers DNS hints, early connections or a followed link, so what could cause them is taken out. */
const DROPPED_ELEMENTS = new Set([
  'base',
  'embed',
  'frame',
  'link',
  'meta',
  'noscript',
  'object',
  'script',
  'set',
  'animate',
]);
const ADDRESSES = new Set(['action', 'formaction', 'href', 'ping', 'poster', 'src', 'srcset']);
/** Markup can be built to parse differently the second time, and so bring back an element that was text. */
const SMUGGLED = /<(?=(?:base|frame|link|meta)[\s/>])/gi;
/** Stands in for the style sheets that are not loaded. The page's own rules outrank it. */
const PLAIN_STYLE = `<style>@layer plain { html { font-family: system-ui, sans-serif; line-height: 1.5 } body { margin: 16px }
  a { color: #1a56b0; text-decoration: underline } svg:not([width]) { width: 1.25em } img { max-width: 100% } }</style>`;
const MOST_NESTED_FRAMES = 5;

function isInert({ tagName }: Tree.Element, { name, value }: Tree.Element['attrs'][number]): boolean {
  if (!ADDRESSES.has(name)) return true;
  return (
    (tagName === 'img' && name === 'src' && value.startsWith('data:')) || (tagName === 'use' && value.startsWith('#'))
  );
}

function disarm(parent: Tree.ParentNode, nesting: number): void {
  parent.childNodes = parent.childNodes.filter((node) => !('tagName' in node && DROPPED_ELEMENTS.has(node.tagName)));
  for (const node of parent.childNodes) {
    if (!('tagName' in node)) continue;
    node.attrs = node.attrs.filter((attribute) => isInert(node, attribute));
    const framed = node.attrs.find(({ name }) => name === 'srcdoc');
    if (framed) framed.value = nesting < MOST_NESTED_FRAMES ? disarmed(framed.value, nesting + 1) : '';
    disarm('content' in node ? node.content : node, nesting);
  }
}

function disarmed(html: string, nesting: number): string {
  const document = parse(html);
  disarm(document, nesting);
  return serialize(document).replace(SMUGGLED, '&lt;');
}

export const snapshotOf = (html: string): string =>
  disarmed(html, 0).replace(/^(<!doctype[^>]*>)?/i, (doctype) => doctype + PLAIN_STYLE);
