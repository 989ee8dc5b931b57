/** The pictures and recordings that a page names, and that a browser may not load: for other screens, previews and players. */

import type { Element } from 'domhandler';
import { withoutFragment } from '../urls/normalise.js';
import { documentOf, elementsOf } from './document.js';
import { resolveLink } from './resolve.js';
import { candidatesOf } from './srcset.js';

const PREVIEW = /^(og:(image|video|audio)(:(secure_)?url)?|twitter:image)$/i;

function hrefsOf({ name, attribs }: Element): string[] {
  const { src = '', srcset, poster = '', property = attribs.name ?? '', content = '' } = attribs;
  if (name === 'meta') return PREVIEW.test(property) ? [content] : [];
  const sizes = candidatesOf(srcset ?? '').map(({ href }) => href);
  if (name === 'img') return srcset ? [src, ...sizes] : [];
  return /^(source|video|audio|track)$/.test(name) ? [src, poster, ...sizes] : [];
}

export function otherMediaIn(html: string, url: string): string[] {
  const elements = elementsOf(documentOf(html));
  const baseHref = elements.find(({ name, attribs }) => name === 'base' && attribs.href)?.attribs.href;
  const base = { url: URL.parse(baseHref ?? '', url)?.href ?? url, encoding: 'utf-8' };
  const urls = elements.flatMap(hrefsOf).flatMap((href) => (href.trim() && resolveLink(href, base)) || []);
  return [...new Set(urls.map(withoutFragment))];
}
