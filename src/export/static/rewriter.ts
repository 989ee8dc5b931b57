/** Takes the scripts out of a document, and gives each of its addresses one that needs no network. */
import { createHash } from 'node:crypto';
import { html as html5, type DefaultTreeAdapterTypes as Tree } from 'parse5';
import { NOTES } from '../../extract/notes.js';
import { type Base, resolveLink } from '../../extract/resolve.js';
import { SCRIPT_STYLE } from '../../extract/script-styles.js';
import { candidatesOf } from '../../extract/srcset.js';
import type { Assets } from './assets.js';
import { Sprites } from './sprites.js';
import { attribute, type Element, rename, setAttribute, setText, textOf } from './tree.js';

export interface Context {
  readonly assets: Assets;
  readonly base: Base;
  /** From the document to the top of its copy. */
  readonly top: string;
  /** The style sheets, images and recordings that the document shows, and that were not kept, are added to this. */
  readonly missing: Set<string>;
  linkFor(href: string): string | undefined;
  /** A frame's document, rewritten in the same way. */
  framed(html: string): string;
}

/** `set` and `animate` can give an attribute any value. */
const DROPPED_ELEMENTS = /^(animate|base|embed|link|meta|noscript|param|script|set)$/;
const DROPPED_ATTRIBUTES =
  /^(on.*|data-dowser-.*|action|attributionsrc|codebase|crossorigin|data|formaction|integrity|manifest|nonce|ping)$/;
const ASSET_ATTRIBUTES = ['src', 'poster', 'background', 'href'];

export class Rewriter {
  readonly #sprites: Sprites;
  #isInSprite = false;

  constructor(private readonly context: Context) {
    this.#sprites = new Sprites(context.assets.find);
  }

  rewrite(parent: Tree.ParentNode): void {
    parent.childNodes = parent.childNodes.flatMap((node): Tree.ChildNode[] => {
      if (node.nodeName === '#comment') return [];
      return 'tagName' in node ? this.#element(node) : [node];
    });
  }

