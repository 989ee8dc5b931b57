/** A saved page as HTML that has no scripts and asks nothing of the network. */
import { labelToName } from '@exodus/bytes/encoding.js';
import { parse, serialize } from 'parse5';
import { type Base, resolveLink } from '../../extract/resolve.js';
import { routeOf, withoutFragment } from '../../urls/normalise.js';
import { type AssetFolder, Assets, UP } from './assets.js';
import type { Resources } from './resources.js';
import { Rewriter } from './rewriter.js';
import { attribute, type Element, elementsIn, escapeHtml } from './tree.js';

export interface Destination {
  readonly resources: Resources;
  /** Without one, the resources are embedded in the page. */
  readonly folder?: AssetFolder;
  /** From the page to the top of its copy. */
  readonly top?: string;
  /** Where a link to a web page now leads. Without this, no link leaves the page. */
  linkTo?(url: string, top: string): string;
  /** Markup for the start of the head, in the page and its frames. */
  readonly head?: string;
}

export interface StaticPage {
  readonly html: string;
  /** The addresses of the style sheets and images that it lacks. */
  readonly missing: ReadonlySet<string>;
}

const MOST_NESTED_FRAMES = 5;
/** parse5 writes only its name, and the rest decides how lines are laid out. */
const DOCTYPE = /^<!doctype[^<>]*>/i;
/**
 * Markup can be built to parse differently the second time, and so bring back an element that was text. No policy
 * covers the refreshes, DNS hints and early connections that these could cause.
 */
const SMUGGLED = /<(?=(?:base|link|meta|script)[\s/>])/gi;
/** Stands in for the style sheets of a page that has lost them all. The page's own rules outrank it. */
const PLAIN_STYLE = `<style>@layer plain { html { font-family: system-ui, sans-serif; line-height: 1.5 } body { margin: 16px }
  a { color: #1a56b0; text-decoration: underline } svg:not([width]) { width: 1.25em } img { max-width: 100% } }</style>`;

function baseOf(elements: readonly Element[], url: string): Base {
  const base = elements.find((each) => each.tagName === 'base' && attribute(each, 'href') !== undefined);
  const declared = elements
    .filter(({ tagName }) => tagName === 'meta')
    .map((meta) => attribute(meta, 'charset') ?? /charset=([\w-]+)/i.exec(attribute(meta, 'content') ?? '')?.[1])
    .find(Boolean);
  return {
    url: URL.parse((base && attribute(base, 'href')) ?? url, url)?.href ?? url,
    encoding: labelToName((base && attribute(base, 'data-encoding')) ?? declared ?? '') ?? 'utf-8',
  };
}

/** The `<meta>` elements that bear on a page's look, written anew. */
const lookMetas = (elements: readonly Element[]): string[] =>
  elements.flatMap((each) => {
    const name = each.tagName === 'meta' ? attribute(each, 'name')?.toLowerCase() : undefined;
    if (name !== 'viewport' && name !== 'color-scheme') return [];
    return `<meta name="${name}" content="${escapeHtml(attribute(each, 'content') ?? '')}">`;
  });

export function staticPage(saved: string, pageUrl: string, destination: Destination): StaticPage {
  const { resources, folder, linkTo, head = '' } = destination;
  const assets = new Assets(resources, folder);
  const missing = new Set<string>();

  function rewritten(html: string, url: string, top: string, nesting: number): string {
    const document = parse(html);
    const elements = elementsIn(document);
    const base = baseOf(elements, url);
    const ids = new Set(elements.map((each) => `#${attribute(each, 'id')}`));
    const sheets = elements.filter((each) => each.tagName === 'link' && attribute(each, 'rel') === 'stylesheet');
    // In a `srcdoc`, a bare fragment would name the page around it.
    const self = nesting && !folder ? 'about:srcdoc' : '';
    const linkFor = (href: string): string | undefined => {
      const isAnchor = href.startsWith('#') && (!routeOf(href) || ids.has(href));
      if (isAnchor) return self + href;
      const target = resolveLink(href, base);
      if (linkTo && target) return linkTo(target, top);
      const { hash } = URL.parse(href, base.url) ?? {};
      if (hash && target && !routeOf(hash) && withoutFragment(target) === withoutFragment(url)) return self + hash;
      // It stays a link, so that it is styled as one.
      return linkTo && /^(mailto|tel):/i.test(href) ? href : `${self}#link`;
    };
    const framed = (inner: string): string =>
      nesting < MOST_NESTED_FRAMES ? rewritten(inner, base.url, UP, nesting + 1) : '';
    const metas = lookMetas(elements);
    new Rewriter({ assets, base, top, missing, linkFor, framed }).rewrite(document);
    const isUnstyled = sheets.length > 0 && sheets.every(({ tagName }) => tagName === 'link');
    const start = ['<meta charset="utf-8">', head, ...metas, isUnstyled ? PLAIN_STYLE : ''].join('');
    return serialize(document)
      .replace(SMUGGLED, '&lt;')
      .replace(/^(<!doctype[^>]*>)?/i, (doctype) => (doctype && (DOCTYPE.exec(html)?.[0] ?? doctype)) + start);
  }

  return { html: rewritten(saved, pageUrl, destination.top ?? UP, 0), missing };
}
