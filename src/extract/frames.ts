/** A frame's document is saved in the frame's `srcdoc`, and read as the frame's children. Pure. */
import { type Document, type Element, isTag, type ParentNode } from 'domhandler';
import { appendChild, findOne } from 'domutils';
import { NOTES } from './notes.js';
import { type Base, resolveLink } from './resolve.js';

/** As a serialiser writes the tag: every value is quoted, and has its own quotes escaped. */
const FRAME_TAG = /<(i?frame)((?: [^\s"=>]+="[^"]*")+)>/g;
const FRAME_NOTE = new RegExp(` ${NOTES.frame}="([^"]*)"`);
/** They speak for the frame's document, and must not be taken for the page's. */
const ABOUT_THE_FRAME = /^(base|link|meta|title)$/;
const ADDRESSES = ['href', 'src', 'action', 'data', 'data-src', NOTES.image];

const quoted = (text: string): string => `"${text.replaceAll('&', '&amp;').replaceAll('"', '&quot;')}"`;

export const isFrame = ({ name }: Element): boolean => name === 'iframe' || name === 'frame';

/** A frame's HTML made to stand without its address. Its scripts would run as the page's own, so they may not run. */
export const standalone = (html: string, { url, encoding }: Base): string =>
  `<!DOCTYPE html><base href=${quoted(url)} data-encoding=${quoted(encoding)}>` +
  `<meta http-equiv="Content-Security-Policy" content="script-src 'none'">${html}`;

/** Writes into each noted frame of `html` the document that `documentOf` gives for its name. */
export function withFrames(html: string, documentOf: (name: string) => string | undefined): string {
  if (!html.includes(NOTES.frame)) return html;
  return html.replace(FRAME_TAG, (_tag, tagName: string, attributes: string) => {
    const framed = documentOf(FRAME_NOTE.exec(attributes)?.[1] ?? '');
    const own = attributes.replace(FRAME_NOTE, '');
    if (framed === undefined) return `<${tagName}${own}>`;
    return `<${tagName}${own.replace(/ srcdoc="[^"]*"/, '')} srcdoc=${quoted(framed)}>`;
  });
}

function detach(parent: ParentNode, base: Base | undefined): void {
  parent.children = parent.children.filter((node) => !isTag(node) || !ABOUT_THE_FRAME.test(node.name));
  for (const node of parent.children) {
    if (base && isTag(node)) {
      if (node.name === 'form') node.attribs.action ||= base.url;
      for (const name of ADDRESSES) {
        const href = node.attribs[name];
        if (href !== undefined) node.attribs[name] = resolveLink(href, base) ?? href;
      }
    }
    if ('children' in node) detach(node, base);
  }
}

/** Moves the body of `framed` into `frame`, with its addresses made absolute. */
export function adoptBody(frame: Element, framed: Document): void {
  const declared = findOne(({ name }) => name === 'base', framed.children)?.attribs;
  const url = declared?.href ?? '';
  const body = findOne(({ name }) => name === 'body' || name === 'frameset', framed.children);
  if (!body) return;
  detach(body, URL.canParse(url) ? { url, encoding: declared?.['data-encoding'] ?? 'utf-8' } : undefined);
  for (const node of body.children.splice(0)) appendChild(frame, Object.assign(node, { parent: null, prev: null }));
}