  /** Gives what stands in its place. */
  #element(element: Element): Element[] {
    const { assets, base, top } = this.context;
    if (element.tagName === 'link') return this.#linkedSheet(element);
    if (element.tagName === 'object' || element.tagName === 'embed') this.#asImage(element);
    const { tagName } = element;
    if (DROPPED_ELEMENTS.test(tagName)) return [];
    const added = tagName === 'use' ? this.#sprite(element) : [];
    if (tagName === 'style')
      setText(element, assets.css(textOf(element), attribute(element, SCRIPT_STYLE) || base.url, top));
    if (tagName === 'a' || tagName === 'area') this.#change(element, 'href', this.context.linkFor);
    else if (tagName === 'iframe' || tagName === 'frame') this.#frame(element);
    // A custom element's attributes load nothing, and its styles may depend on them.
    else if (!tagName.includes('-')) this.#media(element);
    this.#change(element, 'style', (css) => assets.css(css, base.url, top));
    // A picture's sources read the note on its image, which comes after them.
    this.rewrite('content' in element ? (element as Tree.Template).content : element);
    element.attrs = element.attrs.filter(({ name }) => !DROPPED_ATTRIBUTES.test(name));
    return [element, ...added];
  }

  #change(element: Element, name: string, changed: (value: string) => string | undefined): void {
    const value = attribute(element, name);
    if (value !== undefined) setAttribute(element, name, changed(value));
  }

  #linkedSheet(link: Element): Element[] {
    const { assets, base, top, missing } = this.context;
    const kinds = attribute(link, 'rel')?.toLowerCase().split(/\s+/) ?? [];
    const href = attribute(link, 'href');
    const isInUse =
      kinds.includes('stylesheet') && !kinds.includes('alternate') && attribute(link, 'disabled') === undefined;
    if (!href || !isInUse || link.namespaceURI !== html5.NS.HTML) return [];
    const url = resolveLink(href, base);
    const css = url ? assets.styleFor(url, top) : /^data:/i.test(href) && `@import ${JSON.stringify(href)};`;
    if (url && css === undefined) missing.add(url);
    if (!css) return [];
    rename(link, 'style');
    link.attrs = link.attrs.filter(({ name }) => name === 'media');
    setText(link, css.replace(/<\/(?=style)/gi, '<\\/'));
    return [link];
  }

  #asImage(element: Element): void {
    const href = attribute(element, 'data') ?? attribute(element, 'src') ?? '';
    const url = resolveLink(href, this.context.base);
    if (!url || !this.context.assets.find(url)?.contentType?.startsWith('image/')) return;
    rename(element, 'img');
    setAttribute(element, 'src', href);
    element.childNodes = [];
  }

  #sprite(use: Element): Element[] {
    const href = attribute(use, 'href') ?? '#';
    const url = href.startsWith('#') || this.#isInSprite ? undefined : resolveLink(href, this.context.base);
    const defs = url && this.#sprites.defsFor(use, url);
    if (!defs) return [];
    this.#isInSprite = true;
    this.rewrite(defs);
    this.#isInSprite = false;
    return [defs];
  }

  #frame(frame: Element): void {
    const { assets, top, framed } = this.context;
    const inner = attribute(frame, 'srcdoc');
    const html = inner === undefined ? undefined : framed(inner);
    // A link within a `srcdoc` is relative to the page around it, and a `<frame>` has no `srcdoc`.
    const isInline = !assets.folder && frame.tagName === 'iframe';
    const key = createHash('sha256')
      .update(html ?? '')
      .digest('hex');
    setAttribute(frame, 'srcdoc', isInline ? html : undefined);
    setAttribute(frame, 'src', html && !isInline ? assets.place(key, 'text/html', () => html, top) : undefined);
    // Without an origin, a frame may not load the files beside it.
    if (assets.folder) setAttribute(frame, 'sandbox', undefined);
    frame.childNodes = [];
  }

  #media(element: Element): void {
    const { assets, base, top, missing } = this.context;
    const { tagName, parentNode } = element;
    const siblings = tagName === 'source' ? (parentNode?.childNodes ?? []) : [element];
    const image = siblings.find((node): node is Element => node.nodeName === 'img');
    const chosen = image && attribute(image, NOTES.image);
    const isChosenKept = Boolean(chosen && assets.find(chosen));
    const addressOf = (href: string): string | undefined => {
      if (/^\s*data:/i.test(href)) return href;
      const url = href.trim() ? resolveLink(href, base) : undefined;
      // Within one file, the sizes for other screens would only add weight.
      if (!url || (!assets.folder && isChosenKept && url !== chosen)) return undefined;
      return assets.addressOf(url, 'plain', top);
    };
    const shown = tagName === 'img' ? (chosen ?? resolveLink(attribute(element, 'src') || 'data:,', base)) : undefined;
    const recording = /^(audio|video)$/.test(tagName) && resolveLink(attribute(element, 'src') || 'data:,', base);
    if (recording && !assets.find(recording)) missing.add(recording);
    for (const name of ASSET_ATTRIBUTES)
      this.#change(element, name, (href) => (name === 'href' && href.startsWith('#') ? href : addressOf(href)));
    this.#change(element, 'srcset', (srcset) => {
      const kept = candidatesOf(srcset).flatMap(({ href, descriptor }) => {
        const address = addressOf(href);
        return address ? `${address} ${descriptor}` : [];
      });
      return kept.join(', ') || undefined;
    });
    if (!shown || attribute(element, 'src') || attribute(element, 'srcset')) return;
    // A script may have changed the page's address since the image was loaded.
    const address = addressOf(shown);
    // With no address at all, it would take other room than an image that fails to load.
    setAttribute(element, 'src', address ?? 'data:,');
    if (!address) missing.add(shown);
  }
}
